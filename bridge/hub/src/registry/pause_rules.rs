//! How a pause follows its browser tab. On another origin, or once its storage is cleared, a tab cannot say which it was.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{state::Registry, tab::Tab};

/// A sign-in elsewhere may take this long. After it, a paused tab that has not come back counts as closed.
const LONGEST_ABSENCE: Duration = Duration::from_secs(30 * 60);
/// A redirect can leave no trace in the next page, so for this long even a page that looks new may be the paused tab.
const REDIRECT_TIME: Duration = Duration::from_secs(10);

impl Registry {
    pub fn set_paused(&mut self, tab: &Tab, paused: bool) {
        tab.set_paused(paused);
        self.paused_tabs.update(tab);
    }

    /// Whether a tab is paused, and is here or may yet come back.
    pub fn is_pause_active(&self, tab: &Tab) -> bool {
        let Some(since) = tab.away_since() else { return tab.is_paused() };
        let is_over = |(earlier, later): &(String, String)| {
            // The user has resumed the tab that this one became, or it has gone back to what it was.
            (*earlier == tab.id && self.tab(later).is_some_and(|later| !later.is_paused()))
                || (*later == tab.id && self.tab(earlier).is_some_and(|earlier| earlier.last_seen() > since))
        };
        tab.is_paused() && since.elapsed() < LONGEST_ABSENCE && !self.inherited_pauses.iter().any(is_over)
    }

    /// Pauses the tab of a newly connected document if it may be a paused one that is away. Returns whether it did.
    /// `last_seen` is `None` for a tab that is new.
    pub fn inherit_pause(&mut self, tab: &Arc<Tab>, last_seen: Option<Instant>, is_first_in_tab: bool) -> bool {
        if tab.is_paused() {
            return false;
        }
        let may_be = |paused: &&Arc<Tab>| {
            let Some(left) = paused.away_since().filter(|_| self.is_pause_active(paused)) else { return false };
            let navigated = paused.presence().leaving.is_some_and(|url| !url.is_empty());
            let is_surely_another = paused.user_agent != tab.user_agent
                || last_seen.is_some_and(|seen| seen > left)
                || (is_first_in_tab && !navigated && left.elapsed() > REDIRECT_TIME);
            !is_surely_another
        };
        let earlier: Vec<_> = self.tabs.iter().filter(may_be).map(|paused| paused.id.clone()).collect();
        if earlier.is_empty() {
            return false;
        }
        let tabs = &self.tabs;
        self.inherited_pauses.retain(|(_, later)| *later != tab.id && tabs.iter().any(|kept| kept.id == *later));
        self.inherited_pauses.extend(earlier.into_iter().map(|id| (id, tab.id.clone())));
        self.set_paused(tab, true);
        true
    }
}
