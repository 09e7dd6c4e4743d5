//! Replaces credentials with short, stable marks such as `[redacted:token:32ch:9f2c1a]`.

mod finding;
#[cfg(test)]
mod fuzz;
mod json_text;
mod known;
mod names;
mod pairs;
mod scan_budget;
mod shapes;
mod structured;
#[cfg(test)]
mod tests;
pub mod text;

use std::{
    borrow::Cow,
    cell::LazyCell,
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use parking_lot::RwLock;
use siphasher::sip::SipHasher13;

use finding::{Finding, MARK_START, Replacement};
use json_text::JsonText;
use known::KnownSecrets;
use names::Name;

/// The kind in the mark of a secret field's value.
pub const FIELD_KIND: &str = names::PASSWORD;
/// How far past a size cap the search goes on, so that a secret lying across the cap is seen whole.
const LOOKAHEAD: usize = 2048;
const MAX_PASSES: usize = 4;

pub struct Redactor {
    fingerprints: SipHasher13,
    enabled: AtomicBool,
    known: RwLock<KnownSecrets>,
}

impl Redactor {
    /// Fingerprints are keyed, so that a mark is no help in guessing its secret.
    pub fn new(key: [u8; 16]) -> Self {
        Self { fingerprints: SipHasher13::new_with_key(&key), enabled: true.into(), known: RwLock::default() }
    }

    pub fn set_enabled(&self, enabled: bool) {
        self.enabled.store(enabled, Ordering::Relaxed);
    }

    fn is_enabled(&self) -> bool {
        self.enabled.load(Ordering::Relaxed)
    }

    /// Redacts free text, URLs, markup and JSON, which stays well-formed.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.prefix(text, text.len())
    }

    /// Redacts the first `limit` bytes of `text`, and leaves out the rest.
    pub fn prefix<'a>(&self, text: &'a str, limit: usize) -> Cow<'a, str> {
        self.named_prefix(None, text, limit)
    }

    /// Like [`Self::prefix`], for the value of a header or a field.
    pub fn field<'a>(&self, name: &str, value: &'a str, limit: usize) -> Cow<'a, str> {
        self.named_prefix(names::classify(name), value, limit)
    }

    /// A mark changes how the text around it reads, so another pass may find another secret.
    fn named_prefix<'a>(&self, name: Option<Name>, text: &'a str, limit: usize) -> Cow<'a, str> {
        let mut redacted = self.one_pass(name, text, limit);
        for _ in 1..MAX_PASSES {
            let Cow::Owned(marked) = &redacted else { break };
            let Cow::Owned(again) = self.one_pass(name, marked, marked.len()) else { break };
            redacted = again.into();
        }
        redacted
    }

    fn one_pass<'a>(&self, name: Option<Name>, text: &'a str, limit: usize) -> Cow<'a, str> {
        let end = text.floor_char_boundary(limit);
        let mut replacements = self.replacements(&text[..text.floor_char_boundary(end + LOOKAHEAD)], name);
        replacements.retain(|(span, _)| span.start < end);
        if replacements.is_empty() {
            return text[..end].into();
        }
        replacements.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
        let mut redacted = String::with_capacity(end);
        let mut at = 0;
        for (span, mark) in replacements {
            if span.start >= at {
                redacted.push_str(&text[at..span.start]);
                redacted.push_str(&mark);
            }
            at = at.max(span.end);
        }
        redacted.push_str(&text[at.min(end)..end]);
        redacted.into()
    }

    /// The mark for a value that is known to be secret. From now on it is redacted wherever it occurs.
    pub fn mark(&self, kind: &str, secret: &str) -> String {
        if !self.is_enabled() || secret.is_empty() || shapes::is_mark(secret) {
            return secret.to_owned();
        }
        if let Some(mark) = self.known.read().mark_of(secret) {
            return mark.to_owned();
        }
        let kind = shapes::kind_of(secret).unwrap_or(kind);
        let length = secret.chars().count();
        let fingerprint = self.fingerprints.hash(secret.as_bytes()) & 0xff_ffff;
        let expiry = shapes::jwt_expiry(secret).map(|time| format!(":exp-{time}")).unwrap_or_default();
        let mark = format!("{MARK_START}{kind}:{length}ch:{fingerprint:06x}{expiry}]");
        // A cookie with an ordinary name often holds an id that the app shows elsewhere.
        self.known.write().remember(secret, &mark, kind != names::COOKIE);
        mark
    }

    /// Runs `redact` once more if it found a new secret, which may also occur in a part that it had passed.
    pub fn thoroughly(&self, mut redact: impl FnMut()) {
        let learned = self.known.read().learned();
        redact();
        if self.known.read().learned() != learned {
            redact();
        }
    }

    fn replacements(&self, text: &str, name: Option<Name>) -> Vec<Replacement> {
        if !self.is_enabled() || name.is_none() && text.len() < known::HEAD {
            return Vec::new();
        }
        let marks = shapes::marks(text);
        let is_unmarked = |span: &Range<usize>| {
            marks.get(marks.partition_point(|mark| mark.end <= span.start)).is_none_or(|mark| mark.start >= span.end)
        };
        let mut findings = Vec::new();
        if let Some(name) = name {
            pairs::find_in_value(text, 0..text.len(), name, &mut findings);
        }
        pairs::find(text, &mut findings);
        shapes::find(text, &mut findings);
        let json = LazyCell::new(|| JsonText::read(text));
        let fit = |span: Range<usize>| json.as_ref().map_or(Some(span.clone()), |json| json.fit(&span));
        let replacement = |Finding { span, kind, secret, quote }| {
            // A number becomes a string of its own.
            let span = if quote == "\"" { span } else { fit(span)? };
            is_unmarked(&span).then(|| (span, format!("{quote}{}{quote}", self.mark(kind, &secret))))
        };
        let mut replacements: Vec<Replacement> = findings.into_iter().filter_map(replacement).collect();
        let known = self.known.read().find(text).into_iter();
        replacements.extend(known.filter_map(|(span, mark)| Some((fit(span).filter(is_unmarked)?, mark))));
        replacements
    }
}
