//! The agents' MCP clients, and Tabwire's entry in their config files.

mod catalog;
mod client;
mod config_file;
mod entry;
#[cfg(test)]
mod fuzz;
mod json;
mod toml;

pub use self::{
    catalog::{known_clients, named_client},
    client::{McpClient, is_missing},
    entry::Launcher,
};
