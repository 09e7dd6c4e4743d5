//! The redactor of one project.

use std::{
    borrow::Cow,
    sync::atomic::{AtomicBool, Ordering},
};

use parking_lot::Mutex;
use serde_json::Value;

use super::{
    finding::Finding,
    marker::Marker,
    memory::NewSecrets,
    names::{self, Name},
    pairs,
    randomness::is_generated,
    scanner::Scanner,
    values::{Place, Verdict, judge},
};

pub struct Redactor {
    pub(super) marker: Marker,
    /// Redaction was off, so stored text may hold any secret.
    was_off: AtomicBool,
    /// Held during a rewrite, so that a second caller waits until stored text is clean.
    rewriting: Mutex<()>,
}

impl Redactor {
    /// Fingerprints are keyed, so that a mark is no help in guessing its secret.
    pub fn new(key: [u8; 16]) -> Self {
        Self { marker: Marker::new(key), was_off: false.into(), rewriting: Mutex::default() }
    }

    pub fn set_enabled(&self, enabled: bool) {
        if !self.marker.enabled.swap(enabled, Ordering::Relaxed) && enabled {
            self.was_off.store(true, Ordering::Relaxed);
        }
    }

    /// For what an app logged, sent or returned. There, the values of secret fields are found however plain they are.
    /// `being_typed` are the unfinished values that such fields held at the time.
    pub fn recording<'r>(&'r self, being_typed: &'r [String]) -> Scanner<'r> {
        Scanner { being_typed: Some(being_typed), ..self.scanner() }
    }

    fn scanner(&self) -> Scanner<'_> {
        Scanner { marker: &self.marker, place: Place::Data, being_typed: None }
    }

    /// Redacts free text, URLs, markup and JSON, which stays well-formed.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.scanner().text(text)
    }

    /// Redacts the first `limit` bytes of `text`, and leaves out the rest.
    pub fn prefix<'a>(&self, text: &'a str, limit: usize) -> Cow<'a, str> {
        self.scanner().named_prefix(None, text, limit)
    }

    /// Like [`Self::prefix`], for the value of a header or a field.
    pub fn field<'a>(&self, name: &str, value: &'a str, limit: usize) -> Cow<'a, str> {
        self.scanner().field(name, value, limit)
    }

    pub fn value(&self, value: &mut Value) {
        self.scanner().value(value);
    }

    /// See [`Scanner::values`].
    pub fn values(&self, values: &mut [Value]) {
        self.scanner().values(values);
    }

    /// The mark for the value of a secret field, which is remembered.
    pub fn mark(&self, kind: &str, secret: &str) -> String {
        self.marker.mark_entered(kind, secret)
    }

    /// Remembers the credentials in a cookie or a stored value, which code can read without its name.
    pub fn learn_stored(&self, name: &str, value: &str) {
        let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        let secret = decoded.trim_matches('"');
        let verdict = match names::classify_stored(name) {
            _ if secret.starts_with(['{', '[']) || secret.len() < 6 => None,
            Some(Name::AmbiguousInUrl | Name::SessionId) => {
                judge(Name::PossibleCredential("token"), secret, Place::Data)
            }
            name => name.and_then(|name| judge(name, secret, Place::Data)),
        };
        match verdict {
            Some(verdict) if verdict.is_sure => drop(self.marker.mark_found(verdict, secret)),
            Some(verdict) => drop(self.marker.mark_entered(verdict.kind, secret)),
            None => {}
        }
        let mut findings = Vec::new();
        pairs::find(&decoded, Place::Data, &mut findings);
        for Finding { verdict, secret, .. } in findings {
            self.marker.mark_found(Verdict { is_sure: verdict.is_sure || is_generated(&secret), ..verdict }, &secret);
        }
    }

    /// Runs `redact` once more if it found a new secret, which may also occur in a part that it had passed.
    pub fn thoroughly(&self, redact: impl FnMut()) {
        self.marker.thoroughly(redact);
    }

    /// Whether [`Self::rewrite_stored`] has work to do, or is at it.
    pub(super) fn needs_rewrite(&self) -> bool {
        self.marker.memory.read().has_new() || self.was_off.load(Ordering::Relaxed) || self.rewriting.is_locked()
    }

    /// Has `rewrite` redact again whatever is stored and holds a new secret. Only then are old secrets forgotten.
    pub fn rewrite_stored(&self, mut rewrite: impl FnMut(&NewSecrets)) {
        let _rewriting = self.rewriting.lock();
        if self.marker.is_enabled() && self.was_off.swap(false, Ordering::Relaxed) {
            rewrite(&NewSecrets::everything());
        }
        let new = self.marker.memory.write().take_new();
        if let Some(new) = new {
            rewrite(&new);
            self.marker.memory.write().forget_excess();
        }
    }
}
