use std::sync::Arc;

use super::Letter;
use crate::hub::Hub;

/// Letters on their way to an agent. If this is dropped unconfirmed, they wait again.
pub struct Handover {
    hub: Arc<Hub>,
    letters: Vec<(u64, Letter)>,
}

impl Handover {
    pub fn new(hub: &Arc<Hub>, letters: Vec<(u64, Letter)>) -> Self {
        Self { hub: hub.clone(), letters }
    }

    /// Call once the reply is written to the client's socket.
    pub fn confirm(mut self) {
        self.letters.drain(..).for_each(|(number, _)| self.hub.inbox.confirm(number));
    }
}

impl Drop for Handover {
    fn drop(&mut self) {
        self.letters.drain(..).for_each(|(number, letter)| self.hub.inbox.put_back(number, letter));
    }
}
