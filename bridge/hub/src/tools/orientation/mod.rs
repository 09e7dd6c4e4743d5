//! Tools that say where the agent is.

mod connection_status;
mod get_instructions;
mod get_page_info;

use serde_json::{Value, json};
use tabwire_protocol::VERSION;

pub use self::{connection_status::why_no_tab, get_instructions::GUIDE};
use super::Definition;
use crate::session::Session;

pub fn tools() -> Vec<Definition> {
    vec![
        Definition::of::<get_instructions::GetInstructions>(),
        Definition::of::<connection_status::ConnectionStatus>(),
        Definition::of::<get_page_info::GetPageInfo>(),
    ]
}

/// The `server` block: the asking session's, whichever port the page dialled.
fn server(session: &Session) -> Value {
    json!({ "name": (!session.is_terminal()).then_some(&session.name), "version": VERSION, "port": session.port })
}
