//! What a proxy needs from the program that runs it.

use futures_util::future::BoxFuture;
use hyper::{Request, Response, body::Incoming};

use crate::{body::Body, exchange::Exchange};

/// This path and those below it never reach the target.
pub const RESERVED_PATH: &str = "/__devtool_metrics";

pub trait Owner: Send + Sync + 'static {
    /// Whether a request may name this host, given in lower case and with no port. The proxy's own always may.
    fn allows_host(&self, host: &str) -> bool;

    /// Answers under [`RESERVED_PATH`], where documents load `tabwire.js` from. The request can be upgraded.
    fn serve_reserved(&self, request: Request<Incoming>) -> BoxFuture<'_, Response<Body>>;

    /// Hears of each exchange but the files that a page loaded without fault. It runs before the response ends.
    fn record(&self, exchange: Exchange);
}
