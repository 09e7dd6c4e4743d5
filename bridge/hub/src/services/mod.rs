//! What the hub keeps and runs: the journal's intake, the inbox, dev processes, proxies and the files in its home.

mod claims;
mod core;
mod disk_queue;
mod evaluations;
pub mod files;
mod hub;
pub mod inbox;
mod ingest;
mod mark_key;
mod page_server;
mod pause_file;
pub mod processes;
pub mod project_scripts;
mod projects;
pub mod proxies;
mod report_cursors;
mod secrets;
mod sessions;
mod settings_file;
mod snapshots;
pub mod uploads;
mod user_choices;

pub use self::{
    evaluations::Evaluations,
    hub::Hub,
    page_server::PageServer,
    projects::project_of,
    snapshots::{CachedSnapshot, SnapshotKey, Snapshots},
};
