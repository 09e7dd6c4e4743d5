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
        proxies::{Proxies, is_hidden},
    },
};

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
        &self.hub.journal
    }

    pub fn record(&self, tab: &Tab, event: Event) {
        self.hub.journal.record(&tab.source(), clock::now(), event);
    }

    /// Removes the proxied requests of paused tabs and denied origins.
    pub fn remove_hidden_traffic(&self, entries: &mut Vec<Arc<Entry>>) {
        let registry = self.hub.registry();
        entries.retain(|entry| !matches!(&entry.event, Event::Http(http) if is_hidden(&registry, &http.url)));
    }

    /// What the tab, and then the project's processes, have recorded since the session's last report on the tab.
    pub fn take_unreported(&self, tab: &Tab) -> [Vec<Arc<Entry>>; 2] {
        let journal = self.journal();
        let since = self.hub.report_cursors.advance(&self.session.name, &tab.id, journal.cursor());
        [tab.source(), Source::Project(self.session.project.clone())].map(|source| journal.since(&source, since))
    }

    pub fn lookup(&self, tab: &Tab) -> Lookup {
        self.hub.lookup(tab)
    }

    pub fn processes(&self) -> &Arc<Processes> {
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
