//! Keeps the work linear in text such as `key=key=key=…`, where each name's value runs over all the later ones.

use std::cell::Cell;

/// So many times may a text be read over.
const READINGS: usize = 32;
/// How far a value is still followed after that.
const SHORT_REACH: usize = 256;

pub(super) struct Allowance(Cell<usize>);

impl Allowance {
    pub fn new(text: &str) -> Self {
        Self(Cell::new(text.len().saturating_mul(READINGS)))
    }

    pub fn spend(&self, bytes: usize) {
        self.0.set(self.0.get().saturating_sub(bytes));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    /// As much of `rest` as may be read.
    pub fn reach<'a>(&self, rest: &'a str) -> &'a str {
        if self.is_spent() { &rest[..rest.floor_char_boundary(SHORT_REACH)] } else { rest }
    }
}
