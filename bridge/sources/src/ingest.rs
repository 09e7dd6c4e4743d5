//! Learns what a page has loaded, and fetches early the scripts that an edit would replace.

use std::sync::Arc;

use tabwire_journal::Entry;
use tabwire_protocol::wire::source::{LoadedScript, Scripts};
use tokio::task::spawn_blocking;

use crate::{cache::Sources, lookup::Lookup, names::is_library, page::Page, script::Script, stack::stacks_of};

/// Of the failures in one batch, so many have their scripts fetched at once. A flood repeats itself.
const EAGER_FAILURES: usize = 10;
const MAX_ID_BYTES: usize = 100;

impl Sources {
    /// Notes when a document logged its entries, and fetches the scripts behind its failures.
    pub fn note_entries(&self, tab: &str, document: String, entries: &[Arc<Entry>], lookup: impl FnOnce() -> Lookup) {
        // A request keeps the time of its start, which may be long ago.
        let new_entries = entries.iter().filter(|entry| entry.cursor == entry.first_cursor);
        if let Some(first) = new_entries.map(|entry| entry.ts).min()
            && document.len() <= MAX_ID_BYTES
        {
            self.documents.lock().heard_from(&(tab.to_owned(), document), first);
        }
        let failures = entries.iter().filter(|entry| entry.is_failure() && !stacks_of(&entry.event).is_empty());
        let failures: Vec<_> = failures.take(EAGER_FAILURES).cloned().collect();
        if failures.is_empty() {
            return;
        }
        let lookup = lookup();
        tokio::spawn(async move {
            for entry in failures {
                for stack in stacks_of(&entry.event) {
                    lookup.fetch_for(stack, entry.ts).await;
                }
            }
        });
    }

    /// Notes the scripts that a document has loaded, and fetches those that the next edit replaces.
    pub fn note_scripts(self: &Arc<Self>, page: Page, Scripts { document, since, mut loaded }: Scripts) {
        if document.len() > MAX_ID_BYTES {
            return;
        }
        let key = (page.tab.clone(), document);
        for script in &mut loaded {
            script.at = page.skew.hub_time(script.at);
        }
        let loaded = self.documents.lock().loaded(&key, page.skew.hub_time(since), loaded);
        let mut short_lived = Vec::new();
        for LoadedScript { url, at, map, code, replaced_by_edits, .. } in loaded {
            if let Some(map) = map {
                let decode = async move { spawn_blocking(move || Script::pushed(&map, code, at)).await.ok()? };
                self.documents.lock().script((key.clone(), url, at), || Some(self.start(decode)));
            } else if replaced_by_edits && !is_library(&url) {
                short_lived.push(url);
            }
        }
        let sources = self.clone();
        tokio::spawn(async move {
            for url in short_lived {
                sources.script(&page, &key, &url, 0).await;
            }
        });
    }
}
