//! Finds secrets by their names: `"password":"…"`, `?token=…`, `Cookie: …`, `API_KEY=…`.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::{
    finding::Finding,
    names::{self, COOKIE, KEYWORDS, Name, PASSWORD, TOKEN},
    scan_budget::ScanBudget,
};

/// From the keyword in a name to where its value starts.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = format!(
        r#"(?ix-u) (?:{KEYWORDS}) [\w-]* (?: \] | %5D )?
        (?: \\*" (?: , | :\x20?\{{ ) \x20? \\*"value )?   # "name":"password","value":… and "token":{{"value":…
        (?: \\*["'] | &quot; )?
        (?: \x20? (?: => | [:=] ) \x20* | %3D | \r\n\r\n )  # a blank line in a multipart body"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(super) fn find<'a>(text: &'a str, findings: &mut Vec<Finding<'a>>) {
    let (mut at, budget) = (0, &ScanBudget::new(text));
    while let Some(named) = NAMED.find_at(text, at) {
        let start = text[..named.start()].trim_end_matches(is_name_letter).len();
        let separator = named.as_str().trim_start_matches(is_name_letter);
        let end = named.end() - separator.len();
        let separator = separator.trim_start_matches(']').trim_start_matches("%5D");
        // The tail of an escape such as `\n` or `%26` is no part of the name.
        let start = match text.as_bytes()[..start] {
            [.., b'\\'] => start + 1,
            [.., b'%'] => start + 2,
            _ => start,
        };
        at = named.end();
        if let Some(name) = names::classify(&text[start..end]) {
            let (before, quote) = (&text[..start], leading_quote(separator));
            let pair = Pair { text, name, before, quote, separator, value_at: at, budget };
            at = pair.find(findings).unwrap_or(at);
        }
    }
}

/// The secrets in `text[span]`, which is the whole value of `name`.
pub(super) fn find_in_value<'a>(text: &'a str, span: Range<usize>, name: Name, findings: &mut Vec<Finding<'a>>) {
    let value = &text[span.clone()];
    match name {
        Name::Authorization => {
            let scheme = value.split_once(' ').filter(|(scheme, _)| is_scheme(scheme));
            let secret = scheme.map_or(value, |(_, secret)| secret.trim_start());
            if !names::is_placeholder(secret) && !is_scheme(secret) {
                // "Bearer Bearer …" is a common bug, and must stay visible.
                let secret = secret.trim_start_matches("Bearer ");
                findings.push(Finding::verbatim(text, span.end - secret.len()..span.end, TOKEN));
            }
        }
        Name::Cookie | Name::SetCookie => find_in_cookies(text, span, name, findings),
        _ => findings.extend(names::kind_under(name, value, false).map(|kind| Finding::verbatim(text, span, kind))),
    }
}

fn is_scheme(word: &str) -> bool {
    ["bearer", "basic", "token", "digest", "negotiate", "apikey", "jwt", "dpop", "oauth", "aws4-hmac-sha256"]
        .iter()
        .any(|scheme| scheme.eq_ignore_ascii_case(word))
}

/// Names, attributes and short settings such as `theme=dark` stay.
fn find_in_cookies<'a>(text: &'a str, span: Range<usize>, header: Name, findings: &mut Vec<Finding<'a>>) {
    let mut end = span.start;
    for part in text[span].split_inclusive([';', ',', '\n']) {
        end += part.len();
        let cookie = part.trim_end_matches([';', ',', '\n', ' ']);
        let Some((name, value)) = cookie.split_once('=') else { continue };
        let is_attribute = ["path", "domain", "expires", "max-age", "samesite", "priority"]
            .iter()
            .any(|attribute| attribute.eq_ignore_ascii_case(name.trim()));
        let kind = match names::classify(name) {
            _ if names::is_placeholder(value) || header == Name::SetCookie && is_attribute => continue,
            Some(_) => TOKEN,
            None if value.len() >= 12 => COOKIE,
            None => continue,
        };
        let value_end = end - (part.len() - cookie.len());
        let secret = percent_decode_str(value).decode_utf8_lossy();
        findings.push(Finding { span: value_end - value.len()..value_end, kind, secret, quote: "" });
    }
}

struct Pair<'a, 'b> {
    text: &'a str,
    name: Name,
    before: &'a str,
    /// The quote that closes the name, with its backslashes.
    quote: &'a str,
    /// All between the name and the value.
    separator: &'a str,
    value_at: usize,
    budget: &'b ScanBudget,
}

impl<'a> Pair<'a, '_> {
    /// Returns where the search goes on, if that is past the value's start.
    fn find(&self, findings: &mut Vec<Finding<'a>>) -> Option<usize> {
        let rest = &self.text[self.value_at..];
        let is_conditional = self.before.strip_suffix(self.quote).is_some_and(|before| before.ends_with("? "));
        let is_label = self.separator.contains("value") && !self.before.ends_with('"');
        let is_syntax_error = self.before.ends_with("nexpected ");
        if is_conditional || is_label || is_syntax_error || rest.starts_with('=') {
            return None;
        }
        let found = findings.len();
        if rest.starts_with('[') && !self.quote.is_empty() {
            let mut end = self.value_at;
            while let Some(item) = self.text[end..].strip_prefix(['[', ',']).map(str::trim_start)
                && let Some(item_end) = self.find_quoted(self.text.len() - item.len(), findings)
            {
                end = item_end;
            }
        } else if !leading_quote(rest).is_empty() {
            self.find_quoted(self.value_at, findings);
        } else if self.separator.ends_with('\n') {
            let length = rest.find('\r').filter(|_| self.before.ends_with("name=\""))?;
            find_in_value(self.text, self.value_at..self.value_at + length, self.name, findings);
        } else {
            self.find_bare(findings);
        }
        findings[found..].last().map(|finding| finding.span.end)
    }

    /// Returns the end of the string that starts at `at`, if there is a whole one.
    fn find_quoted(&self, at: usize, findings: &mut Vec<Finding<'a>>) -> Option<usize> {
        let quote = leading_quote(&self.text[at..]);
        let start = at + quote.len();
        let rest = self.budget.limit(&self.text[start..]);
        // In `log("token:", x)` the quote closes the string that the name is in.
        let closes = quote != self.quote && rest.starts_with([',', ':', ']', '}'])
            || self.quote.is_empty() && rest.starts_with([' ', ';', '+', ')', '>', '\n', '\\']);
        let is_unmatched = quote != self.quote && !self.before.ends_with(self.quote);
        if quote.is_empty() || closes || is_unmatched {
            return None;
        }
        let (found, end) = (findings.len(), start + quoted_length(rest, quote));
        self.budget.spend(end - start);
        find_in_value(self.text, start..end, self.name, findings);
        for finding in &mut findings[found..] {
            for _ in 0..quote.len().ilog2() + 1 {
                if finding.secret.contains('\\')
                    && let Ok(plain) = serde_json::from_str::<String>(&format!("\"{}\"", finding.secret))
                {
                    finding.secret = plain.into();
                }
            }
        }
        self.text[end..].starts_with(quote).then_some(end + quote.len())
    }

    fn find_bare(&self, findings: &mut Vec<Finding<'a>>) {
        let rest = self.budget.limit(&self.text[self.value_at..]);
        let up_to = |stops: &[char]| {
            let length = rest.find(stops).unwrap_or(rest.len());
            self.budget.spend(length);
            &rest[..length]
        };
        let span = |value: &str| self.value_at..self.value_at + value.len();
        let is_header = matches!(self.name, Name::Authorization | Name::Cookie | Name::SetCookie);
        if is_header && self.quote.is_empty() && self.separator != "=" {
            let line = up_to(&['\r', '\n', '"', '\'', '\\', '`', '<']).trim_end();
            let mut words = line.split(' ');
            let first = words.next().unwrap_or_default();
            let value = match self.name {
                Name::Authorization if is_scheme(first) => {
                    &line[..first.len() + words.next().map_or(0, |word| word.len() + 1)]
                }
                Name::Authorization if names::looks_random(first) => first,
                Name::Authorization => return,
                _ => line,
            };
            return find_in_value(self.text, span(value), self.name, findings);
        }
        let name = if self.name == Name::Authorization { Name::Secret(TOKEN) } else { self.name };

        let word = up_to(&[' ', '\t', '\r', '\n', '"', '\\', '`', '<', '>', '&']);
        let is_nested = self.separator.starts_with('%');
        let is_assigned = self.separator == "=" || is_nested;
        let in_url = is_nested
            || is_assigned && (self.before.ends_with(['?', '&', '#', '[']) || self.before.ends_with("&amp;"))
            || is_assigned && (self.before.is_empty() || rest[word.len()..].starts_with('&'));
        let value = match (is_nested, in_url) {
            (true, _) => word.split("%26").next(),
            (_, true) => word.split('#').next(),
            _ => word.split([',', ';', '}', ']', ')']).next(),
        };
        let mut value = value.unwrap_or_default();
        let is_whole =
            rest[value.len()..].starts_with('&') || span(value).end == self.text.len() && !self.before.contains(' ');
        if !(in_url && is_whole) {
            value = without_position(value.trim_end_matches(['\'', ')', ',', ';', '.']));
        }
        let is_code = value.starts_with(['{', '[']) || !in_url && (value.starts_with('$') || value.contains('('));
        let is_number = value.len() >= 4 && value.bytes().all(|byte| byte.is_ascii_digit());
        let is_pin = is_number && name == Name::Secret(PASSWORD);
        let is_certain = in_url || is_assigned && !self.before.ends_with('.') || is_pin;
        let is_json_number = !self.quote.is_empty() && value.parse::<f64>().is_ok();
        if is_code || !(is_certain || names::looks_random(value) && !is_json_number) {
            return;
        }
        let secret = if in_url { decode_form(value, name) } else { value.into() };
        let quote = if is_json_number { self.quote } else { "" };
        findings.extend(names::kind_under(name, &secret, in_url).map(|kind| Finding {
            span: span(value),
            kind,
            secret,
            quote,
        }));
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-')
}

/// In a stack, a line and column follow the URL.
fn without_position(value: &str) -> &str {
    let mut parts = value.rsplitn(3, ':');
    let has_position = parts.by_ref().take(2).all(|number| number.parse::<u32>().is_ok());
    parts.next().filter(|_| has_position).unwrap_or(value)
}

/// A `+` is a space in a password that a form sent, and itself in a token that was pasted into a URL.
fn decode_form(value: &str, name: Name) -> Cow<'_, str> {
    if name == Name::Secret(PASSWORD) && value.contains('+') {
        return percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned().into();
    }
    percent_decode_str(value).decode_utf8_lossy()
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
