//! Which tab a newly connected document is.

use std::sync::Arc;

use tabwire_protocol::wire::link::Identity;

use super::{Route, State};
use crate::{
    hub::Hub,
    origin::Origin,
    tab::{Script, Tab},
};

const MAX_OPEN_TABS: usize = 500;
const CLOSED_TABS_KEPT: usize = 50;

impl State {
    pub fn tab(&self, id: &str) -> Option<&Arc<Tab>> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    /// The tab that a document continues: that of its id, unless a document that it does not follow is live there.
    pub fn continued_tab(&self, origin: &Origin, identity: &Identity) -> Option<Arc<Tab>> {
        let tab = self.tab(&identity.tab).filter(|tab| tab.origin == *origin && tab.script == Script::Tabwire)?;
        let is_same_line = |live: &String| *live == identity.document || identity.follows.contains(live);
        tab.link().is_none_or(|link| is_same_line(&link.document)).then(|| tab.clone())
    }

    /// Adds a tab, under the id that it asks for where that is free. `None` when there are too many.
    pub fn add_tab(
        &mut self,
        hub: &Hub,
        identity: Option<&Identity>,
        origin: Origin,
        route: Route,
        user_agent: String,
    ) -> Option<Arc<Tab>> {
        if self.tabs.iter().filter(|tab| tab.is_open()).count() >= MAX_OPEN_TABS {
            return None;
        }
        self.forget_oldest_closed_tabs(hub);
        let is_plain =
            |id: &String| (1..=12).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let random = || std::iter::repeat_with(fastrand::lowercase).take(4).collect();
        let wanted = identity.map(|identity| identity.tab.clone()).filter(is_plain);
        let id = wanted.into_iter().chain(std::iter::repeat_with(random)).find(|id| self.tab(id).is_none())?;
        let script = if identity.is_some() { Script::Tabwire } else { Script::Feedthrough };
        let tab = Arc::new(Tab::new(id, origin, route, script, user_agent));
        tab.set_paused(self.pauses.holds(&tab));
        self.tabs.push(tab.clone());
        Some(tab)
    }

    fn forget_oldest_closed_tabs(&mut self, hub: &Hub) {
        let mut excess = self.tabs.iter().filter(|tab| !tab.is_open()).count().saturating_sub(CLOSED_TABS_KEPT);
        self.tabs.retain(|tab| {
            let forget = excess > 0 && !tab.is_open();
            if forget {
                excess -= 1;
                hub.journal.forget(&tab.source());
            }
            !forget
        });
    }
}
