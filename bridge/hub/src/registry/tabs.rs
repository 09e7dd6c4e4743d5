//! Which tab a newly connected document belongs to.

use std::sync::Arc;

use tabwire_browser::Capabilities;
use tabwire_protocol::{clock, wire::link::Identity};

use super::{origin::Origin, route::Route, state::Registry, tab::Tab};

const MAX_OPEN_TABS: usize = 500;
const CLOSED_TABS_KEPT: usize = 50;

pub struct NewTab<'a> {
    /// It gets this id where that is free.
    pub wanted_id: Option<&'a str>,
    pub origin: Origin,
    pub route: Route,
    pub capabilities: Capabilities,
    pub user_agent: String,
    /// An earlier hub served it.
    pub had_hub: bool,
}

impl Registry {
    pub fn tab(&self, id: &str) -> Option<&Arc<Tab>> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    /// The tab that a document continues: that of its id, unless a document that it does not follow is live there.
    pub fn continued_tab(&self, origin: &Origin, identity: &Identity) -> Option<Arc<Tab>> {
        let tab = self.tab(&identity.tab).filter(|tab| tab.origin == *origin && tab.capabilities.survives_reload)?;
        let is_predecessor = |live: &String| *live == identity.document || identity.follows.contains(live);
        tab.document().is_none_or(|live| is_predecessor(&live.id)).then(|| tab.clone())
    }

    /// `None` when too many are open.
    pub fn add_tab(
        &mut self,
        NewTab { wanted_id, origin, route, capabilities, user_agent, had_hub }: NewTab,
    ) -> Option<Arc<Tab>> {
        if self.tabs.iter().filter(|tab| tab.is_open()).count() >= MAX_OPEN_TABS {
            return None;
        }
        let is_plain = |id: &&str| (1..=12).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let random = || std::iter::repeat_with(fastrand::lowercase).take(4).collect();
        let wanted = wanted_id.filter(is_plain).map(String::from);
        let id = wanted.into_iter().chain(std::iter::repeat_with(random)).find(|id| self.tab(id).is_none())?;
        let mut tab = Tab::new(id, origin, route, capabilities, user_agent);
        tab.history_lost_until = had_hub.then(clock::now);
        let tab = Arc::new(tab);
        tab.set_paused(self.paused_tabs.contains(&tab));
        self.tabs.push(tab.clone());
        Some(tab)
    }

    /// Removes the closed tabs beyond those that are kept, and returns them.
    pub fn remove_oldest_closed_tabs(&mut self) -> Vec<Arc<Tab>> {
        let excess = self.tabs.iter().filter(|tab| !tab.is_open()).count().saturating_sub(CLOSED_TABS_KEPT);
        self.tabs.extract_if(.., |tab| !tab.is_open()).take(excess).collect()
    }
}
