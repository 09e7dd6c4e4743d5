//! What pages reach over HTTP: the scripts, the WebSocket and the beacon.

mod admission;
mod http;
mod listener;
mod panel;
mod routes;
mod scripts;
mod socket;

pub use self::{
    admission::Endpoint,
    http::{Request, Response, typed},
    listener::serve_http,
    routes::{WebServer, respond},
    scripts::embedded_file,
};
