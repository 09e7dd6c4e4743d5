//! Tabwire's hub: sessions, tabs, origins, the journal and the tools, behind a local socket and the pages' ports.

pub mod browser;
pub mod clock;
mod demo;
pub mod effects;
pub mod files;
pub mod hub;
pub mod inbox;
pub mod journal;
pub mod link;
mod local;
pub mod logging;
pub mod origin;
mod processes;
pub mod project;
pub mod proxies;
pub mod redact;
pub mod reply;
mod serve;
pub mod session;
pub mod settings;
mod signals;
pub mod sources;
pub mod state;
pub mod tab;
pub mod text;
pub mod tools;
pub mod web;

pub use browser::open_in_browser;
pub use serve::{HubLock, Lifetime, runtime, serve};
pub use signals::interrupted;
pub use tools::reference as tool_reference;
