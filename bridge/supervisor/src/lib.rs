//! Project detection and supervised process trees. Knows nothing of the hub or of MCP.

mod git;
mod output;
mod ports;
mod process;
mod project;
mod table;

pub use git::git_in;
pub use output::{Line, Output, Stream, looks_like_error};
pub use ports::directory_serving;
#[cfg(unix)]
pub use process::ignores_hangup;
pub use process::{Exit, GRACE, Launch, Placement, Process, Signal, State, end_orphans, is_supervised, replace_with};
pub use project::{Config, NamedProxy, Project, ProjectError, Script};
