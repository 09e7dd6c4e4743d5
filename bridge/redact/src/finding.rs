//! What a search for secrets returns.

use std::{borrow::Cow, ops::Range};

pub const MARK_START: &str = "[redacted:";

/// A secret, and the bytes that spell it in some text.
pub struct Finding<'a> {
    pub span: Range<usize>,
    pub kind: &'static str,
    /// Free of the text's escapes, so that it is the same wherever it occurs.
    pub secret: Cow<'a, str>,
    /// Put around the mark, where it replaces a JSON number.
    pub quote: &'a str,
}

impl<'a> Finding<'a> {
    pub fn verbatim(text: &'a str, span: Range<usize>, kind: &'static str) -> Self {
        Self { secret: text[span.clone()].into(), span, kind, quote: "" }
    }
}

pub type Replacement = (Range<usize>, String);
