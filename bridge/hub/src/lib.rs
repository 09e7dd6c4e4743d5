//! Tabwire's hub: sessions, tabs, origins and the tools, behind a local socket and the pages' ports.
//!
//! Imports run one way: `server`, `tools`, `services`, `registry`.

mod registry;
mod server;
mod services;
mod tools;

pub use server::{HubLock, Lifetime, interrupted, logging, runtime, serve};
pub use services::files;
pub use tabwire_browser::{LONGEST_COMMAND, open_in_browser};
pub use tabwire_redact::text;
pub use tools::{NO_MESSAGES, reference as tool_reference};
