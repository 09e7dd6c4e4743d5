//! Tools that say where the agent is.

mod connection_status;
mod get_instructions;
mod get_page_info;

pub use self::get_instructions::GUIDE;
use super::definition::Definition;

pub fn tools() -> Vec<Definition> {
    vec![
        Definition::of::<get_instructions::GetInstructions>(),
        Definition::of::<connection_status::ConnectionStatus>(),
        Definition::of::<get_page_info::GetPageInfo>(),
    ]
}
