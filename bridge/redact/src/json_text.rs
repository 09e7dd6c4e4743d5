//! Where marks may go in text that is JSON, so that it stays well-formed.
//!
//! The finders know no JSON. In `["<input type=password value=","a"]` they take the comma for a quoted value.

use std::ops::Range;

use serde::de::IgnoredAny;

#[derive(Default)]
pub(super) struct JsonText {
    /// Without their quotes.
    strings: Vec<Range<usize>>,
    escapes: Vec<Range<usize>>,
}

impl JsonText {
    /// `None` unless `text` is one whole object or list.
    pub fn read(text: &str) -> Option<Self> {
        if !text.starts_with(['{', '[']) || serde_json::from_str::<IgnoredAny>(text).is_err() {
            return None;
        }
        let (mut json, mut opened) = (Self::default(), None);
        for (at, sign) in text.match_indices(['"', '\\']) {
            if json.escapes.last().is_some_and(|escape| escape.contains(&at)) {
                continue;
            }
            if sign == "\\" {
                json.escapes.push(at..at + if text[at + 1..].starts_with('u') { 6 } else { 2 });
            } else if let Some(start) = opened.take() {
                json.strings.push(start..at);
            } else {
                opened = Some(at + 1);
            }
        }
        Some(json)
    }

    pub fn is_in_string(&self, at: usize) -> bool {
        let string = self.strings.get(self.strings.partition_point(|string| string.end <= at));
        string.is_some_and(|string| string.start <= at)
    }

    /// The part of `span` that is inside the first string that it meets, with no escape cut in two.
    pub fn fit(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let string = self.strings.get(self.strings.partition_point(|string| string.end <= span.start))?;
        let (start, end) = (span.start.max(string.start), span.end.min(string.end));
        let escape_around = |at: usize| {
            self.escapes.get(self.escapes.partition_point(|escape| escape.end <= at)).filter(|escape| escape.start < at)
        };
        (start < end)
            .then(|| escape_around(start).map_or(start, |it| it.start)..escape_around(end).map_or(end, |it| it.end))
    }
}
