//! The latest long snapshots, whose later pages need no new walk, and the count that keeps refs apart across tabs.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

const KEPT_COUNT: usize = 4;
const KEPT_TIME: Duration = Duration::from_secs(60);
/// More than a page can send in one snapshot, so that no page can use up the numbers.
const MOST_NEW_REFS: u64 = 1 << 20;

#[derive(Default)]
pub struct Snapshots {
    kept: Mutex<VecDeque<(SnapshotKey, CachedSnapshot)>>,
    next_ref: AtomicU64,
}

#[derive(PartialEq)]
pub struct SnapshotKey {
    pub session: String,
    pub document: Option<String>,
    pub selector: Option<String>,
    pub find: Option<String>,
    pub interactive: bool,
}

pub struct CachedSnapshot {
    pub taken_at: Instant,
    pub lines: Vec<String>,
    pub truncated: bool,
}

impl Snapshots {
    pub fn first_free_ref(&self) -> u64 {
        self.next_ref.load(Ordering::Relaxed)
    }

    /// A page has given out the refs from `first` up to `end`.
    pub fn note_refs(&self, first: u64, end: u64) {
        self.next_ref.fetch_max(end.min(first + MOST_NEW_REFS), Ordering::Relaxed);
    }

    pub fn remove(&self, key: &SnapshotKey) -> Option<CachedSnapshot> {
        let mut kept = self.kept.lock();
        kept.retain(|(_, snapshot)| snapshot.taken_at.elapsed() < KEPT_TIME);
        let index = kept.iter().position(|(other, _)| other == key)?;
        kept.remove(index).map(|(_, snapshot)| snapshot)
    }

    pub fn keep(&self, key: SnapshotKey, snapshot: CachedSnapshot) {
        let mut kept = self.kept.lock();
        kept.push_front((key, snapshot));
        kept.truncate(KEPT_COUNT);
    }
}
