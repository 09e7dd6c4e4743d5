//! Searches text for a set of secrets, in each of their spellings.

use std::{collections::HashMap, sync::Arc};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{finding::Replacement, marks, prose, syntax::starts_word, values::card_digits};

/// Spellings are indexed by this many leading bytes. An automaton would need rebuilding for each new token.
pub(super) const HEAD: usize = 6;
/// What `encodeURIComponent` escapes.
const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

#[derive(Default)]
pub(super) struct SecretIndex {
    spellings: HashMap<[u8; HEAD], Vec<Spelling>>,
    /// How many spellings have each hash of their first three bytes: most positions of a text stop here.
    start_counts: Vec<u32>,
}

struct Spelling {
    text: String,
    mark: Arc<str>,
}

impl SecretIndex {
    pub fn add(&mut self, secret: &str, mark: &Arc<str>) {
        self.start_counts.resize(1 << 14, 0);
        for text in spellings(secret) {
            let Some(head) = text.as_bytes().first_chunk() else { continue };
            self.start_counts[start_hash(head)] += 1;
            self.spellings.entry(*head).or_default().push(Spelling { text, mark: mark.clone() });
        }
    }

    pub fn remove(&mut self, secret: &str) {
        for text in spellings(secret) {
            let Some(head) = text.as_bytes().first_chunk() else { continue };
            let Some(candidates) = self.spellings.get_mut(head) else { continue };
            if let Some(index) = candidates.iter().position(|spelling| spelling.text == text) {
                candidates.remove(index);
                self.start_counts[start_hash(head)] -= 1;
            }
            if candidates.is_empty() {
                self.spellings.remove(head);
            }
        }
    }

    pub fn find(&self, text: &str) -> Vec<Replacement> {
        let mut found = Vec::new();
        if self.spellings.is_empty() {
            return found;
        }
        let (bytes, start_counts, mut at) = (text.as_bytes(), &self.start_counts[..], 0);
        while at + HEAD <= bytes.len() {
            if start_counts[hash(bytes[at], bytes[at + 1], bytes[at + 2])] > 0
                && let Some((length, mark)) = self.longest_at(text, at)
            {
                found.push((at..at + length, mark.to_owned()));
                at += length;
            } else {
                at += 1;
            }
        }
        found
    }

    fn longest_at(&self, text: &str, at: usize) -> Option<(usize, &str)> {
        let candidates = self.spellings.get(&text.as_bytes()[at..at + HEAD])?;
        let whole = candidates.iter().filter(|spelling| occurs_at(text, at, &spelling.text));
        if let Some(spelling) = whole.max_by_key(|spelling| spelling.text.len()) {
            return Some((spelling.text.len(), &spelling.mark));
        }
        let length = candidates.iter().find_map(|spelling| cut_length(&text[at..], &spelling.text))?;
        Some((length, marks::PARTIAL))
    }
}

fn start_hash(head: &[u8; HEAD]) -> usize {
    hash(head[0], head[1], head[2])
}

fn hash(first: u8, second: u8, third: u8) -> usize {
    ((first as usize) << 8 ^ (second as usize) << 4 ^ (third as usize * 37)) & 0x3fff
}

/// The secret as plain text, in JSON, in JSON within JSON, in a URL, in a form and in markup.
pub(super) fn spellings(secret: &str) -> Vec<String> {
    if let Some(digits) = card_digits(secret) {
        let groups = Vec::from_iter((0..digits.len()).step_by(4).map(|at| &digits[at..digits.len().min(at + 4)]));
        let grouped = ["", " ", "-", "+", "%20"].map(|between| groups.join(between));
        return grouped
            .iter()
            .cloned()
            .chain((!grouped.iter().any(|it| it == secret)).then(|| secret.into()))
            .collect();
    }
    if secret.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte)) {
        return vec![secret.to_owned()];
    }
    let in_json = |text: &str| {
        let json = serde_json::Value::from(text).to_string();
        json[1..json.len() - 1].to_owned()
    };
    let mut spellings = vec![
        secret.to_owned(),
        in_json(secret),
        in_json(&in_json(secret)),
        in_json(secret).replace('/', "\\/"),
        utf8_percent_encode(secret, URI_COMPONENT).to_string(),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        secret.replace('&', "&amp;").replace('"', "&quot;"),
        secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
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
    // "Password…" is a placeholder, also to someone whose password is "Password1".
    let is_word = shared < 11 && prose::is_prose(&text[..shared]);
    (was_cut && !is_word && shared < secret.len()).then_some(shared)
}
