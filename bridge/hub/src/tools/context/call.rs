//! One call of a tool: who asks, how long it may take, and the way to a tab's page.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, bail, ensure};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwire_browser::{ANSWER_TIME, Caller, CommandError, Document, LONGEST_COMMAND};
use tabwire_protocol::wire::commands::PageCommand;
use tokio::{sync::OwnedMutexGuard, time::Instant};

use crate::{
    registry::{Session, Tab},
    services::{Hub, inbox::Delivery},
    tools::{
        arguments::parse,
        format::{tabs, user_message},
        info::{Effect, Scope, ToolInfo},
    },
};

/// A tool's own waits end this long before its call does, so that it can still say what it was waiting for.
const REPLY_TIME: Duration = Duration::from_millis(250);
/// A read is put to at most this many documents in a row.
const READ_ATTEMPTS: usize = 4;

pub struct Call {
    pub session: Arc<Session>,
    /// Where a paged tool starts.
    pub offset: usize,
    pub(super) hub: Arc<Hub>,
    pub(super) tool: ToolInfo,
    pub(super) wanted_tab: Option<String>,
    pub(super) used_tab: Mutex<Option<Arc<Tab>>>,
    pub(super) action_lock: Mutex<Option<OwnedMutexGuard<()>>>,
    /// The user's messages that the reply carries.
    pub(super) delivery: Mutex<Option<Delivery>>,
    deadline: Instant,
    notes: Mutex<Vec<String>>,
}

#[derive(Deserialize)]
struct SharedArguments {
    tab: Option<String>,
    offset: Option<usize>,
}

impl Call {
    /// Takes `tab` and `offset` out of the arguments.
    pub fn new(
        hub: &Arc<Hub>,
        session: &Arc<Session>,
        tool: ToolInfo,
        arguments: &mut Map<String, Value>,
    ) -> Result<Self> {
        let names = [("tab", tool.scope != Scope::Session), ("offset", tool.paged)];
        let shared =
            names.iter().filter(|(_, taken)| *taken).filter_map(|(name, _)| arguments.shift_remove_entry(*name));
        let (SharedArguments { tab, offset }, _) = parse(tool.name, shared.collect())?;
        Ok(Self {
            session: session.clone(),
            offset: offset.unwrap_or(0),
            hub: hub.clone(),
            tool,
            wanted_tab: tab.filter(|id| !id.is_empty()),
            used_tab: Mutex::default(),
            action_lock: Mutex::default(),
            delivery: Mutex::default(),
            deadline: Instant::now() + LONGEST_COMMAND,
            notes: Mutex::default(),
        })
    }

    /// Runs the tool's work until the call is out of time, or the user takes its tab away.
    pub async fn supervise<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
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
            if tab.is_paused() || !self.tabs().iter().any(|seen| Arc::ptr_eq(seen, &tab)) {
                self.used_tab.lock().take();
                ensure!(!tab.is_paused(), tabs::paused(&tab.id));
                bail!("This session lost access to tab {} during the call. connection_status lists its tabs.", tab.id);
            }
        }
        Ok(())
    }

    /// How long the tool may still wait.
    pub fn time_left(&self) -> Duration {
        (self.deadline - REPLY_TIME).saturating_duration_since(Instant::now())
    }

    /// For a command that the page has 10 s plus `wait` to answer.
    pub fn caller(&self, wait: Duration) -> Caller<'_> {
        Caller { session: &self.session.name, limit: ANSWER_TIME.saturating_add(wait).min(self.time_left()) }
    }

    /// Sends a command once.
    pub async fn ask<C: PageCommand>(&self, tab: &Tab, command: &C) -> Result<C::Output, CommandError> {
        self.ask_slow(tab, command, Duration::ZERO).await
    }

    /// As [`Self::ask`], for a command that may take `wait` longer.
    pub async fn ask_slow<C: PageCommand>(
        &self,
        tab: &Tab,
        command: &C,
        wait: Duration,
    ) -> Result<C::Output, CommandError> {
        let document = tab.settled_document().await.ok_or(CommandError::PageGone)?;
        document.ask(self.caller(wait), command).await
    }

    /// Sends a command that changes nothing, and so can be put again to the next document if this one goes.
    pub async fn read<C: PageCommand>(&self, tab: &Tab, command: &C) -> Result<C::Output, CommandError> {
        self.read_with(tab, |document| async move { document.ask(self.caller(Duration::ZERO), command).await }).await
    }

    /// As [`Self::read`], for a method of the driver.
    pub async fn read_with<T, Reading: Future<Output = Result<T, CommandError>>>(
        &self,
        tab: &Tab,
        read: impl Fn(Arc<Document>) -> Reading,
    ) -> Result<T, CommandError> {
        for _ in 0..READ_ATTEMPTS {
            match read(tab.settled_document().await.ok_or(CommandError::PageGone)?).await {
                Err(CommandError::PageGone) => {}
                result => return result,
            }
        }
        Err(CommandError::PageGone)
    }

    /// Adds a plain line to the reply, whether the call succeeds or not.
    pub fn note(&self, line: impl Into<String>) {
        self.notes.lock().push(line.into());
    }

    /// The lines that end every reply, and the messages that this one carries.
    pub fn finish(self) -> (Vec<String>, Option<Delivery>) {
        let waiting = self.hub.inbox.waiting_for(&self.hub.registry(), &self.session).len();
        let mut notes = Vec::from_iter(user_message::waiting(waiting));
        notes.append(&mut self.notes.lock());
        let used_tab = self.used_tab.lock().clone();
        if let Some(tab) = used_tab {
            notes.extend(self.notes_on(&tab));
        }
        (notes, self.delivery.into_inner())
    }

    fn notes_on(&self, tab: &Tab) -> Vec<String> {
        let (presence, mut notes) = (tab.presence(), Vec::new());
        if tab.document().is_some() {
            if presence.hidden {
                notes.push(tabs::HIDDEN.into());
            }
            if let Some(url) = &presence.leaving
                && self.tool.effect == Effect::Reads
            {
                notes.push(tabs::leaving(&self.redactor(), url));
            }
        }
        notes.extend(self.whose_app(tab).map(|whose| format!("This tab's {whose}")));
        notes
    }

    /// Says where a tab's server runs, if that is not where the session works.
    pub fn whose_app(&self, tab: &Tab) -> Option<String> {
        let (own, route) = (self.session.project.as_ref()?, tab.route());
        let registry = self.hub.registry();
        if let Some(project) = registry.project_of(tab).filter(|project| project != own) {
            return Some(tabs::of_other_project(&project));
        }
        if registry.settings.origin_projects.contains_key(&tab.origin)
            || !route.is_served_apart_from(&self.session.directory)
        {
            return None;
        }
        route.folder.map(|folder| {
            if folder.starts_with(own) { tabs::of_other_folder(&folder) } else { tabs::of_other_project(&folder) }
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::tools::{named, testing::scratch_hub};

    #[tokio::test]
    async fn a_call_ends_at_its_deadline_and_a_tools_own_wait_before_that() {
        let (_folder, hub, session) = scratch_hub();
        let tool = named("get_user_messages").unwrap();
        let call = Call { deadline: Instant::now(), ..Call::new(&hub, &session, tool.info, &mut Map::new()).unwrap() };
        let endless = call.supervise::<()>(std::future::pending()).await;
        assert!(endless.unwrap_err().to_string().contains("given up after 50 s"));

        let call = Call { deadline: Instant::now() + REPLY_TIME, ..call };
        let waiting = tool.run(Map::from_iter([("wait".into(), json!(50_000))]), &call);
        assert!(tokio::time::timeout(ANSWER_TIME, waiting).await.unwrap().is_ok());
    }
}
