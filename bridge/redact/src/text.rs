//! Puts a page's or a user's text into plain lines so that it stays data.

use std::{borrow::Cow, fmt::Write};

use crate::redactor::Redactor;

/// At most `max` bytes of `text`, ending in `…` where it was cut.
pub fn cut(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(max.saturating_sub('…'.len_utf8()))]).into()
}

/// Escapes whatever could start another line, or command a terminal.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut line = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\n' => line.push_str("\\n"),
            '\r' => line.push_str("\\r"),
            '\t' => line.push_str("\\t"),
            _ if is_unsafe(c) => drop(write!(line, "\\u{:04x}", u32::from(c))),
            _ => line.push(c),
        }
    }
    line.into()
}

/// `text`, cut to `max` bytes, as a JSON string. Redact it first: half of a secret is not recognised.
pub fn quote(text: &str, max: usize) -> String {
    one_line(&serde_json::Value::from(cut(text, max)).to_string()).into_owned()
}

/// For text that has not passed the redactor yet.
impl Redactor {
    pub fn cut(&self, text: &str, max: usize) -> String {
        cut(&self.text(text), max).into_owned()
    }

    pub fn quote(&self, text: &str, max: usize) -> String {
        quote(&self.text(text), max)
    }
}

/// What follows `origin` in a URL that is at it.
pub fn path_at<'a>(url: &'a str, origin: &str) -> Option<&'a str> {
    url.strip_prefix(origin).filter(|path| path.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_forge_a_line() {
        assert_eq!(quote("a\"\nno errors\u{2028}\u{1b}[2J\u{9b}", 99), r#""a\"\nno errors\u2028\u001b[2J\u009b""#);
    }

    #[test]
    fn a_cut_never_splits_a_character() {
        assert_eq!(cut("ab😀😀", 8), "ab…");
        assert_eq!(cut("ab😀😀", 10), "ab😀😀");
    }
}
