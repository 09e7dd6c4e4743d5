//! Files, lines and stacks.

use tabwire_journal::Entry;
use tabwire_protocol::wire::events::Event;
use tabwire_redact::text::{cut, one_line};
use tabwire_sources::{AppStack, Blame, Doubt, Lookup, Place};

const LINE_TEXT_BYTES: usize = 140;
const URL_BYTES: usize = 120;
const FUNCTION_BYTES: usize = 60;

/// Like `src/App.tsx:12`, or the file alone and why.
pub fn short(place: &Place) -> String {
    let file = &place.file;
    if place.is_served_page {
        let line = place.line.map(|line| format!(", line {line} of its HTML")).unwrap_or_default();
        return format!("served page {}{line}", one_line(&cut(file, URL_BYTES)));
    }
    let why = match place.line {
        Ok(line) => return format!("{file}:{line}"),
        Err(Doubt::Unknown) => "line unknown",
        Err(Doubt::Unfetched) => "line unknown: its script or map could not be fetched",
        Err(Doubt::Outdated) => "line unknown: changed since the page loaded it; reload",
        Err(Doubt::Edited) => "line unknown: the file differs there from what ran",
        Err(Doubt::Versions) => "line unknown: it may be code from before a hot update; reload",
        Err(Doubt::Imported) => "or a file that it imports; line unknown",
    };
    format!("{file} ({why})")
}

/// With the line's text after it.
pub fn with_text(place: &Place) -> String {
    match &place.text {
        Some(text) => format!("{} `{}`", short(place), one_line(&cut(text, LINE_TEXT_BYTES))),
        None => short(place),
    }
}

/// What made an entry: like ``src/api.ts:4 `return fetch(url);` < src/Basket.tsx:31``, with `innermost` wording the
/// first place. For a request that no line of the app made, the element that it was made for.
pub async fn made_by(lookup: &mut Lookup, entry: &Entry, innermost: fn(&Place) -> String) -> Option<String> {
    match (lookup.blame(entry).await, &entry.event) {
        (Some(Blame { place, caller: Some(caller) }), _) => Some(format!("{} < {}", innermost(&place), short(&caller))),
        (Some(Blame { place, .. }), _) => Some(innermost(&place)),
        (None, Event::Http(request)) => request.trigger.as_deref().map(|element| one_line(element).into()),
        (None, _) => None,
    }
}

/// One frame a line, the first with its text.
pub fn stack(AppStack { frames, folded }: &AppStack) -> String {
    let mut lines = Vec::new();
    for (function, place) in frames {
        let place = if lines.is_empty() { with_text(place) } else { short(place) };
        let gap = if function.is_empty() { "" } else { " " };
        lines.push(format!("at {}{gap}{place}", one_line(&cut(function, FUNCTION_BYTES))));
    }
    if *folded > 0 {
        lines.push(format!("({folded} more, mostly in libraries)"));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stack_quotes_only_its_first_line_and_says_why_one_is_missing() {
        let place = |line| Place { file: "src/a.ts".into(), line, text: Some("run()".into()), is_served_page: false };
        let frames = vec![("save".into(), place(Ok(3))), (String::new(), place(Err(Doubt::Unknown)))];
        assert_eq!(
            stack(&AppStack { frames, folded: 2 }),
            "at save src/a.ts:3 `run()`\nat src/a.ts (line unknown)\n(2 more, mostly in libraries)"
        );
    }
}
