//! Tabwire's hub: sessions, tabs, origins, the journal and the tools, behind a local socket and the pages' ports.

mod browser;
mod clock;
mod demo;
mod effects;
pub mod files;
mod git;
mod hub;
mod inbox;
mod journal;
mod link;
mod local;
pub mod logging;
mod origin;
mod processes;
mod project;
mod proxies;
mod redact;
mod reply;
mod serve;
mod session;
mod settings;
mod signals;
mod sources;
mod state;
mod tab;
pub mod text;
mod tools;
mod web;

pub use browser::open_in_browser;
pub use link::LONGEST_COMMAND;
pub use serve::{HubLock, Lifetime, runtime, serve};
pub use signals::interrupted;
pub use tools::{NO_MESSAGES, reference as tool_reference};
