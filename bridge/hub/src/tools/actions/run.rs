//! One call's actions: what the page and the journal saw of them, and the report.

use std::{sync::Arc, time::Duration};

use tabwire_browser::{ANSWER_TIME, Caller, CommandError, Document, LONGEST_COMMAND};
use tabwire_protocol::wire::acting::{Effects, Refusal};
use tabwire_sources::Lookup;
use tokio::time::Instant;

use super::evidence::{Evidence, is_failure_of_app};
use crate::{
    registry::Tab,
    tools::{
        context::Call,
        format::{dev_server, failures, report::Report, sources::SourceLines},
        reply::Reply,
    },
};

pub struct Run<'a> {
    pub(super) call: &'a Call,
    /// The tabs that it has been in, the present one last: a navigation to another origin makes a new one.
    pub(super) tabs: Vec<Arc<Tab>>,
    /// The session's other tabs, none of which can be where a navigation arrives.
    pub(super) other_tabs: Vec<Arc<Tab>>,
    pub(super) report: Report,
    cursor: u64,
    /// No wait goes past this, so that the call ends before its client gives up.
    deadline: Instant,
}

struct Problems {
    lines: Vec<String>,
    /// Whether nothing has failed, in the page or on the server.
    is_clear: bool,
}

impl<'a> Run<'a> {
    pub fn begin(call: &'a Call, tab: Arc<Tab>) -> Self {
        Self::since(call, tab, call.journal().cursor())
    }

    /// For a tab that was opened when the journal stood at `cursor`.
    pub fn since(call: &'a Call, tab: Arc<Tab>, cursor: u64) -> Self {
        let mut other_tabs = call.tabs();
        other_tabs.retain(|other| other.document().is_some() && other.id != tab.id);
        let deadline = Instant::now() + call.time_left().saturating_sub(ANSWER_TIME);
        Self { call, tabs: vec![tab], other_tabs, report: Report::default(), cursor, deadline }
    }

    pub fn tab(&self) -> &Arc<Tab> {
        self.tabs.last().expect("a run begins in a tab")
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Whether the last action left for a document that has not connected.
    pub fn is_between_pages(&self) -> bool {
        self.report.unreached.is_some()
    }

    pub fn has_changed_page(&self) -> bool {
        !self.report.is_eventless()
    }

    pub(super) fn after(&self, wait: Duration) -> Instant {
        (Instant::now() + wait).min(self.deadline)
    }

    pub(super) fn caller(&self) -> Caller<'a> {
        self.call.caller(Duration::ZERO)
    }

    /// What the page saw, once the action's work has ended or `deadline` has come. `known` came with the input's answer.
    pub(super) async fn collect(&self, document: &Document, known: Option<Effects>, deadline: Instant) -> Effects {
        if let Some(effects) = known {
            return effects;
        }
        let settled = document.driver.collect_when_settled(Caller { limit: LONGEST_COMMAND, ..self.caller() });
        let answer = match tokio::time::timeout_at(deadline, settled).await {
            Ok(answer) => answer,
            Err(_) => document.driver.collect_now(self.caller()).await,
        };
        answer.unwrap_or_else(|error| match error {
            CommandError::PageGone => Effects { leaving: Some(String::new()), ..Effects::default() },
            _ => Effects { pending: vec!["the page, which has become unresponsive".into()], ..Effects::default() },
        })
    }

    /// Adds the whole report to a reply, plain negatives included.
    pub async fn report(self, reply: Reply) -> Reply {
        let (evidence, mut lookup, redactor) = (self.evidence(), self.call.lookup(self.tab()), self.call.redactor());
        let Problems { mut lines, is_clear } = self.problems(&mut lookup, &evidence).await;
        let is_eventless = self.report.is_eventless() && !self.report.was_changed;
        lines.extend(failures::successes(self.tab().origin.as_str(), &evidence.during, is_eventless));
        lines.extend(self.page_lines());
        let mut sources = SourceLines { lookup: &mut lookup, redactor: &redactor };
        lines.extend(sources.state(&self.report.state, is_eventless && !self.report.touched).await);
        lines.extend(self.report.negative());
        if is_clear && !self.report.met_error_page {
            lines.push(failures::negative(self.report.has_unfinished_work()));
        }
        reply.notes(lines)
    }

    /// Adds only what did happen.
    pub async fn annotate(self, reply: Reply) -> Reply {
        let problems = self.problems(&mut self.call.lookup(self.tab()), &self.evidence()).await;
        reply.notes(problems.lines).notes(self.page_lines())
    }

    /// A failure, with whatever had happened by then.
    pub async fn fail(self, message: String) -> Reply {
        self.annotate(Reply::text([message]).failed()).await
    }

    /// `context` goes before the page's reason.
    pub async fn refuse(self, context: &str, Refusal { reason, cover, explanation }: Refusal) -> Reply {
        let (mut lookup, redactor) = (self.call.lookup(self.tab()), self.call.redactor());
        let mut sources = SourceLines { lookup: &mut lookup, redactor: &redactor };
        let causes = sources.explanation(&explanation.unwrap_or_default()).await;
        let cover = cover.map(|selector| format!("selector of the cover: {selector}"));
        self.annotate(Reply::text([format!("{context}{reason}")]).failed().notes(causes).notes(cover)).await
    }

    fn evidence(&self) -> Evidence {
        Evidence::sort(self.call.take_unreported(&self.tabs, self.cursor), self.cursor)
    }

    async fn problems(&self, lookup: &mut Lookup, evidence: &Evidence) -> Problems {
        let origin = self.tab().origin.as_str();
        let entries = evidence.during.iter().chain(&evidence.earlier).map(|entry| &**entry);
        let causes = self.call.network_causes(self.tab(), entries.collect()).await;
        let mut lines = failures::lines(lookup, origin, &evidence.during, &causes).await;
        lines.extend(failures::earlier_lines(lookup, origin, &evidence.earlier, &causes).await);
        lines.extend(dev_server::error_lines(&evidence.builds, &evidence.printed, lookup).await);
        let is_clear = lines.is_empty() && !evidence.during.iter().any(|entry| is_failure_of_app(entry));
        lines.extend(dev_server::update_line(&evidence.builds, lookup).await);
        lines.extend(failures::outdated_line(evidence.outdated));
        Problems { lines, is_clear }
    }

    fn page_lines(&self) -> Vec<String> {
        self.report.lines(&self.call.redactor(), self.tab().origin.as_str(), self.tab().document().is_some())
    }
}
