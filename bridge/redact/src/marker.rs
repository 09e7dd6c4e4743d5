//! Gives each secret its mark, and remembers those that are sure.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use parking_lot::RwLock;
use siphasher::sip::SipHasher13;

use super::{
    entered, marks,
    memory::Memory,
    values::{Verdict, is_distinctive},
};

pub(super) struct Marker {
    fingerprints: SipHasher13,
    pub enabled: AtomicBool,
    pub memory: RwLock<Memory>,
    pub on_learned: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Marker {
    pub fn new(key: [u8; 16]) -> Self {
        Self {
            fingerprints: SipHasher13::new_with_key(&key),
            enabled: true.into(),
            memory: RwLock::default(),
            on_learned: None,
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled.load(Ordering::Relaxed)
    }

    pub fn mark_found(&self, Verdict { kind, is_sure }: Verdict, secret: &str) -> String {
        self.mark(kind, secret, (is_sure && is_distinctive(secret)).then_some(Memory::remember_found))
    }

    pub fn mark_entered(&self, kind: &str, secret: &str) -> String {
        self.mark(kind, secret, entered::is_searchable(secret).then_some(Memory::remember_entered))
    }

    fn mark(&self, kind: &str, secret: &str, remember: Option<fn(&mut Memory, &str, &Arc<str>)>) -> String {
        if !self.is_enabled() || secret.is_empty() || marks::is_mark(secret) {
            return secret.to_owned();
        }
        let earlier = self.memory.read().mark_of(secret).cloned();
        let mark = earlier.unwrap_or_else(|| marks::write(&self.fingerprints, kind, secret).into());
        let mut memory = self.memory.write();
        let learned = memory.learned;
        remember.unwrap_or(Memory::keep_mark)(&mut memory, secret, &mark);
        if memory.learned != learned
            && let Some(on_learned) = &self.on_learned
        {
            on_learned();
        }
        mark.to_string()
    }

    /// Runs `redact` once more if it found a new secret, which may also occur in a part that it had passed.
    pub fn thoroughly(&self, mut redact: impl FnMut()) {
        let learned = self.memory.read().learned;
        redact();
        if self.memory.read().learned != learned {
            redact();
        }
    }
}
