//! Runs the finders over a text, and puts marks in place of what they find.

use std::{borrow::Cow, cell::LazyCell, ops::Range};

use super::{
    entered,
    finding::{Finding, Replacement},
    headers::find_in_value,
    index,
    json_text::JsonText,
    marker::Marker,
    marks,
    names::{self, Name},
    pairs, shapes,
    values::{PASSWORD, Place, Verdict},
};

/// How far past a size cap the search goes on, so that a secret lying across the cap is seen whole.
const LOOKAHEAD: usize = 2048;
const MAX_PASSES: usize = 4;

/// Redacts text of a known origin.
#[derive(Clone, Copy)]
pub struct Scanner<'r> {
    pub(super) marker: &'r Marker,
    pub(super) place: Place,
    /// `None` for a page's own text and for replies, where a value as plain as `1234` is not looked for.
    pub(super) being_typed: Option<&'r [String]>,
}

impl Scanner<'_> {
    /// For a request's body, where the value of `password` is one even if it reads like a label.
    pub fn sent(self) -> Self {
        Self { place: Place::Sent, ..self }
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.named_prefix(None, text, text.len())
    }

    /// Redacts the first `limit` bytes of a header's or field's value, and leaves out the rest. `name` may be empty.
    pub fn field<'a>(&self, name: &str, value: &'a str, limit: usize) -> Cow<'a, str> {
        self.named_prefix(names::classify(name).map(|name| (name, Place::Setting)), value, limit)
    }

    /// A mark changes how the text around it reads, so another pass may find another secret.
    pub(super) fn named_prefix<'a>(&self, name: Option<(Name, Place)>, text: &'a str, limit: usize) -> Cow<'a, str> {
        let mut redacted = self.one_pass(name, text, limit);
        for _ in 1..MAX_PASSES {
            let Cow::Owned(marked) = &redacted else { break };
            let Cow::Owned(again) = self.one_pass(name, marked, marked.len()) else { break };
            redacted = again.into();
        }
        redacted
    }

    fn one_pass<'a>(&self, name: Option<(Name, Place)>, text: &'a str, limit: usize) -> Cow<'a, str> {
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

    fn replacements(&self, text: &str, name: Option<(Name, Place)>) -> Vec<Replacement> {
        if !self.marker.is_enabled() {
            return Vec::new();
        }
        let mut findings = Vec::new();
        if let Some(name) = name {
            find_in_value(text, 0..text.len(), name, &mut findings);
        }
        if text.len() >= index::HEAD {
            pairs::find(text, self.place, &mut findings);
            shapes::find(text, &mut findings);
        }
        let marks = LazyCell::new(|| marks::find(text));
        let is_unmarked = |span: &Range<usize>| {
            marks.get(marks.partition_point(|mark| mark.end <= span.start)).is_none_or(|mark| mark.start >= span.end)
        };
        let json = LazyCell::new(|| JsonText::read(text));
        let fit = |span: Range<usize>| json.as_ref().map_or(Some(span.clone()), |json| json.fit(&span));
        let mut replacements = Vec::new();
        for Finding { span, verdict, secret, quote } in findings {
            // A number becomes a string of its own.
            let span = if quote == "\"" { Some(span) } else { fit(span) };
            if let Some(span) = span.filter(is_unmarked) {
                replacements.push((span, format!("{quote}{}{quote}", self.marker.mark_found(verdict, &secret))));
            }
        }
        for (span, mark) in self.remembered(text).into_iter().filter(|(span, _)| is_unmarked(span)) {
            if is_whole_number(text, &span) && json.as_ref().is_some_and(|json| !json.is_in_string(span.start)) {
                replacements.push((span, format!("\"{mark}\"")));
            } else {
                replacements.extend(fit(span).map(|span| (span, mark)));
            }
        }
        replacements
    }

    /// Where secrets occur that are known from elsewhere.
    pub(super) fn remembered(&self, text: &str) -> Vec<Replacement> {
        let memory = self.marker.memory.read();
        let mut found = memory.index.find(text);
        let Some(being_typed) = self.being_typed else { return found };
        for (value, mark) in &memory.plain {
            found
                .extend(entered::as_value(text, value, self.place == Place::Sent).map(|span| (span, mark.to_string())));
        }
        drop(memory);
        for value in being_typed {
            for spelling in index::spellings(value) {
                for span in entered::as_word(text, &spelling) {
                    found.push((span, self.marker.mark_found(Verdict { kind: PASSWORD, is_sure: false }, value)));
                }
            }
        }
        found
    }
}

/// Whether the span is all of a number in JSON.
fn is_whole_number(text: &str, span: &Range<usize>) -> bool {
    text[span.clone()].bytes().all(|byte| byte.is_ascii_digit())
        && text[..span.start].trim_end().ends_with([':', ',', '['])
        && text[span.end..].trim_start().starts_with([',', ']', '}'])
}
