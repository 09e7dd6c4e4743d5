use std::io;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http_body_util::Full;
use hyper::{Request, Response, body::Incoming};
use tokio_util::task::AbortOnDropHandle;

use crate::registry::Route;

/// Serves the script and the WebSocket to pages. The `server` layer implements it.
pub trait PageServer: Send + Sync {
    /// Serves on a loopback port until the handle is dropped.
    fn listen(&self, port: u16) -> io::Result<AbortOnDropHandle<()>>;

    /// Answers a request that came through a proxy. `path` follows the proxy's reserved prefix.
    fn respond(
        &self,
        route: Route,
        path: String,
        request: Request<Incoming>,
    ) -> BoxFuture<'static, Response<Full<Bytes>>>;
}
