//! One call of a tool: who asks, which tab it goes to, and the way to that tab's page.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use tabwire_protocol::script_tag;
use tokio::{sync::OwnedMutexGuard, time::Instant};

use super::{Definition, Effect, Scope, definition::parse, orientation::why_no_tab};
use crate::{
    clock,
    hub::Hub,
    inbox::Handover,
    link::{ANSWER_TIME, CommandError, LONGEST_COMMAND},
    session::Session,
    state::claims,
    tab::{Script, Tab},
    text::quote,
};

/// History is worth reading even while the page hangs, so a read waits only this long for the newest entries.
const SYNC_TIME: Duration = Duration::from_secs(4);

/// A tool's own waits end this long before its call does, so that it can still say what it was waiting for.
const WRAPPING_UP: Duration = Duration::from_millis(250);

pub struct Call {
    pub hub: Arc<Hub>,
    pub session: Arc<Session>,
    /// Where a paged tool starts.
    pub offset: usize,
    /// The user's messages that the reply carries.
    pub handover: Mutex<Option<Handover>>,
    deadline: Instant,
    tool: &'static Definition,
    wanted_tab: Option<String>,
    used_tab: Mutex<Option<Arc<Tab>>>,
    turn: Mutex<Option<OwnedMutexGuard<()>>>,
    notes: Mutex<Vec<String>>,
}

#[derive(Deserialize)]
struct SharedArguments {
    tab: Option<String>,
    offset: Option<usize>,
}

impl Call {
    pub(super) fn new(
        hub: &Arc<Hub>,
        session: &Arc<Session>,
        tool: &'static Definition,
        arguments: &mut Map<String, Value>,
    ) -> Result<Self> {
        let names = [("tab", tool.scope != Scope::Session), ("offset", tool.paged)];
        let shared =
            names.iter().filter(|(_, taken)| *taken).filter_map(|(name, _)| arguments.shift_remove_entry(*name));
        let SharedArguments { tab, offset } = parse(tool.name, shared.collect())?;
        let (used_tab, turn, notes, handover) = Default::default();
        let (wanted_tab, offset) = (tab.filter(|id| !id.is_empty()), offset.unwrap_or(0));
        let (hub, session, deadline) = (hub.clone(), session.clone(), Instant::now() + LONGEST_COMMAND);
        Ok(Self { hub, session, offset, handover, deadline, tool, wanted_tab, used_tab, turn, notes })
    }

    /// Runs the tool's work until the call is out of time, or the user takes its tab away.
    pub(super) async fn supervise<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            Err(withdrawal) = self.follow_access() => Err(withdrawal),
            outcome = work => outcome,
            () = tokio::time::sleep_until(self.deadline) => bail!(
                "The call was given up after {} s, and may have run in part. get_timeline has what happened.",
                LONGEST_COMMAND.as_secs()
            ),
        }
    }

    async fn follow_access(&self) -> Result<()> {
        let mut rules = self.hub.rule_changes();
        while rules.changed().await.is_ok() {
            let Some(tab) = self.used_tab.lock().clone() else { continue };
            let is_seen = self.hub.state().tabs_of(&self.session).iter().any(|seen| Arc::ptr_eq(seen, &tab));
            if !is_seen || tab.is_paused() {
                self.used_tab.lock().take();
                refuse_if_paused(&tab)?;
                bail!("This session lost access to tab {} during the call. connection_status lists its tabs.", tab.id);
            }
        }
        Ok(())
    }

    /// How long the tool may still wait.
    pub fn time_left(&self) -> Duration {
        (self.deadline - WRAPPING_UP).saturating_duration_since(Instant::now())
    }

    /// The connected tab that the call is for. A tool that does more than read has it to itself until the call ends.
    pub async fn tab(&self) -> Result<Arc<Tab>> {
        let tab = self.any_tab().await?.with_context(|| why_no_tab(&self.hub, &self.session))?;
        if tab.link().is_none() {
            bail!("{} {}", self.closed_notice(&tab), why_no_tab(&self.hub, &self.session));
        }
        if self.tool.effect != Effect::Reads && self.turn.lock().is_none() {
            let turn = tokio::time::timeout(ANSWER_TIME, tab.turn.clone().lock_owned()).await.ok();
            *self.turn.lock() =
                Some(turn.context("The tab is still busy with another action. Try again when it ends.")?);
        }
        Ok(tab)
    }

    /// The tab whose journal the call is for, with all that it has logged so far. It may have closed.
    pub async fn history_tab(&self) -> Result<Arc<Tab>> {
        self.history_tab_if_any().await?.with_context(|| why_no_tab(&self.hub, &self.session))
    }

    /// As [`Self::history_tab`], for tools that have something to say without one.
    pub async fn history_tab_if_any(&self) -> Result<Option<Arc<Tab>>> {
        let Some(tab) = self.any_tab().await? else { return Ok(None) };
        match tab.link() {
            _ if tab.script == Script::Feedthrough => ensure!(tab.is_open(), why_no_tab(&self.hub, &self.session)),
            None => self.note(format!("{} This is its history.", self.closed_notice(&tab))),
            Some(link) => match link.command::<()>(&self.session.name, "sync", &(), SYNC_TIME).await {
                Err(CommandError::Unresponsive(_)) => {
                    self.note("The page is unresponsive, so its newest entries may be missing.")
                }
                // What it had not delivered comes with the next document.
                Err(CommandError::PageGone) => drop(self.read::<()>(&tab, "sync", &()).await),
                _ => {}
            },
        }
        Ok(Some(tab))
    }

    /// Whether [`Self::tab`] has a connected tab to go to.
    pub async fn has_tab(&self) -> Result<bool> {
        Ok(self.wanted_tab.is_some() || self.choose_tab().await?.is_some_and(|tab| tab.link().is_some()))
    }

    async fn any_tab(&self) -> Result<Option<Arc<Tab>>> {
        let Some(tab) = self.choose_tab().await? else { return Ok(None) };
        refuse_if_paused(&tab)?;
        ensure!(
            tab.script == Script::Tabwire || self.tool.scope == Scope::AnyTab || !tab.is_open(),
            "{} needs Tabwire's own script, and this page carries Feedthrough's. Load it through the proxy tool, or replace that script with {}.",
            self.tool.name,
            script_tag(self.session.port)
        );
        self.turn_to(&tab);
        Ok(Some(tab))
    }

    /// Makes a tab the one that this call is in, and the session's active one.
    pub fn turn_to(&self, tab: &Arc<Tab>) {
        let earlier = self.session.addressed.lock().replace((tab.id.clone(), clock::now()));
        if earlier.is_none_or(|(id, _)| id != tab.id) && !self.session.is_terminal() {
            claims::write_addressed_tab(&self.hub.home, &self.session.name, &tab.id);
        }
        *self.used_tab.lock() = Some(tab.clone());
    }

    async fn choose_tab(&self) -> Result<Option<Arc<Tab>>> {
        self.wait_for_reconnecting_tabs().await;
        let mut changes = self.hub.status_changes();
        loop {
            let tabs = self.hub.state().tabs_of(&self.session);
            let tab = match &self.wanted_tab {
                Some(id) => (tabs.iter().find(|tab| tab.id == *id)).with_context(|| {
                    format!("This session has no tab {}. connection_status lists its tabs.", quote(id, 20))
                })?,
                None if tabs.is_empty() => return Ok(None),
                None => &tabs[0],
            };
            let was_open = tab.is_open();
            let link = tokio::select! {
                biased;
                link = tab.settled_link() => link,
                // While this one is away, the user may open or turn to another.
                Ok(()) = changes.changed(), if self.wanted_tab.is_none() => continue,
            };
            // A tab that turns out to have closed gives way to the next.
            if link.is_some() || !was_open || self.wanted_tab.is_some() {
                return Ok(Some(tab.clone()));
            }
        }
    }

    /// After a hub restart, waits for the tab that the session was using, so that no call lands in another.
    pub async fn wait_for_reconnecting_tabs(&self) {
        let Some(deadline) = self.session.awaiting_tabs_until.filter(|until| until.elapsed().is_zero()) else { return };
        let expected = self.wanted_tab.clone().or_else(|| Some(self.session.addressed.lock().as_ref()?.0.clone()));
        let has_returned = || {
            let state = self.hub.state();
            let will_do = |tab: &Arc<Tab>| expected.is_none() || tab.script == Script::Feedthrough;
            expected.as_ref().is_some_and(|id| state.tab(id).is_some())
                || state.tabs_of(&self.session).iter().any(will_do)
        };
        let mut changes = self.hub.status_changes();
        while !has_returned() && tokio::time::timeout_at(deadline.into(), changes.changed()).await.is_ok() {}
    }

    /// Sends a command once. The page has 10 s plus `wait` to answer.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        tab: &Tab,
        action: &str,
        arguments: &(impl Serialize + Sync),
        wait: Duration,
    ) -> Result<T, CommandError> {
        let link = tab.settled_link().await.ok_or(CommandError::PageGone)?;
        link.command(&self.session.name, action, arguments, ANSWER_TIME.saturating_add(wait).min(self.time_left()))
            .await
    }

    /// Sends a command that changes nothing, and so can be put again to the next document if this one goes.
    pub async fn read<T: DeserializeOwned>(
        &self,
        tab: &Tab,
        action: &str,
        arguments: &(impl Serialize + Sync),
    ) -> Result<T, CommandError> {
        let mut redirects = 0..3;
        loop {
            match self.ask(tab, action, arguments, Duration::ZERO).await {
                Err(CommandError::PageGone) if redirects.next().is_some() => {}
                result => return result,
            }
        }
    }

    /// Adds a plain line to the reply, whether the call succeeds or not.
    pub fn note(&self, line: impl Into<String>) {
        self.notes.lock().push(line.into());
    }

    fn closed_notice(&self, tab: &Tab) -> String {
        match tab.presence().leaving.filter(|url| !url.is_empty()) {
            Some(url) => format!("Tab {} navigated to {}, which has not connected.", tab.id, self.quoted_url(&url)),
            None => format!("Tab {} has closed, or gone to a page without Tabwire's script.", tab.id),
        }
    }

    fn quoted_url(&self, url: &str) -> String {
        quote(&self.hub.redactor.text(url), 200)
    }

    pub(super) fn into_notes(self) -> Vec<String> {
        let used_tab = self.used_tab.lock().take();
        if let Some(tab) = used_tab.filter(|tab| tab.link().is_some()) {
            let presence = tab.presence();
            if presence.hidden {
                self.note("The tab is hidden, so its animations and timers may be paused.");
            }
            if let Some(url) = presence.leaving.filter(|_| self.tool.effect == Effect::Reads) {
                let destination = if url.is_empty() { String::new() } else { format!(" to {}", self.quoted_url(&url)) };
                self.note(format!("A navigation{destination} has begun and not finished; this is the page before it."));
            }
            let project = self.hub.state().project_of(&tab);
            if let Some(other) =
                project.filter(|project| self.session.project.as_ref().is_some_and(|own| own != project))
            {
                self.note(format!(
                    "This tab's dev server runs in another project: {}",
                    quote(&other.to_string_lossy(), 200)
                ));
            }
        }
        self.notes.into_inner()
    }
}

fn refuse_if_paused(tab: &Tab) -> Result<()> {
    let advice = "Ask them to resume it in Tabwire's window.";
    ensure!(!tab.is_paused(), "The user has paused agents' access to tab {}. {advice}", tab.id);
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{hub::scratch, tools::named};

    #[tokio::test]
    async fn a_call_ends_at_its_deadline_and_a_tools_own_wait_before_that() {
        let (_folder, hub, session) = scratch();
        let tool = named("get_user_messages").unwrap();
        let call = Call { deadline: Instant::now(), ..Call::new(&hub, &session, tool, &mut Map::new()).unwrap() };
        let endless = call.supervise::<()>(std::future::pending()).await;
        assert!(endless.unwrap_err().to_string().contains("given up after 50 s"));

        let call = Call { deadline: Instant::now() + WRAPPING_UP, ..call };
        let waiting = tool.run(Map::from_iter([("wait".into(), json!(50_000))]), &call);
        assert!(tokio::time::timeout(ANSWER_TIME, waiting).await.unwrap().is_ok());
    }
}
