//! The conversation with the user: taking their messages, and finding the tab that an answer is for.

use std::sync::Arc;

use anyhow::{Result, ensure};
use tabwire_protocol::wire::panel::Note;

use super::call::Call;
use crate::{
    registry::Tab,
    services::inbox::{Address, Contents, Delivery, Question, StoredMessage},
    tools::format::{tabs, user_message},
};

impl Call {
    /// Waits for messages from the user, and takes those that `new_room` lets one reply hold.
    /// They count as read once the reply has been sent.
    pub async fn take_messages<Room: FnMut(&Contents) -> bool>(
        &self,
        new_room: impl Fn() -> Room,
    ) -> Vec<StoredMessage> {
        let inbox = &self.hub.inbox;
        let (mut changes, mut rules) = (inbox.changes(), self.hub.rule_changes());
        loop {
            let waiting = inbox.waiting_for(&self.hub.registry(), &self.session);
            let taken = inbox.take(&waiting, &self.session.name, new_room());
            if !taken.is_empty() {
                *self.delivery.lock() = Some(Delivery::new(inbox, taken.clone()));
                return taken.into_iter().map(|(_, message)| message).collect();
            }
            tokio::select! {
                _ = changes.changed() => {}
                _ = rules.changed() => {}
            }
        }
    }

    /// Waits until a tab closes in which the user is now choosing among this session's alternatives.
    pub async fn offer_abandoned(&self) {
        let mut changes = self.tab_changes();
        let mut tabs = self.tabs_with_offers();
        tabs.retain(|tab| tab.document().is_some());
        while changes.changed().await.is_ok() {
            for tab in &tabs {
                if tab.settled_document().await.is_none() && tab.offered_by.lock().is_some() {
                    return;
                }
            }
        }
    }

    /// The tabs that closed before the user chose among this session's alternatives. Each comes once.
    pub fn take_abandoned_offers(&self) -> Vec<Arc<Tab>> {
        let mut tabs = self.tabs_with_offers();
        tabs.retain(|tab| !tab.is_open());
        for tab in &tabs {
            *tab.offered_by.lock() = None;
        }
        tabs
    }

    fn tabs_with_offers(&self) -> Vec<Arc<Tab>> {
        let mut tabs = self.tabs();
        tabs.retain(|tab| tab.offered_by.lock().as_ref() == Some(&self.session.name));
        tabs
    }

    /// The tab that asked, if the call names none and there is one. It does not become the session's last used tab.
    pub async fn asking_tab(&self) -> Result<Option<Arc<Tab>>> {
        if self.wanted_tab.is_some() {
            return Ok(None);
        }
        let Some(tab) = self.find_asking_tab().await? else { return Ok(None) };
        ensure!(!tab.is_paused(), tabs::paused(&tab.id));
        *self.used_tab.lock() = Some(tab.clone());
        self.lock_for_action(&tab).await?;
        Ok(Some(tab))
    }

    /// Marks what the session has read in a thread as answered, and adds the reply to it.
    /// The thread is the hub's, so that a reply outlives the reload which the agent's next edit causes.
    pub async fn answer_user(&self, tab: &Tab, reply: Option<Note>) -> Result<()> {
        let address = self.address_of(tab);
        self.hub.inbox.mark_answered(&address, &self.session);
        if let Some(note) = reply {
            self.hub.inbox.add(StoredMessage::new(address, note, Contents::default())).await?;
        }
        Ok(())
    }

    /// That of the unanswered messages, else of the latest, since an agent often answers twice: "On it", then "Done".
    async fn find_asking_tab(&self) -> Result<Option<Arc<Tab>>> {
        let questions = self.hub.inbox.questions_to(&self.hub.registry(), &self.session);
        let mut waiting: Vec<Arc<Tab>> = Vec::new();
        for question in questions.iter().filter(|question| !question.is_answered) {
            if !waiting.iter().any(|tab| self.address_of(tab).shares_thread_with(&question.address)) {
                waiting.extend(self.open_tab_for(question).await);
            }
        }
        ensure!(waiting.len() <= 1, user_message::which_tab(&waiting));
        let Some(latest) = questions.first().filter(|_| waiting.is_empty()) else { return Ok(waiting.pop()) };
        let tab = self.open_tab_for(latest).await;
        if tab.is_none() && !latest.is_answered {
            self.note(user_message::asker_closed(latest));
        }
        Ok(tab)
    }

    fn address_of(&self, tab: &Tab) -> Address {
        Address::of(&self.hub.registry(), tab)
    }

    /// The question's own tab, else another that shows the same thread.
    async fn open_tab_for(&self, question: &Question) -> Option<Arc<Tab>> {
        self.wait_for_reconnecting_tab(Some(question.tab.clone())).await;
        let mut tabs = self.tabs();
        tabs.retain(|tab| tab.capabilities.all_tools && self.address_of(tab).shares_thread_with(&question.address));
        tabs.sort_by_key(|tab| tab.id != question.tab);
        for tab in tabs {
            if tab.settled_document().await.is_some() {
                return Some(tab);
            }
        }
        None
    }
}
