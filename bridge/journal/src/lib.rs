//! What happened in each tab and project, redacted and bounded, in memory.

mod entry;
mod history;
mod rpc;
mod sanitize;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use parking_lot::{Mutex, RwLock};
use tabwire_protocol::wire::{
    events::{Event, HttpEvent, PageEvent},
    link::Batch,
};

pub use entry::{Entry, Kind, Ring};
use history::History;
pub use history::RING_SIZE;
pub use sanitize::{BODY_BYTES, CUT};
use sanitize::{redact_again, sanitize};

use tabwire_redact::{NewSecrets, Redactor, Redactors};

const MAX_BYTES: usize = 48 << 20;
/// Well above the number of tabs that the hub keeps, so that none of those loses its history unsaid.
const MAX_SOURCES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Tab(String),
    /// A project's processes and proxies.
    Project(Option<PathBuf>),
    /// The proxies of a session that has no project, which other such sessions must not read.
    Port(u16),
}

impl Source {
    /// Where a proxy's traffic goes.
    pub fn of_traffic(project: Option<PathBuf>, port: u16) -> Self {
        if project.is_some() { Self::Project(project) } else { Self::Port(port) }
    }
}

pub struct Journal {
    redactors: Arc<Redactors>,
    /// Shared from an event's redaction until it is stored, so that no rewrite misses it.
    storing: RwLock<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    histories: HashMap<Source, History>,
    cursor: u64,
}

impl Journal {
    pub fn new(redactors: Arc<Redactors>) -> Self {
        Self { redactors, storing: RwLock::default(), state: Mutex::default() }
    }

    /// Says which project's secrets a tab's events are redacted with. Until then it counts as having no project.
    pub fn set_redactor(&self, tab: &Source, redactor: Arc<Redactor>) {
        let mut state = self.state.lock();
        let redactors = &mut state.history(tab).redactors;
        redactors.retain(|earlier| !Arc::ptr_eq(earlier, &redactor));
        redactors.push(redactor);
    }

    fn redactor_of(&self, source: &Source) -> Arc<Redactor> {
        match source {
            Source::Project(project) => self.redactors.of(project.as_deref()),
            _ => self
                .with(source, |history| history.redactors.last().cloned())
                .unwrap_or_else(|| self.redactors.of(None)),
        }
    }

    /// Redacts again those entries of the redactor's project that hold one of its new secrets.
    pub fn rewrite(&self, redactor: &Arc<Redactor>, secrets: &NewSecrets) {
        drop(self.storing.write());
        let sources = Vec::from_iter(self.state.lock().histories.keys().cloned());
        for source in sources {
            let is_same = |other: &Arc<Redactor>| Arc::ptr_eq(other, redactor);
            if !is_same(&self.redactor_of(&source)) && !self.with(&source, |it| it.redactors.iter().any(is_same)) {
                continue;
            }
            for entry in self.with(&source, |history| history.since(0, |_| true)) {
                if !serde_json::to_string(&entry.event).is_ok_and(|json| secrets.occur_in(&json)) {
                    continue;
                }
                let mut event = entry.event.clone();
                let bytes = redact_again(redactor, &mut event);
                if let Some(history) = self.state.lock().histories.get_mut(&source) {
                    history.replace(&entry, Entry { event, bytes, ..*entry });
                }
            }
        }
    }

    /// Redacts, caps and keeps an event. Returns nothing for news of a request that has already ended.
    pub fn record(&self, source: &Source, ts: u64, mut event: Event) -> Option<Arc<Entry>> {
        let _storing = self.storing.read();
        let bytes = sanitize(&self.redactor_of(source), &[], &mut event);
        let mut state = self.state.lock();
        let entry = state.insert(source, ts, event, bytes);
        state.make_room();
        entry
    }

    /// Records a page's batch, unless it came before, and without its malformed events.
    pub fn record_batch(&self, source: &Source, batch: Batch) -> Vec<Arc<Entry>> {
        let (redactor, _storing) = (self.redactor_of(source), self.storing.read());
        let mut sanitized = Vec::new();
        for raw in &batch.events {
            match serde_json::from_str(raw.get()) {
                Ok(PageEvent { ts, mut event, typed }) => {
                    sanitized.push((
                        batch.skew.hub_time(ts),
                        sanitize(&redactor, &typed.unwrap_or_default(), &mut event),
                        event,
                    ));
                }
                // The error may quote the event.
                Err(error) => {
                    tracing::debug!("malformed event from {source:?}: {}", redactor.quote(&error.to_string(), 300))
                }
            }
        }
        let mut state = self.state.lock();
        let history = state.history(source);
        if !history.is_new_batch(&batch.document, batch.seq) {
            return Vec::new();
        }
        let newest = sanitized.last().map_or(0, |(ts, ..)| *ts);
        for (ring, count) in batch.dropped.iter().filter_map(|(name, count)| Some((Ring::of_queue(name)?, *count))) {
            history.count_dropped(ring, count, newest);
        }
        let entries = sanitized.into_iter().filter_map(|(ts, bytes, event)| state.insert(source, ts, event, bytes));
        let entries = entries.collect();
        state.make_room();
        entries
    }

    /// The present moment, for [`Self::since`].
    pub fn cursor(&self) -> u64 {
        self.state.lock().cursor
    }

    /// What was recorded or updated after `cursor`, oldest first.
    pub fn since(&self, source: &Source, cursor: u64) -> Vec<Arc<Entry>> {
        self.select(source, cursor, |_| true)
    }

    /// All that is kept of the wanted rings, oldest first.
    pub fn read(&self, source: &Source, is_wanted: impl Fn(Ring) -> bool) -> Vec<Arc<Entry>> {
        self.select(source, 0, is_wanted)
    }

    fn select(&self, source: &Source, cursor: u64, is_wanted: impl Fn(Ring) -> bool) -> Vec<Arc<Entry>> {
        let mut entries = self.with(source, |history| history.since(cursor, is_wanted));
        entries.sort_by_key(|entry| entry.position());
        entries
    }

    /// How many entries the wanted rings have lost, counting only rings that lost one from `since` or later.
    pub fn dropped(&self, source: &Source, since: u64, is_wanted: impl Fn(Ring) -> bool) -> u64 {
        self.with(source, |history| history.dropped(since, is_wanted))
    }

    /// How many errors and failed requests there have been.
    pub fn error_count(&self, source: &Source) -> u64 {
        self.with(source, |history| history.error_count)
    }

    /// Adds to a request what another source has seen of it.
    pub fn amend_request(&self, source: &Source, id: &str, amend: impl FnOnce(&mut HttpEvent)) {
        let (redactor, _storing) = (self.redactor_of(source), self.storing.read());
        // Under one lock, so that no newer report of the request is overwritten.
        let mut state = self.state.lock();
        let Some(entry) = state.histories.get(source).and_then(|history| history.request(id)) else { return };
        let Event::Http(mut http) = entry.event.clone() else { return };
        amend(&mut http);
        let mut event = Event::Http(http);
        let bytes = sanitize(&redactor, &[], &mut event);
        state.insert(source, entry.ts, event, bytes);
        state.make_room();
    }

    /// Takes out a request that another source has recorded too.
    pub fn withdraw_request(&self, source: &Source, id: &str) {
        if let Some(history) = self.state.lock().histories.get_mut(source) {
            history.withdraw_request(id);
        }
    }

    /// Takes out entries that nobody may read any more.
    pub fn withdraw(&self, source: &Source, is_withdrawn: impl Fn(&Entry) -> bool) {
        if let Some(history) = self.state.lock().histories.get_mut(source) {
            let entries = history.since(0, |_| true);
            entries.iter().filter(|entry| is_withdrawn(entry)).for_each(|entry| history.withdraw(entry));
        }
    }

    pub fn forget(&self, source: &Source) {
        self.state.lock().histories.remove(source);
    }

    fn with<T: Default>(&self, source: &Source, read: impl FnOnce(&History) -> T) -> T {
        self.state.lock().histories.get(source).map(read).unwrap_or_default()
    }
}

impl State {
    fn history(&mut self, source: &Source) -> &mut History {
        if !self.histories.contains_key(source) {
            if self.histories.len() >= MAX_SOURCES {
                let idlest = self.histories.iter().min_by_key(|(_, history)| history.last_cursor);
                let idlest = idlest.map(|(source, _)| source.clone()).expect("there are sources");
                self.histories.remove(&idlest);
            }
            self.histories.insert(source.clone(), History::default());
        }
        self.histories.get_mut(source).expect("it was just added")
    }

    fn insert(&mut self, source: &Source, ts: u64, event: Event, bytes: usize) -> Option<Arc<Entry>> {
        self.cursor += 1;
        let cursor = self.cursor;
        self.history(source).insert(Entry { ts, actor: event.actor(), event, cursor, first_cursor: cursor, bytes })
    }

    fn make_room(&mut self) {
        let mut bytes: usize = self.histories.values().map(|history| history.bytes).sum();
        while bytes > MAX_BYTES {
            let largest = self.histories.values_mut().max_by_key(|history| history.bytes);
            bytes -= largest.expect("there are sources").drop_least_wanted();
        }
    }
}
