//! Messages from the in-page panel, kept until an agent has them, and the thread that the panel shows.

mod address;
mod compose;
mod handover;
mod markup;
mod page;
mod store;

use std::sync::Arc;

pub use self::{
    address::Address,
    compose::{MAX_IMAGE_BYTES, MAX_TEXT_CHARACTERS},
    handover::Handover,
    markup::{Sanitised, sanitise},
    page::serve_page,
    store::{Contents, Image, Inbox, Letter},
};
use crate::{hub::Hub, session::Session};

/// The numbers of the letters that wait for a session, oldest first.
pub fn waiting_for(hub: &Hub, session: &Session) -> Vec<u64> {
    let waiting = hub.inbox.waiting();
    if waiting.is_empty() {
        return Vec::new();
    }
    let state = hub.state();
    waiting.into_iter().filter(|(_, address)| address.reaches(&state, session)).map(|(number, _)| number).collect()
}

/// The line by which every reply tells of waiting messages.
pub fn mention(hub: &Arc<Hub>, session: &Session) -> Option<String> {
    match waiting_for(hub, session).len() {
        0 => None,
        1 => Some("1 message from the user's panel is waiting: call get_user_messages.".into()),
        count => Some(format!("{count} messages from the user's panel are waiting: call get_user_messages.")),
    }
}
