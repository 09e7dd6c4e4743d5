//! Tabwire's hub: sessions, tabs, origins, the journal and the tools, behind a local socket and the pages' ports.

mod browser;
mod demo;
mod effects;
pub mod files;
mod git;
mod hub;
mod inbox;
mod link;
mod local;
pub mod logging;
mod origin;
mod processes;
mod project;
mod proxies;
mod reply;
mod serve;
mod session;
mod settings;
mod signals;
mod sources;
mod state;
mod tab;
mod tools;
mod web;

use tabwire_journal as journal;
use tabwire_protocol::clock;
use tabwire_redact as redact;
pub use tabwire_redact::text;

pub use browser::open_in_browser;
pub use link::LONGEST_COMMAND;
pub use serve::{HubLock, Lifetime, runtime, serve};
pub use signals::interrupted;
pub use tools::{NO_MESSAGES, reference as tool_reference};
