//! Who has read a message, so that their answer finds the tab that asked.

use serde::{Deserialize, Serialize};
use tabwire_protocol::clock;

use super::address::Address;
use crate::registry::{Registry, Session};

/// What an agent shows the user later than this after a message is no longer taken for its answer.
const ANSWER_WITHIN_MS: u64 = 2 * 60 * 60 * 1000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// The session that read the message.
    pub reader: String,
    pub ts: u64,
    /// The tab that sent it.
    pub tab: String,
}

/// A message that a session has read.
pub struct Question {
    pub tab: String,
    pub address: Address,
    pub is_answered: bool,
}

impl Receipt {
    /// A hook reads through the command line, for whichever of the project's agents runs it.
    pub fn may_be_of(&self, session: &Session) -> bool {
        self.reader == session.name || self.reader == Session::TERMINAL
    }

    pub fn invites_answer(&self, registry: &Registry, session: &Session, address: &Address) -> bool {
        let is_recent = clock::now().saturating_sub(self.ts) < ANSWER_WITHIN_MS;
        is_recent && self.may_be_of(session) && address.reaches(registry, session)
    }
}
