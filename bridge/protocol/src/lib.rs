//! The messages between Tabwire's parts: the page wire, the control API and the local socket that carries it.

pub mod client;
pub mod clock;
pub mod control;
pub mod dev_tools;
pub mod home;
pub mod host;
pub mod json;
pub mod socket;
pub mod variables;
pub mod wire;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What connects a page to a port. Without `crossorigin`, Chromium hides some errors from the app's own `onerror`.
pub fn script_tag(port: u16) -> String {
    format!(r#"<script src="http://127.0.0.1:{port}/tabwire.js" crossorigin></script>"#)
}
