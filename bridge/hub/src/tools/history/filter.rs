//! The filters that the reading tools share.

use anyhow::{Result, ensure};
use tabwire_journal::Entry;

const LONGEST_PHRASE: usize = 1000;

pub struct Filter {
    /// Entries of this very millisecond count, so that none is missed.
    pub since: u64,
    phrase: String,
}

impl Filter {
    pub fn new(since: Option<f64>, phrase: Option<&str>) -> Result<Self> {
        let phrase = phrase.unwrap_or_default();
        ensure!(
            phrase.len() <= LONGEST_PHRASE,
            "The text to look for is over {LONGEST_PHRASE} bytes. Give a part of it."
        );
        Ok(Self { since: since.unwrap_or_default() as u64, phrase: phrase.to_lowercase() })
    }

    /// `text` is asked for only if there is a phrase to look for. Case does not count.
    pub fn admits(&self, entry: &Entry, text: impl FnOnce() -> String) -> bool {
        entry.ts >= self.since && self.has_phrase(text)
    }

    pub fn has_phrase(&self, text: impl FnOnce() -> String) -> bool {
        self.phrase.is_empty() || text().to_lowercase().contains(&self.phrase)
    }
}
