//! The wording of replies. It is handed plain data, and reaches neither a page nor the hub's state.

pub mod dev_server;
pub mod event_text;
pub mod failures;
pub mod fields;
pub mod har;
pub mod network_cause;
pub mod outline;
pub mod paging;
pub mod place;
pub mod report;
pub mod requests;
pub mod sources;
pub mod tabs;
pub mod timeline;
pub mod user_message;
