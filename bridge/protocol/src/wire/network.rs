//! What only a page can find out about the network.

use serde::Serialize;

/// Asks whether the browser gets any answer from a server, whatever its CORS headers.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "network.ts"))]
pub struct Reach {
    pub origin: String,
}
