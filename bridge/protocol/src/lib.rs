//! What Tabwire's parts say to each other: the page wire, the control API and the local socket that carries it.

pub mod client;
pub mod control;
pub mod home;
pub mod json;
pub mod socket;
pub mod variables;
pub mod wire;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
