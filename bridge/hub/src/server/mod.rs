//! The hub's interfaces: MCP and the control API on the local socket, and HTTP for pages.

mod control;
mod demo;
mod lifecycle;
mod local_socket;
pub mod logging;
mod mcp;
mod mcp_transport;
mod signals;
mod status;
#[cfg(test)]
mod tests;
mod web;

pub use self::{
    lifecycle::{HubLock, Lifetime, runtime, serve},
    signals::interrupted,
};
