//! Finds what was typed into a secret field, when it is as plain as `4821`, `letmein` or a first letter.

use std::ops::Range;

use super::{
    names::{is_among, words_of},
    syntax::starts_word,
};

/// A number under one of these names equals a PIN by chance.
const QUANTITIES: &str = "id ids count total amount price quantity qty size length width height year port line order \
    status page offset limit duration ms";
/// Masking each of these would garble the app's data, and show what the password is.
const COMMON_WORDS: &str = "password admin test user demo root guest secret";

/// Whether a finished value is worth looking for.
pub(super) fn is_searchable(value: &str) -> bool {
    value.chars().count() >= 3 && !is_among(COMMON_WORDS, value)
}

/// Where `value` occurs as a word of its own, and is no name.
pub(super) fn as_word<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let spans = text.match_indices(value).map(|(start, found)| start..start + found.len());
    spans.filter(|span| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let is_whole = starts_word(text, span.start) && !after.starts_with(char::is_alphanumeric);
        let is_name = after.trim_start_matches('\\').starts_with("\":") || after.starts_with('=');
        !span.is_empty()
            && is_whole
            && !is_name
            && !is_in_compound(before, after)
            && !is_quantity(before, &text[span.clone()])
    })
}

/// Where a finished `value` occurs. A word must end a value, since in a sentence it is most likely chance.
pub(super) fn as_value<'a>(text: &'a str, value: &'a str, is_sent: bool) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    as_word(text, value).filter(move |span| {
        let ends_value = text[span.end..].chars().next().is_none_or(|next| "\"'\\&;,)]}<\r\n".contains(next));
        if value.len() < 4 { is_sent && ends_value } else { is_number || ends_value }
    })
}

/// Part of a date, a decimal, a host and port, a file's name or an address.
fn is_in_compound(before: &str, after: &str) -> bool {
    let joins = |outer: u8, sign: u8| outer.is_ascii_alphanumeric() && b".-_@".contains(&sign);
    matches!(before.as_bytes(), [.., outer, sign] if joins(*outer, *sign))
        || matches!(after.as_bytes(), [sign, outer, ..] if joins(*outer, *sign))
        || before.strip_suffix(':').is_some_and(|start| {
            let word = start.rsplit([' ', '"', '\n']).next().unwrap_or_default();
            word.contains(['/', '.']) || word == "localhost"
        })
}

fn is_quantity(before: &str, value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_digit())
        && is_quantity_name(before.trim_end_matches(['"', '\\', ':', '=', ' ', '#']))
}

pub(super) fn is_quantity_name(name: &str) -> bool {
    name.ends_with(|last: char| last.is_ascii_alphabetic())
        && words_of(name).rsplit(' ').next().is_some_and(|word| is_among(QUANTITIES, word))
}
