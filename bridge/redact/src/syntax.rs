//! Where words and quoted strings start and end, in text of any format.

/// `\n` and `%20` end a word.
pub(super) fn starts_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [] | [.., b'\\', _] | [.., b'%', _, _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// Whether only indentation, a list's dash or a log's prefix such as `[api] ` comes before, on this line.
pub(super) fn starts_line(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t', '-']);
    before.is_empty() || before.ends_with(['\n', ']', '|']) || before.ends_with("\\n")
}

/// The quote that `text` starts with, with the backslashes that each enclosing JSON string adds.
pub(super) fn leading_quote(text: &str) -> &str {
    let unescaped = text.trim_start_matches('\\');
    let quote = ["\"", "'", "`", "&quot;"].into_iter().find(|quote| unescaped.starts_with(quote));
    quote.map_or("", |quote| &text[..text.len() - unescaped.len() + quote.len()])
}

/// Up to the closing quote. A value that was cut runs to the end of its line, or of the string that it is in.
pub(super) fn quoted_length(text: &str, quote: &str) -> usize {
    let closer = quote.trim_start_matches('\\');
    let escapes = quote.len() - closer.len();
    let mut backslashes = 0;
    for (at, byte) in text.bytes().enumerate() {
        if text.as_bytes()[at..].starts_with(closer.as_bytes()) && backslashes % (2 * escapes + 2) == escapes {
            return at - escapes;
        }
        if byte == b'\n' || byte == b'"' && quote != "\"" && backslashes % 2 == 0 {
            return at;
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    text.len()
}
