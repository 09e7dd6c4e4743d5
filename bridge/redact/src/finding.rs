//! What the finders return.

use std::{borrow::Cow, ops::Range};

use super::values::Verdict;

/// A secret, and the bytes that spell it in some text.
pub(super) struct Finding<'a> {
    pub span: Range<usize>,
    pub verdict: Verdict,
    /// Free of the text's escapes, so that it is the same wherever it occurs.
    pub secret: Cow<'a, str>,
    /// Put around the mark, where it replaces a JSON number.
    pub quote: &'a str,
}

impl<'a> Finding<'a> {
    pub fn verbatim(text: &'a str, span: Range<usize>, verdict: Verdict) -> Self {
        Self { secret: text[span.clone()].into(), span, verdict, quote: "" }
    }
}

/// Bytes of a text, and the mark to put in their place.
pub(super) type Replacement = (Range<usize>, String);
