//! The rings of one tab or project.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::Arc,
};

use tabwire_protocol::wire::events::Event;

use tabwire_redact::Redactor;

use super::{Entry, Ring};

pub const RING_SIZE: usize = 1000;
/// A batch can be repeated only by the few documents that came after its own.
const MAX_DOCUMENTS: usize = 64;

#[derive(Default)]
pub(super) struct History {
    rings: BTreeMap<Ring, RingBuffer>,
    requests: HashMap<String, Arc<Entry>>,
    /// The last batch of each document.
    batches: VecDeque<(String, u64)>,
    /// A tab's: that of its project, after those of any earlier ones.
    pub redactors: Vec<Arc<Redactor>>,
    pub bytes: usize,
    pub error_count: u64,
    pub last_cursor: u64,
}

#[derive(Default)]
struct RingBuffer {
    by_cursor: BTreeMap<u64, Arc<Entry>>,
    dropped: u64,
    /// No entry that was dropped is newer than this.
    dropped_until: u64,
}

impl History {
    pub fn is_new_batch(&mut self, document: &str, seq: u64) -> bool {
        let document = &document[..document.floor_char_boundary(64)];
        if let Some((_, last)) = self.batches.iter_mut().find(|(known, _)| known == document) {
            return seq > std::mem::replace(last, seq.max(*last));
        }
        self.batches.truncate(MAX_DOCUMENTS - 1);
        self.batches.push_front((document.to_owned(), seq));
        true
    }

    pub fn insert(&mut self, mut entry: Entry) -> Option<Arc<Entry>> {
        let mut was_failure = false;
        if let Some(earlier) = request_id(&entry).and_then(|id| self.requests.get(id)).cloned() {
            if is_pending(&entry) && !is_pending(&earlier) {
                return None;
            }
            (entry.ts, entry.first_cursor, was_failure) = (earlier.ts, earlier.first_cursor, earlier.is_failure());
            self.remove(&earlier);
        }
        self.error_count = (self.error_count + u64::from(entry.is_failure())).saturating_sub(was_failure.into());
        self.last_cursor = entry.cursor;
        Some(self.keep(entry))
    }

    fn keep(&mut self, entry: Entry) -> Arc<Entry> {
        self.bytes += entry.bytes;
        let entry = Arc::new(entry);
        if let Some(id) = request_id(&entry) {
            self.requests.insert(id.to_owned(), entry.clone());
        }
        let kept = self.rings.entry(entry.ring()).or_default();
        kept.by_cursor.insert(entry.cursor, entry.clone());
        if kept.by_cursor.len() > RING_SIZE {
            self.drop_oldest(entry.ring());
        }
        entry
    }

    /// Puts `rewritten` in the place of `earlier`, unless that has gone.
    pub fn replace(&mut self, earlier: &Entry, rewritten: Entry) {
        if !self.rings.get(&earlier.ring()).is_some_and(|kept| kept.by_cursor.contains_key(&earlier.cursor)) {
            return;
        }
        self.remove(earlier);
        self.keep(rewritten);
    }

    /// Drops the oldest entry, failures last, and returns the bytes that this frees.
    pub fn drop_least_wanted(&mut self) -> usize {
        let oldest =
            self.rings.iter().filter_map(|(ring, kept)| Some((ring.failed, *kept.by_cursor.keys().next()?, *ring)));
        oldest.min().map_or(0, |(.., ring)| self.drop_oldest(ring))
    }

    fn drop_oldest(&mut self, ring: Ring) -> usize {
        let Some(oldest) = self.rings.get(&ring).and_then(|kept| kept.by_cursor.values().next()).cloned() else {
            return 0;
        };
        self.count_dropped(ring, 1, oldest.ts);
        self.remove(&oldest);
        oldest.bytes
    }

    pub fn request(&self, id: &str) -> Option<Arc<Entry>> {
        self.requests.get(id).cloned()
    }

    pub fn withdraw_request(&mut self, id: &str) {
        if let Some(entry) = self.request(id) {
            self.withdraw(&entry);
        }
    }

    pub fn withdraw(&mut self, entry: &Entry) {
        self.error_count = self.error_count.saturating_sub(entry.is_failure().into());
        self.remove(entry);
    }

    fn remove(&mut self, entry: &Entry) {
        self.rings.entry(entry.ring()).or_default().by_cursor.remove(&entry.cursor);
        self.bytes -= entry.bytes;
        if let Some(id) = request_id(entry) {
            self.requests.remove(id);
        }
    }

    pub fn count_dropped(&mut self, ring: Ring, count: u64, until: u64) {
        let kept = self.rings.entry(ring).or_default();
        kept.dropped_until = kept.dropped_until.max(until);
        kept.dropped = kept.dropped.saturating_add(count);
    }

    pub fn dropped(&self, since: u64, is_wanted: impl Fn(Ring) -> bool) -> u64 {
        let rings = self.rings.iter().filter(|(ring, kept)| is_wanted(**ring) && kept.dropped_until >= since);
        rings.fold(0, |sum, (_, kept)| sum.saturating_add(kept.dropped))
    }

    pub fn since(&self, cursor: u64, is_wanted: impl Fn(Ring) -> bool) -> Vec<Arc<Entry>> {
        let rings = self.rings.iter().filter(|(ring, _)| is_wanted(**ring));
        rings.flat_map(|(_, kept)| kept.by_cursor.range(cursor.saturating_add(1)..)).map(|(_, it)| it.clone()).collect()
    }
}

fn request_id(entry: &Entry) -> Option<&str> {
    match &entry.event {
        Event::Http(http) if !http.id.is_empty() => Some(&http.id),
        _ => None,
    }
}

fn is_pending(entry: &Entry) -> bool {
    matches!(&entry.event, Event::Http(http) if http.duration.is_none() && http.error.is_none())
}
