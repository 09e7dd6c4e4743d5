//! The hub's services, as far as a tool may use them.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result};
use tabwire_journal::{Entry, Journal, Source};
use tabwire_protocol::{clock, wire::events::Event};
use tabwire_redact::Redactor;
use tabwire_sources::Lookup;

use super::call::Call;
use crate::{
    registry::{Origin, Tab},
    services::{
        Evaluations, Snapshots,
        files::write_atomically,
        processes::Processes,
        proxies::{Proxies, is_hidden, seen_only_by_proxy},
    },
};

#[derive(Default)]
pub struct Unreported {
    /// By the tabs, and by the proxy at their origins.
    pub in_tabs: Vec<Arc<Entry>>,
    /// By the project's processes.
    pub printed: Vec<Arc<Entry>>,
    /// Whether the session has not acted in the first tab before.
    pub is_first_report: bool,
}

impl Call {
    /// That of the call's tab, or before it has one, of the session.
    pub fn redactor(&self) -> Arc<Redactor> {
        let tab = self.used_tab.lock().clone();
        tab.map_or_else(|| self.hub.redactor(self.session.project.as_deref()), |tab| self.hub.redactor_of(&tab))
    }

    pub fn redactor_of(&self, tab: &Tab) -> Arc<Redactor> {
        self.hub.redactor_of(tab)
    }

    pub fn journal(&self) -> &Journal {
        self.hub.rewrite_stored();
        &self.hub.journal
    }

    pub fn record(&self, tab: &Tab, event: Event) {
        self.hub.journal.set_redactor(&tab.source(), self.redactor_of(tab));
        self.hub.journal.record(&tab.source(), clock::now(), event);
    }

    /// Removes the proxied requests of paused tabs and denied origins.
    pub fn remove_hidden_traffic(&self, entries: &mut Vec<Arc<Entry>>) {
        let registry = self.hub.registry();
        entries.retain(|entry| !matches!(&entry.event, Event::Http(http) if is_hidden(&registry, &http.url)));
    }

    /// What has been recorded since the session's last report on these tabs, and at least since `cursor`.
    pub fn take_unreported(&self, tabs: &[Arc<Tab>], cursor: u64) -> Unreported {
        let (journal, reports, session) = (self.journal(), &self.hub.report_cursors, &self.session.name);
        let now = journal.cursor();
        let mut unreported = Unreported::default();
        for (index, tab) in tabs.iter().enumerate() {
            let last = reports.advance(session, &tab.id, now);
            let since = last.on_this_tab.unwrap_or(last.on_any_tab).min(cursor);
            if index == 0 {
                unreported.is_first_report = last.on_this_tab.is_none();
                unreported.printed = journal.since(&Source::Project(self.session.project.clone()), since);
            }
            for entry in journal.since(&tab.source(), since).into_iter().chain(seen_only_by_proxy(journal, tab, since))
            {
                let is_told = match &entry.event {
                    Event::Http(request) if entry.is_failure() => !reports.claim_request(session, &tab.id, &request.id),
                    _ => false,
                };
                if !is_told || entry.first_cursor > cursor {
                    unreported.in_tabs.push(entry);
                }
            }
        }
        unreported
    }

    pub fn lookup(&self, tab: &Tab) -> Lookup {
        self.hub.lookup(tab)
    }

    pub fn processes(&self) -> &Arc<Processes> {
        self.hub.rewrite_stored();
        &self.hub.processes
    }

    pub fn proxies(&self) -> &Arc<Proxies> {
        &self.hub.proxies
    }

    pub fn snapshots(&self) -> &Snapshots {
        &self.hub.snapshots
    }

    pub fn evaluations(&self) -> &Evaluations {
        &self.hub.evaluations
    }

    pub fn permits(&self, origin: &Origin) -> bool {
        self.hub.registry().permits(Some(&self.session), origin)
    }

    /// The origins that wait for approval and could reach this session.
    pub fn pending_origins(&self) -> Vec<String> {
        let registry = self.hub.registry();
        let mut pending = [registry.pending_origins(), registry.postponed_origins()].concat();
        pending.retain(|pending| pending.sessions.is_empty() || pending.sessions.contains(&self.session.name));
        pending.into_iter().map(|pending| pending.origin).collect()
    }

    pub fn settings_problem(&self) -> Option<String> {
        self.hub.registry().settings_problem.clone()
    }

    /// Writes an owner-only file in the home's `exports`. `contents` runs off the async workers.
    pub async fn export(
        &self,
        name: String,
        contents: impl FnOnce() -> Result<String> + Send + 'static,
    ) -> Result<PathBuf> {
        let home = self.hub.home.clone();
        let write = move || {
            let path = home.folder("exports")?.join(name);
            write_atomically(&path, contents()?.as_bytes()).with_context(|| {
                format!("Cannot write {}. Check the folder and its disk, and try again", path.display())
            })?;
            Ok(path)
        };
        tokio::task::spawn_blocking(write).await?
    }
}
