use std::sync::Arc;

use super::store::{Inbox, StoredMessage};

/// Messages on their way to an agent. If this is dropped unconfirmed, they wait again.
pub struct Delivery {
    inbox: Arc<Inbox>,
    messages: Vec<(u64, StoredMessage)>,
}

impl Delivery {
    pub fn new(inbox: &Arc<Inbox>, messages: Vec<(u64, StoredMessage)>) -> Self {
        Self { inbox: inbox.clone(), messages }
    }

    /// Call once the reply has been written out to its reader.
    pub fn confirm(mut self) {
        self.messages.drain(..).for_each(|(number, _)| self.inbox.confirm(number));
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        self.messages.drain(..).for_each(|(number, message)| self.inbox.put_back(number, message));
    }
}

#[cfg(test)]
mod tests {
    use tabwire_protocol::home::Home;

    use super::*;
    use crate::services::{disk_queue::DiskQueue, inbox::store::tests::message};

    #[tokio::test]
    async fn a_message_whose_reply_never_left_waits_again_in_this_hub_or_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Inbox::open(&Home::open(folder.path()).unwrap(), DiskQueue::default());
        let inbox = open();
        inbox.add(message("http://a.test", 0)).await.unwrap();
        let delivery = Delivery::new(&inbox, inbox.take(&[0], "agent", |_| true));
        assert_eq!((inbox.waiting().len(), open().waiting().len()), (0, 1));
        drop(delivery);
        assert_eq!(inbox.take(&[0], "agent", |_| true)[0].1.contents.lines, ["line 0"]);
    }
}
