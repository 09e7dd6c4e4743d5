//! Which tab a call goes to.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use tabwire_browser::{ANSWER_TIME, Caller, CommandError};
use tabwire_protocol::wire::reading::FlushEvents;
use tabwire_redact::text::quote;
use tokio::sync::watch;

use super::call::Call;
use crate::{
    registry::Tab,
    tools::{
        format::tabs,
        info::{Effect, Scope},
    },
};

/// History is worth reading even while the page hangs, so a read waits only this long for the newest entries.
const FLUSH_TIME: Duration = Duration::from_secs(4);

impl Call {
    /// The session's tabs, the active one first and the closed ones last.
    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.hub.registry().tabs_of(&self.session)
    }

    /// Fires at least whenever a tab connects, goes or changes.
    pub fn tab_changes(&self) -> watch::Receiver<()> {
        self.hub.status_changes()
    }

    /// The connected tab that the call is for. A tool that does more than read has it to itself until the call ends.
    pub async fn tab(&self) -> Result<Arc<Tab>> {
        let tab = self.usable_tab().await?.with_context(|| self.why_no_tab())?;
        if tab.document().is_none() {
            bail!("{} {}", self.closed_notice(&tab), self.why_no_tab());
        }
        self.lock_for_action(&tab).await?;
        Ok(tab)
    }

    pub(super) async fn lock_for_action(&self, tab: &Tab) -> Result<()> {
        if self.tool.effect != Effect::Reads && self.action_lock.lock().is_none() {
            let guard = tokio::time::timeout(ANSWER_TIME, tab.action_lock.clone().lock_owned()).await.ok();
            *self.action_lock.lock() =
                Some(guard.context("The tab is still busy with another action. Try again when it ends.")?);
        }
        Ok(())
    }

    /// The tab whose journal the call is for, with all that it has logged so far. It may have closed.
    /// `since` is the time from which the call reads.
    pub async fn history_tab(&self, since: u64) -> Result<Arc<Tab>> {
        self.history_tab_if_any(since).await?.with_context(|| self.why_no_tab())
    }

    /// As [`Self::history_tab`], for tools that have something to say without one.
    pub async fn history_tab_if_any(&self, since: u64) -> Result<Option<Arc<Tab>>> {
        let Some(tab) = self.usable_tab().await? else { return Ok(None) };
        if let Some(restart) = tab.history_lost_until.filter(|restart| since < *restart) {
            self.note(tabs::history_lost(restart));
        }
        let Some(document) = tab.document() else {
            ensure!(tab.capabilities.survives_reload, self.why_no_tab());
            self.note(format!("{} This is its history.", self.closed_notice(&tab)));
            return Ok(Some(tab));
        };
        match document.ask(Caller { session: &self.session.name, limit: FLUSH_TIME }, &FlushEvents).await {
            Err(CommandError::Unresponsive(_)) => self.note(tabs::UNRESPONSIVE_HISTORY),
            // What it had not delivered comes with the next document.
            Err(CommandError::PageGone) => drop(self.read(&tab, &FlushEvents).await),
            _ => {}
        }
        Ok(Some(tab))
    }

    /// The tab that [`Self::tab`] would go to, if it is connected or was asked for by its id.
    pub async fn available_tab(&self) -> Result<Option<Arc<Tab>>> {
        Ok(self.choose_tab().await?.filter(|tab| self.wanted_tab.is_some() || tab.document().is_some()))
    }

    /// Makes a tab the one that this call is in, and the one that the session last used.
    /// Returns the id of the one that it used before, if that was another.
    pub fn use_tab(&self, tab: &Arc<Tab>) -> Option<String> {
        *self.used_tab.lock() = Some(tab.clone());
        self.hub.set_last_tab(&self.session, tab)
    }

    /// Of these tabs, the one that an action goes to: the one that the session last used, while that is open.
    pub fn action_tab<'a>(&self, tabs: &'a [Arc<Tab>]) -> Option<&'a Arc<Tab>> {
        let last_tab = self.session.last_tab.lock().clone();
        let last_open = last_tab.and_then(|(id, _)| tabs.iter().find(|tab| tab.id == id && tab.is_open()));
        // A reload or a navigation is announced, so a tab that went without a word is not waited for.
        last_open.filter(|tab| tab.document().is_some() || tab.presence().leaving.is_some()).or(tabs.first())
    }

    /// Whether a tab shows another app than the one in the folder that the session works in.
    pub fn is_other_app(&self, tab: &Tab) -> bool {
        self.wanted_tab.is_none() && tab.route().is_served_apart_from(&self.session.directory)
    }

    /// After a hub restart, waits for the tab that the session was using, so that no call lands in another.
    pub async fn wait_for_reconnecting_tabs(&self) {
        let expected = self.wanted_tab.clone().or_else(|| Some(self.session.last_tab.lock().as_ref()?.0.clone()));
        self.wait_for_reconnecting_tab(expected).await;
    }

    pub(super) async fn wait_for_reconnecting_tab(&self, expected: Option<String>) {
        let Some(deadline) = self.session.awaiting_tabs_until.filter(|until| until.elapsed().is_zero()) else { return };
        let has_returned = || {
            // A tab that cannot keep its id may be the expected one under another.
            let will_do = |tab: &Arc<Tab>| expected.is_none() || !tab.capabilities.survives_reload;
            expected.as_ref().is_some_and(|id| self.hub.registry().tab(id).is_some()) || self.tabs().iter().any(will_do)
        };
        let mut changes = self.tab_changes();
        while !has_returned() && tokio::time::timeout_at(deadline.into(), changes.changed()).await.is_ok() {}
    }

    pub fn why_no_tab(&self) -> String {
        let proxies = self.hub.proxies.statuses();
        let own_proxy = proxies.iter().rfind(|proxy| proxy.project.is_some() && proxy.project == self.session.project);
        tabs::why_no_tab(&self.session, &self.pending_origins(), own_proxy)
    }

    async fn usable_tab(&self) -> Result<Option<Arc<Tab>>> {
        let Some(tab) = self.choose_tab().await? else { return Ok(None) };
        ensure!(!tab.is_paused(), tabs::paused(&tab.id));
        ensure!(
            tab.capabilities.all_tools || self.tool.scope == Scope::AnyTab || !tab.is_open(),
            tabs::needs_own_script(self.tool.name, self.session.port)
        );
        let earlier = self.use_tab(&tab);
        if let Some(earlier) = earlier.filter(|_| self.wanted_tab.is_none()) {
            let is_connected = self.hub.registry().tab(&earlier).is_some_and(|earlier| earlier.document().is_some());
            self.note(tabs::switched(&self.redactor(), &tab.id, &tab.presence().url, &earlier, is_connected));
        }
        Ok(Some(tab))
    }

    async fn choose_tab(&self) -> Result<Option<Arc<Tab>>> {
        self.wait_for_reconnecting_tabs().await;
        let mut changes = self.tab_changes();
        loop {
            let tabs = self.tabs();
            let tab = match &self.wanted_tab {
                Some(id) => (tabs.iter().find(|tab| tab.id == *id)).with_context(|| {
                    format!("This session has no tab {}. connection_status lists its tabs.", quote(id, 20))
                })?,
                None => {
                    let follows_focus = self.tool.effect == Effect::Reads && !self.tool.continues && self.offset == 0;
                    let chosen = if follows_focus { tabs.first() } else { self.action_tab(&tabs) };
                    let Some(tab) = chosen else { return Ok(None) };
                    tab
                }
            };
            let (was_open, was_connected) = (tab.is_open(), tab.document().is_some());
            let document = tokio::select! {
                biased;
                document = tab.settled_document() => document,
                // While this one is away, the user may open or turn to another.
                Ok(()) = changes.changed(), if self.wanted_tab.is_none() => continue,
            };
            // Once a tab that was away has come back or closed, the choice is made again.
            if (was_connected && document.is_some()) || !was_open || self.wanted_tab.is_some() {
                return Ok(Some(tab.clone()));
            }
        }
    }

    fn closed_notice(&self, tab: &Tab) -> String {
        tabs::closed(&self.redactor(), &tab.id, tab.presence().leaving.as_deref())
    }
}
