//! The secrets that one project has seen lately.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use super::{
    index::{SecretIndex, spellings},
    values::is_distinctive,
};

const MAX_FOUND: usize = 1024;
const MAX_FOUND_BYTES: usize = 256 << 10;
const MAX_ENTERED: usize = 64;
const MAX_SECRET_BYTES: usize = 8 << 10;

/// A secret and its mark.
pub(super) type Marked = (Arc<str>, Arc<str>);

#[derive(Default)]
pub(super) struct Memory {
    /// Of all that is in `found` and `entered`.
    marks: HashMap<Arc<str>, Arc<str>>,
    /// Found by name or shape, oldest first.
    found: VecDeque<Arc<str>>,
    /// Typed into secret fields, oldest first. They are apart, so that a flood of tokens does not displace them.
    entered: VecDeque<Arc<str>>,
    /// Masked in one place only. They are kept so that they get the same kind under another name.
    unsure: HashMap<Box<str>, Arc<str>>,
    pub index: SecretIndex,
    /// The entered values that are too plain for the index, in each spelling.
    pub plain: Vec<Marked>,
    /// What stored text may still hold in clear.
    new: Vec<Marked>,
    /// Rises with each new secret.
    pub learned: u64,
}

/// The secrets that were learned since stored text was last rewritten.
#[derive(Default)]
pub struct NewSecrets {
    index: SecretIndex,
    plain: Vec<String>,
    is_everything: bool,
}

impl NewSecrets {
    pub(super) fn everything() -> Self {
        Self { is_everything: true, ..Self::default() }
    }

    /// Whether `text` has to be redacted again.
    pub fn occur_in(&self, text: &str) -> bool {
        self.is_everything || self.plain.iter().any(|it| text.contains(it)) || !self.index.find(text).is_empty()
    }
}

impl Memory {
    pub fn mark_of(&self, secret: &str) -> Option<&Arc<str>> {
        self.marks.get(secret).or_else(|| self.unsure.get(secret))
    }

    fn is_remembered(&self, secret: &str) -> bool {
        self.marks.contains_key(secret)
    }

    pub fn keep_mark(&mut self, secret: &str, mark: &Arc<str>) {
        if self.unsure.len() >= MAX_FOUND {
            self.unsure.clear();
        }
        if secret.len() <= MAX_FOUND_BYTES / MAX_FOUND {
            self.unsure.insert(secret.into(), mark.clone());
        }
    }

    pub fn remember_found(&mut self, secret: &str, mark: &Arc<str>) {
        if let Some(secret) = self.add(secret, mark) {
            self.found.push_back(secret);
        }
    }

    pub fn remember_entered(&mut self, secret: &str, mark: &Arc<str>) {
        // An earlier value that this one continues was unfinished. If it is plain, it would mask ordinary words.
        let is_unfinished =
            |it: &mut Arc<str>| secret.len() > it.len() && secret.starts_with(&**it) && !is_distinctive(it);
        let unfinished = self.entered.iter_mut().position(is_unfinished);
        if let Some(earlier) = unfinished.and_then(|at| self.entered.remove(at)) {
            self.remove(&earlier);
        }
        if let Some(secret) = self.add(secret, mark) {
            self.entered.push_back(secret);
        }
    }

    fn add(&mut self, secret: &str, mark: &Arc<str>) -> Option<Arc<str>> {
        if secret.len() > MAX_SECRET_BYTES || self.is_remembered(secret) {
            return None;
        }
        if is_distinctive(secret) {
            self.index.add(secret, mark);
        } else {
            self.plain.extend(spellings(secret).into_iter().map(|text| (text.into(), mark.clone())));
        }
        let secret: Arc<str> = secret.into();
        self.marks.insert(secret.clone(), mark.clone());
        self.new.push((secret.clone(), mark.clone()));
        self.learned += 1;
        Some(secret)
    }

    fn remove(&mut self, secret: &str) {
        if let Some(mark) = self.marks.remove(secret) {
            self.index.remove(secret);
            self.plain.retain(|(_, other)| *other != mark);
        }
    }

    pub fn has_new(&self) -> bool {
        !self.new.is_empty()
    }

    pub fn take_new(&mut self) -> Option<NewSecrets> {
        if self.new.is_empty() {
            return None;
        }
        let mut new = NewSecrets::default();
        for (secret, mark) in self.new.drain(..) {
            if is_distinctive(&secret) {
                new.index.add(&secret, &mark);
            } else {
                new.plain.extend(spellings(&secret));
            }
        }
        Some(new)
    }

    /// Forgets the oldest secrets beyond the limits, but none that stored text may still hold.
    pub fn forget_excess(&mut self) {
        let mut bytes: usize = self.found.iter().map(|secret| secret.len()).sum();
        while (self.found.len() > MAX_FOUND || bytes > MAX_FOUND_BYTES)
            && self.found.len() > self.new.len()
            && let Some(oldest) = self.found.pop_front()
        {
            bytes -= oldest.len();
            self.remove(&oldest);
        }
        while self.entered.len() > MAX_ENTERED.max(self.new.len())
            && let Some(oldest) = self.entered.pop_front()
        {
            self.remove(&oldest);
        }
    }
}
