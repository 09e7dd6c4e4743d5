//! Runs actions in a tab, follows them across navigations, and reports what they caused.

mod builds;
mod failures;
mod navigation;
mod report;
mod waiting;

use std::{sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use serde::Serialize;
use tabwire_protocol::wire::acting::{Effects, Performed, Refusal, Watch};
use tokio::time::Instant;

pub use self::builds::Told;
use self::report::Report;
use crate::{
    journal::Entry,
    link::{ANSWER_TIME, CommandError, LONGEST_COMMAND, Link},
    reply::Reply,
    sources::Lookup,
    tab::Tab,
    tools::Call,
};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);
/// With the time that a page has to answer, this makes the longest command.
pub const LONGEST_TIMEOUT: Duration = LONGEST_COMMAND.saturating_sub(ANSWER_TIME);

/// A tool's `timeout` argument.
pub fn timeout_of(milliseconds: Option<u32>, default: Duration) -> Result<Duration> {
    let timeout = milliseconds.map_or(default, |milliseconds| Duration::from_millis(milliseconds.into()));
    let longest = LONGEST_TIMEOUT.as_millis();
    ensure!(timeout <= LONGEST_TIMEOUT, "timeout is at most {longest} ms. To wait longer, call wait_for again.");
    Ok(timeout)
}

/// How an action is waited for.
#[derive(Clone, Copy)]
pub struct Patience {
    /// For the requests and timers that it starts.
    pub work: Duration,
    /// For the document that it navigates to.
    pub arrival: Duration,
    pub accept_dialogs: bool,
}

impl Patience {
    pub fn watch(self) -> Watch {
        Watch { timeout: self.work.as_millis() as u32, accept_dialogs: self.accept_dialogs }
    }
}

/// One call's actions, and all that has followed from them so far.
pub struct Run<'a> {
    call: &'a Call,
    /// The tabs that it has been in, the present one last: a navigation to another origin makes a new one.
    tabs: Vec<Arc<Tab>>,
    /// The session's other tabs, none of which can be where a navigation arrives.
    bystanders: Vec<Arc<Tab>>,
    cursor: u64,
    /// No wait goes past this, so that the call ends before its client gives up.
    deadline: Instant,
    report: Report,
}

impl<'a> Run<'a> {
    pub fn begin(call: &'a Call, tab: Arc<Tab>) -> Self {
        let cursor = call.hub.journal.cursor();
        Self::since(call, tab, cursor)
    }

    /// For a tab that was opened when the journal stood at `cursor`.
    pub fn since(call: &'a Call, tab: Arc<Tab>, cursor: u64) -> Self {
        let mut bystanders = call.hub.state().tabs_of(&call.session);
        bystanders.retain(|other| other.link().is_some() && other.id != tab.id);
        let deadline = Instant::now() + call.time_left().saturating_sub(ANSWER_TIME);
        Self { call, tabs: vec![tab], bystanders, cursor, deadline, report: Report::default() }
    }

    pub fn tab(&self) -> &Arc<Tab> {
        self.tabs.last().expect("a run begins in a tab")
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn after(&self, wait: Duration) -> Instant {
        (Instant::now() + wait).min(self.deadline)
    }

    /// Sends a command that acts, and waits for the work that it starts.
    pub async fn perform(
        &mut self,
        command: &str,
        arguments: &(impl Serialize + Sync),
        patience: Patience,
    ) -> Result<Performed, CommandError> {
        let link = self.tab().settled_link().await.ok_or(CommandError::PageGone)?;
        let answer = self.ask::<Performed>(&link, command, arguments).await;
        let (work_deadline, arrival_deadline) = (self.after(patience.work), self.after(patience.arrival));
        let mut performed = match answer {
            Err(CommandError::PageGone) => {
                self.follow(link, String::new(), arrival_deadline, patience).await;
                return Err(CommandError::PageGone);
            }
            answer => answer?,
        };
        let mut effects = self.effects(&link, performed.effects.take(), work_deadline).await;
        let (mut leaving, announces_late) = (effects.leaving.take(), effects.announces_late);
        self.report.add_effects(effects);
        if leaving.is_none() && announces_late && performed.refusal.is_none() && !patience.work.is_zero() {
            leaving = self.late_departure(&link).await;
        }
        if let Some(destination) = leaving {
            self.follow(link, destination, arrival_deadline, patience).await;
        }
        Ok(performed)
    }

    async fn ask<T: serde::de::DeserializeOwned>(
        &self,
        link: &Link,
        command: &str,
        arguments: &(impl Serialize + Sync),
    ) -> Result<T, CommandError> {
        link.command(&self.call.session.name, command, arguments, ANSWER_TIME.min(self.call.time_left())).await
    }

    /// What the page saw, once the action's work has ended or `deadline` has come.
    async fn effects(&self, link: &Link, known: Option<Effects>, deadline: Instant) -> Effects {
        if let Some(effects) = known {
            return effects;
        }
        let settled = link.command(&self.call.session.name, "settle", &(), LONGEST_COMMAND);
        let answer = match tokio::time::timeout_at(deadline, settled).await {
            Ok(answer) => answer,
            Err(_) => self.ask(link, "conclude", &()).await,
        };
        answer.unwrap_or_else(|error| match error {
            CommandError::PageGone => Effects { leaving: Some(String::new()), ..Effects::default() },
            _ => Effects { pending: vec!["the page, which has become unresponsive".into()], ..Effects::default() },
        })
    }

    /// Adds a line to the report, in its place among the effects.
    pub fn remark(&mut self, line: String) {
        self.report.add_line(line);
    }

    /// Notes that a step changed something that the report does not list, such as the field that it filled.
    pub fn touched(&mut self) {
        self.report.touched = true;
    }

    /// Whether the last action set off for a document that has not connected.
    pub fn is_between_pages(&self) -> bool {
        self.report.unreached.is_some()
    }

    pub fn has_moved(&self) -> bool {
        !self.report.is_eventless()
    }

    /// What the journal has gained since the run began, oldest first.
    fn entries(&self) -> Vec<Arc<Entry>> {
        let hub = &self.call.hub;
        let gained = self.tabs.iter().flat_map(|tab| hub.journal.since(&tab.source(), self.cursor));
        let proxied = crate::proxies::unseen_by(hub, self.tab(), self.cursor);
        let mut entries: Vec<_> = gained.chain(proxied).filter(|entry| entry.first_cursor > self.cursor).collect();
        entries.sort_by_key(|entry| entry.position());
        entries
    }

    async fn troubles(&self, lookup: &mut Lookup, entries: &[Arc<Entry>]) -> Vec<String> {
        let mut lines = failures::lines(lookup, self.tab(), entries).await;
        lines.extend(builds::lines(self.call, self.tab(), lookup).await);
        lines
    }

    /// Adds the whole report to a reply, plain negatives included.
    pub async fn report(self, reply: Reply) -> Reply {
        let entries = self.entries();
        let mut lookup = Lookup::new(&self.call.hub, self.tab());
        let mut lines = self.troubles(&mut lookup, &entries).await;
        let is_eventless = self.report.is_eventless();
        lines.extend(failures::successes(self.tab(), &entries, is_eventless));
        lines.extend(self.report.lines(&self.call.hub.redactor, self.tab()));
        lines.extend(lookup.state(&self.report.state, is_eventless && !self.report.touched).await);
        lines.extend(self.report.negative());
        if !entries.iter().any(|entry| failures::is_error(entry)) {
            lines.push("no errors logged".into());
        }
        reply.notes(lines)
    }

    /// Adds only what did happen.
    pub async fn annotate(self, reply: Reply) -> Reply {
        let mut lines = self.troubles(&mut Lookup::new(&self.call.hub, self.tab()), &self.entries()).await;
        lines.extend(self.report.lines(&self.call.hub.redactor, self.tab()));
        reply.notes(lines)
    }

    /// A failure, with whatever had happened by then.
    pub async fn fail(self, message: String) -> Reply {
        self.annotate(Reply::text([message]).failed()).await
    }

    /// `context` goes before the page's reason.
    pub async fn refuse(self, context: &str, refusal: Refusal) -> Reply {
        let cover = refusal.cover.map(|selector| format!("selector of the cover: {selector}"));
        let sources =
            Lookup::new(&self.call.hub, self.tab()).explanation(&refusal.explanation.unwrap_or_default()).await;
        self.annotate(Reply::text([format!("{context}{}", refusal.reason)]).failed().notes(sources).notes(cover)).await
    }
}
