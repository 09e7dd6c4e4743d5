//! The secrets seen lately, so that they keep their marks and are also found where they have no name.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    finding::{MARK_START, Replacement},
    shapes::starts_word,
};

const MAX_SECRETS: usize = 1024;
const MAX_BYTES: usize = 256 << 10;
const MAX_SECRET_BYTES: usize = 8 << 10;
/// Spellings are indexed by this many leading bytes. An automaton would need rebuilding for each new token.
pub(super) const HEAD: usize = 6;
/// What `encodeURIComponent` escapes.
const URI_COMPONENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'!').remove(b'~').remove(b'*');

type Head = [u8; HEAD];

#[derive(Default)]
pub(super) struct KnownSecrets {
    marks: HashMap<Arc<str>, Arc<str>>,
    oldest_first: VecDeque<Arc<str>>,
    bytes: usize,
    learned: u64,
    spellings: HashMap<Head, Vec<Spelling>>,
    /// How many spellings start with each pair of bytes: most positions of a text stop here.
    pair_counts: Vec<u16>,
}

struct Spelling {
    text: String,
    mark: Arc<str>,
}

impl KnownSecrets {
    pub fn mark_of(&self, secret: &str) -> Option<&str> {
        self.marks.get(secret).map(|mark| &**mark)
    }

    /// Rises whenever there is something new to look for.
    pub fn learned(&self) -> u64 {
        self.learned
    }

    pub fn remember(&mut self, secret: &str, mark: &str, look_for: bool) {
        if secret.len() > MAX_SECRET_BYTES || self.marks.contains_key(secret) {
            return;
        }
        let (secret, mark): (Arc<str>, Arc<str>) = (secret.into(), mark.into());
        if look_for && is_distinctive(&secret) {
            self.learned += 1;
            self.pair_counts.resize(1 << 14, 0);
            for text in spellings(&secret) {
                self.pair_counts[first_pair(text.as_bytes())] += 1;
                self.spellings.entry(head(&text)).or_default().push(Spelling { text, mark: mark.clone() });
            }
        }
        self.bytes += secret.len();
        self.oldest_first.push_back(secret.clone());
        self.marks.insert(secret, mark);
        while self.marks.len() > MAX_SECRETS || self.bytes > MAX_BYTES {
            self.forget_oldest();
        }
    }

    fn forget_oldest(&mut self) {
        let secret = self.oldest_first.pop_front().expect("there are secrets to forget");
        self.marks.remove(&secret);
        self.bytes -= secret.len();
        for text in spellings(&secret).into_iter().filter(|text| text.len() >= HEAD) {
            let Some(candidates) = self.spellings.get_mut(&head(&text)) else { continue };
            if let Some(index) = candidates.iter().position(|spelling| spelling.text == text) {
                candidates.remove(index);
                self.pair_counts[first_pair(text.as_bytes())] -= 1;
            }
            if candidates.is_empty() {
                self.spellings.remove(&head(&text));
            }
        }
    }

    pub fn find(&self, text: &str) -> Vec<Replacement> {
        let mut found = Vec::new();
        if self.spellings.is_empty() {
            return found;
        }
        let mut resume = 0;
        for (at, window) in text.as_bytes().windows(HEAD).enumerate() {
            if self.pair_counts[first_pair(window)] == 0 || at < resume {
                continue;
            }
            let Some(candidates) = self.spellings.get(window) else { continue };
            let whole = candidates.iter().filter(|spelling| occurs_at(text, at, &spelling.text));
            if let Some(spelling) = whole.max_by_key(|spelling| spelling.text.len()) {
                resume = at + spelling.text.len();
                found.push((at..resume, spelling.mark.to_string()));
            } else if let Some(length) = candidates.iter().find_map(|spelling| cut_length(&text[at..], &spelling.text))
            {
                resume = at + length;
                found.push((at..resume, format!("{MARK_START}partial]")));
            }
        }
        found
    }
}

fn head(text: &str) -> Head {
    *text.as_bytes().first_chunk().expect("distinctive secrets are long enough")
}

fn first_pair(bytes: &[u8]) -> usize {
    usize::from(bytes[0] & 0x7f) << 7 | usize::from(bytes[1] & 0x7f)
}

/// Looking for a password like "password" or "123456" would mangle ordinary text, and so reveal it.
fn is_distinctive(secret: &str) -> bool {
    let is_word = secret.chars().all(char::is_alphabetic);
    secret.chars().any(char::is_alphabetic) && secret.len() >= if is_word { 11 } else { HEAD }
}

/// The secret as plain text, in JSON, in a URL, in a form and in markup.
fn spellings(secret: &str) -> Vec<String> {
    let json = serde_json::Value::from(secret).to_string();
    let mut spellings = vec![
        secret.to_owned(),
        json[1..json.len() - 1].to_owned(),
        utf8_percent_encode(secret, URI_COMPONENT).to_string(),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        secret.replace('&', "&amp;").replace('"', "&quot;"),
    ];
    spellings.sort();
    spellings.dedup();
    spellings
}

/// A short secret inside a longer word is chance.
fn occurs_at(text: &str, at: usize, secret: &str) -> bool {
    let Some(after) = text[at..].strip_prefix(secret) else { return false };
    secret.len() >= 12 || starts_word(text, at) && !after.starts_with(|next: char| next.is_ascii_alphanumeric())
}

/// The length of the secret's first part, if `text` starts with that and was then cut.
fn cut_length(text: &str, secret: &str) -> Option<usize> {
    let shared = text.floor_char_boundary(text.bytes().zip(secret.bytes()).take_while(|(a, b)| a == b).count());
    let rest = &text[shared..];
    let was_cut = rest.starts_with('…') || rest.starts_with("...") || shared >= 16 && rest.is_empty();
    (was_cut && shared > 0 && shared < secret.len()).then_some(shared)
}
