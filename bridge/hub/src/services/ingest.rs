//! Takes in what a page reports: events, and the scripts that it loaded.

use tabwire_protocol::wire::{events::PageEvent, link::Batch, source::Scripts};

use super::hub::Hub;
use crate::registry::{Route, Tab};

impl Hub {
    pub fn record_batch(&self, tab: &Tab, mut batch: Batch) {
        if tab.is_paused() {
            return;
        }
        let (pause, skew) = (tab.latest_pause(), batch.skew);
        if !pause.is_empty() {
            batch.events.retain(|raw| {
                serde_json::from_str(raw.get()).is_ok_and(|PageEvent { ts, .. }| !pause.contains(&skew.hub_time(ts)))
            });
        }
        let source = tab.source();
        self.journal.set_redactor(&source, self.redactor_of(tab));
        let errors = self.journal.error_count(&source);
        let document = batch.document.clone();
        let entries = self.journal.record_batch(&source, batch);
        self.proxies.page_reported(&source, &entries);
        self.sources.note_entries(&tab.id, document, &entries, || self.lookup(tab));
        if self.journal.error_count(&source) != errors {
            self.status_changed();
        }
    }

    pub fn record_scripts(&self, tab: &Tab, scripts: Scripts) {
        if !tab.is_paused() {
            self.sources.note_scripts(self.source_page(tab), scripts);
        }
    }

    /// Projects take turns on ports such as 3000. What a tab logged for one, up to `cursor`, is not for the next one's agents.
    pub fn reroute(&self, tab: &Tab, route: Route, cursor: u64) {
        if tab.route().project.zip(route.project.as_ref()).is_some_and(|(earlier, later)| earlier != *later) {
            self.journal.withdraw(&tab.source(), |entry| entry.first_cursor <= cursor);
            tab.last_project.lock().take();
        }
        tab.set_route(route);
    }
}
