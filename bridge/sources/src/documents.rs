//! Which document of a tab a stack came from, what that document loaded, and the scripts fetched for it.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::{BoxFuture, Shared};
use tabwire_protocol::wire::source::LoadedScript;

use crate::script::{Load, Script};

const MAX_DOCUMENTS: usize = 64;
/// For one document's list of scripts: about 3,000 of them.
const MAX_LOADS_BYTES: usize = 384 << 10;
const MAX_CACHED: usize = 4000;
const MAX_CACHED_BYTES: usize = 32 << 20;
const MAX_FETCHING: usize = 64;
/// So long is a failure remembered, so that a dead server does not hold up every reply.
const RETRY_AFTER: Duration = Duration::from_secs(20);

pub(crate) type Loading = Shared<BoxFuture<'static, Option<Arc<Script>>>>;

/// A document, by its tab and its own id.
pub(crate) type DocumentKey = (String, String);

#[derive(Default)]
struct Document {
    since: Option<u64>,
    loads: Vec<Load>,
    bytes: usize,
    used: u64,
}

struct Cached {
    loading: Loading,
    started: Instant,
    used: u64,
}

#[derive(Default)]
pub(crate) struct Documents {
    /// For each tab, the time from which each of its documents spoke.
    turns: HashMap<String, BTreeMap<u64, String>>,
    documents: HashMap<DocumentKey, Document>,
    /// By document, URL and, for code that is replaced under one URL, the time of its arrival.
    scripts: HashMap<(DocumentKey, String, u64), Cached>,
    clock: u64,
}

impl Documents {
    pub fn heard_from(&mut self, key: &DocumentKey, ts: u64) {
        self.document(key);
        let turns = self.turns.entry(key.0.clone()).or_default();
        if turns.range(..=ts).next_back().is_none_or(|(_, id)| *id != key.1) {
            turns.insert(ts, key.1.clone());
        }
        if turns.len() > MAX_DOCUMENTS {
            turns.pop_first();
        }
    }

    /// Returns those that it has room for.
    pub fn loaded(&mut self, key: &DocumentKey, since: u64, mut scripts: Vec<LoadedScript>) -> Vec<LoadedScript> {
        self.heard_from(key, since);
        let document = self.document(key);
        document.since = Some(since);
        scripts.retain(|script| {
            document.bytes += script.url.len() + size_of::<Load>();
            document.bytes <= MAX_LOADS_BYTES
        });
        document.loads.extend(scripts.iter().map(|LoadedScript { url, at, size, map, is_document, .. }| Load {
            url: url.clone(),
            at: *at,
            size: *size,
            is_pushed: map.is_some(),
            is_document: *is_document,
        }));
        scripts
    }

    fn document(&mut self, key: &DocumentKey) -> &mut Document {
        if !self.documents.contains_key(key) && self.documents.len() >= MAX_DOCUMENTS {
            let oldest = self.documents.iter().min_by_key(|(_, it)| it.used).map(|(key, _)| key.clone());
            self.documents.retain(|key, _| Some(key) != oldest.as_ref());
            self.scripts.retain(|(key, ..), _| Some(key) != oldest.as_ref());
            self.turns.retain(|tab, _| *tab == key.0 || self.documents.keys().any(|(other, _)| other == tab));
        }
        self.clock += 1;
        let document = self.documents.entry(key.clone()).or_default();
        document.used = self.clock;
        document
    }

    /// The tab's document at a time, and when it began. One that is forgotten may be as old as any edit.
    pub fn at(&self, tab: &str, ts: u64) -> (DocumentKey, u64) {
        let turn = self.turns.get(tab).and_then(|turns| turns.range(..=ts).next_back());
        let (spoke, id) = turn.map_or((0, ""), |(spoke, id)| (*spoke, id));
        let key = (tab.to_owned(), id.to_owned());
        let since = self.documents.get(&key).and_then(|document| document.since);
        (key, since.unwrap_or(spoke))
    }

    /// What the document had loaded by `ts` that `is_wanted`, newest first.
    pub fn loads(&self, key: &DocumentKey, ts: u64, is_wanted: impl Fn(&Load) -> bool) -> Vec<Load> {
        let loads = self.documents.get(key).into_iter().flat_map(|document| &document.loads);
        let mut loads: Vec<_> = loads.filter(|load| load.at <= ts && is_wanted(load)).cloned().collect();
        loads.sort_by_key(|load| std::cmp::Reverse(load.at));
        loads
    }

    /// The cached script, or else what `start` gives.
    pub fn script(
        &mut self,
        key: (DocumentKey, String, u64),
        start: impl FnOnce() -> Option<Loading>,
    ) -> Option<Loading> {
        self.clock += 1;
        let has_expired = |it: &Cached| matches!(it.loading.peek(), Some(None)) && it.started.elapsed() > RETRY_AFTER;
        if let Some(cached) = self.scripts.get_mut(&key).filter(|cached| !has_expired(cached)) {
            cached.used = self.clock;
            return Some(cached.loading.clone());
        }
        if self.scripts.values().filter(|cached| cached.loading.peek().is_none()).count() >= MAX_FETCHING {
            return None;
        }
        let loading = start()?;
        self.scripts.insert(key, Cached { loading: loading.clone(), started: Instant::now(), used: self.clock });
        Some(loading)
    }

    /// Drops the least recently used scripts, but never the last one used.
    pub fn make_room(&mut self) {
        let weight = |cached: &Cached| cached.loading.peek().and_then(Option::as_ref).map_or(0, |it| it.weight());
        let mut by_use: Vec<_> = self.scripts.values().map(|cached| (cached.used, weight(cached))).collect();
        by_use.sort_unstable_by(|a, b| b.cmp(a));
        let mut bytes = 0;
        let first_unwanted = by_use.iter().enumerate().find(|(index, (_, weight))| {
            bytes += weight;
            *index >= MAX_CACHED || (*index > 0 && bytes > MAX_CACHED_BYTES)
        });
        if let Some((_, (used, _))) = first_unwanted {
            self.scripts.retain(|_, cached| cached.used > *used);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;
    use crate::code::Code;

    fn key(id: &str) -> DocumentKey {
        ("tab".into(), id.into())
    }

    #[test]
    fn a_time_belongs_to_the_document_that_had_the_tab() {
        let mut documents = Documents::default();
        documents.loaded(&key("first"), 10, Vec::new());
        documents.heard_from(&key("third"), 50);
        // A beacon may arrive late, and a document may return from the back-forward cache.
        documents.heard_from(&key("second"), 30);
        documents.heard_from(&key("first"), 70);
        let found = [20, 40, 60, 80].map(|ts| documents.at("tab", ts));
        assert_eq!(found, [(key("first"), 10), (key("second"), 30), (key("third"), 50), (key("first"), 10)]);
    }

    #[test]
    fn the_cache_drops_what_was_used_longest_ago() {
        let text = "x".repeat(MAX_CACHED_BYTES / 3 + 1);
        let code = Code::plain(String::new(), &text);
        let script =
            Arc::new(Script { code: code.into(), evaluated: HashMap::new(), size: None, edited_at: 0, fetched_at: 0 });
        let mut documents = Documents::default();
        for url in ["a", "b", "a", "c"] {
            let start = || Some(std::future::ready(Some(script.clone())).boxed().shared());
            documents.script((key("one"), url.into(), 0), start).unwrap().now_or_never();
            documents.make_room();
        }
        let kept = ["a", "b", "c"].map(|url| documents.script((key("one"), url.into(), 0), || None).is_some());
        assert_eq!(kept, [true, false, true]);
    }
}
