//! The latest long snapshots, whose later pages need no new walk, and the count that keeps refs apart across tabs.

use std::{
    collections::VecDeque,
    fs,
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabwire_protocol::{clock, home::Home};

use super::disk_queue::DiskQueue;

const KEPT_COUNT: usize = 4;
const KEPT_TIME: Duration = Duration::from_secs(60);
/// More than a page can send in one snapshot, so that no page can use up the numbers.
const MOST_NEW_REFS: u64 = 1 << 20;

/// The next hub goes on counting, so that an agent's old ref is stale and never another element's. After this long with
/// no new ref it starts again, since short refs cost fewer tokens.
const COUNT_LIFE_MS: u64 = 24 * 60 * 60 * 1000;
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredCount {
    version: u32,
    next: u64,
    ts: u64,
}

pub struct Snapshots {
    count_file: PathBuf,
    disk: DiskQueue,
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
    pub fn open(home: &Home, disk: DiskQueue) -> Self {
        let count_file = home.path().join("refs.json");
        let next_ref = match serde_json::from_slice(&fs::read(&count_file).unwrap_or_default()) {
            Ok(StoredCount { version: FORMAT_VERSION, next, ts })
                if clock::now().saturating_sub(ts) < COUNT_LIFE_MS =>
            {
                next
            }
            _ => 0,
        };
        Self { count_file, disk, kept: Mutex::default(), next_ref: next_ref.into() }
    }

    pub fn first_free_ref(&self) -> u64 {
        self.next_ref.load(Ordering::Relaxed)
    }

    /// A page has given out the refs from `first` up to `end`.
    pub async fn note_refs(&self, first: u64, end: u64) {
        let next = end.min(first.saturating_add(MOST_NEW_REFS));
        if self.next_ref.fetch_max(next, Ordering::Relaxed) >= next {
            return;
        }
        let (file, count) = (self.count_file.clone(), StoredCount { version: FORMAT_VERSION, next, ts: clock::now() });
        if let Err(error) = self.disk.run(move || Ok(fs::write(file, serde_json::to_vec(&count)?)?)).await {
            tracing::warn!("the next hub may give out the same refs again: {error}");
        }
    }

    pub fn remove(&self, key: &SnapshotKey) -> Option<CachedSnapshot> {
        let mut kept = self.kept.lock();
        kept.retain(|(_, snapshot)| snapshot.taken_at.elapsed() < KEPT_TIME);
        let index = kept.iter().position(|(other, _)| other == key)?;
        kept.remove(index).map(|(_, snapshot)| snapshot)
    }

    /// Replaces each line for which `rewrite` gives another.
    pub fn rewrite(&self, rewrite: impl Fn(&str) -> Option<String>) {
        for line in self.kept.lock().iter_mut().flat_map(|(_, snapshot)| &mut snapshot.lines) {
            if let Some(rewritten) = rewrite(line) {
                *line = rewritten;
            }
        }
    }

    pub fn keep(&self, key: SnapshotKey, snapshot: CachedSnapshot) {
        let mut kept = self.kept.lock();
        kept.push_front((key, snapshot));
        kept.truncate(KEPT_COUNT);
    }
}
