//! Keeps the work linear in text such as `key=key=key=…`, where each name's value runs over all the later ones.

use std::cell::Cell;

/// How many times a text may be scanned in all.
const MAX_SCANS: usize = 32;
/// How much of a value is read once the budget is spent.
const SHORT_VALUE_BYTES: usize = 256;

pub(super) struct ScanBudget(Cell<usize>);

impl ScanBudget {
    pub fn new(text: &str) -> Self {
        Self(Cell::new(text.len().saturating_mul(MAX_SCANS)))
    }

    pub fn spend(&self, bytes: usize) {
        self.0.set(self.0.get().saturating_sub(bytes));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    /// As much of `rest` as may be read.
    pub fn limit<'a>(&self, rest: &'a str) -> &'a str {
        if self.is_spent() { &rest[..rest.floor_char_boundary(SHORT_VALUE_BYTES)] } else { rest }
    }
}
