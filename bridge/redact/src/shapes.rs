//! Finds secrets by their shape: JWTs, vendors' keys, private keys, passwords in URLs and in form fields.

use std::{ops::Range, sync::LazyLock};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use percent_encoding::percent_decode_str;
use regex::Regex;
use time::{OffsetDateTime, format_description::well_known::Rfc3339};

use super::{
    finding::{Finding, MARK_START},
    names::{self, Name, PASSWORD, TOKEN},
    pairs,
    scan_budget::ScanBudget,
};

static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        eyJ[0-9A-Za-z_-]+ (?: \.[0-9A-Za-z_-]+ )+
      | (?: sk- | [sr]k_live_ | [sr]k_test_ | whsec_ | gh[pousr]_ | github_pat_ | glpat- | xox[abpr]- | npm_
          | AKIA | ASIA | AIza | sb_secret_ ) [0-9A-Za-z_-]+
      | [Bb]earer (?: \x20 | %20 ) [0-9A-Za-z_.~+/=-]+
      | PRIVATE\x20KEY----- [0-9A-Za-z+/=\\\x20\r\n]+
      | :// [0-9A-Za-z_.%+-]* : [!$-&(-.0-;=@-Z^_a-z~]+ @
      | <input\x20 | <meta\x20"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) fn find<'a>(text: &'a str, findings: &mut Vec<Finding<'a>>) {
    let (mut at, budget) = (0, ScanBudget::new(text));
    while let Some(shape) = SHAPES.find_at(text, at) {
        let (found, Range { start, end }, count) = (shape.as_str(), shape.range(), findings.len());
        if found.starts_with('<') {
            let tag = budget.limit(&text[end..]);
            budget.spend(find_in_tag(&text[..end + tag.len()], end, findings) - end);
        } else if let Some(login) = found.strip_prefix("://") {
            let password = login[..login.len() - 1].split_once(':').map_or("", |(_, password)| password);
            let secret = percent_decode_str(password).decode_utf8_lossy();
            if !names::is_placeholder(password) {
                findings.push(Finding { span: end - 1 - password.len()..end - 1, kind: PASSWORD, secret, quote: "" });
            }
        } else if let Some(body) = found.strip_prefix("PRIVATE KEY-----") {
            let key = body.trim_end_matches('\\');
            if key.len() >= 32 {
                findings.push(Finding::verbatim(text, end - body.len()..end - body.len() + key.len(), "key"));
            }
        } else if let Some(rest) = found[1..].strip_prefix("earer") {
            let token = rest.trim_start_matches("%20").trim_start();
            let secret = token.trim_end_matches('.');
            if names::looks_random(secret) || secret.len() >= 24 {
                findings.push(Finding::verbatim(text, end - token.len()..end - token.len() + secret.len(), TOKEN));
            }
        } else if starts_word(text, start)
            && let Some(kind) = kind_by_prefix(found)
        {
            findings.push(Finding::verbatim(text, start..end, kind));
        }
        // What proves to be no secret may hold one: the `sk-` of `task-ghp_…`.
        budget.spend(found.len());
        at = if findings.len() == count && !budget.is_spent() { start + 1 } else { end };
    }
}

/// `\n` and `%20` end a word.
pub(super) fn starts_word(text: &str, at: usize) -> bool {
    match text.as_bytes()[..at] {
        [] | [.., b'\\', _] | [.., b'%', _, _] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// A class name such as `sk-fading-circle-12` has no long run of letters and digits.
fn kind_by_prefix(found: &str) -> Option<&'static str> {
    if found.starts_with("eyJ") {
        return (found.len() >= 20).then_some("jwt");
    }
    let is_key = found.split(['-', '_']).any(|run| run.len() >= 12) && found.len() >= 20;
    (is_key && found.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())).then_some("key")
}

/// The kind that follows from a secret's own shape, whatever its name.
pub(super) fn kind_of(secret: &str) -> Option<&'static str> {
    (secret.starts_with("eyJ") && secret.contains('.')).then_some("jwt")
}

pub(super) fn jwt_expiry(secret: &str) -> Option<String> {
    let claims = URL_SAFE_NO_PAD.decode(secret.strip_prefix("eyJ")?.split('.').nth(1)?).ok()?;
    let expiry = serde_json::from_slice::<serde_json::Value>(&claims).ok()?.get("exp")?.as_f64()?;
    OffsetDateTime::from_unix_timestamp(expiry as i64).ok()?.format(&Rfc3339).ok()
}

/// The value of a password field, and of a field or meta tag that is named like a secret. Returns how far it read.
fn find_in_tag<'a>(text: &'a str, mut at: usize, findings: &mut Vec<Finding<'a>>) -> usize {
    let (mut name, mut value) = (None, None);
    while let Some(length) = text[at..].find(['=', '>', '<'])
        && text[at + length..].starts_with('=')
    {
        let attribute = text[at..at + length].rsplit(' ').next().unwrap_or_default();
        let quote = pairs::leading_quote(&text[at + length + 1..]);
        let start = at + length + 1 + quote.len();
        let rest = &text[start..];
        let bare_length = || rest.find([' ', '>', '"', '\\']).unwrap_or(rest.len());
        at = start + if quote.is_empty() { bare_length() } else { pairs::quoted_length(rest, quote) };
        match (attribute, &text[start..at]) {
            ("type", "checkbox" | "radio" | "submit" | "button") => return at,
            ("type" | "name" | "id" | "autocomplete", label) => {
                name = name.or(names::classify(label).filter(|name| matches!(name, Name::Secret(_) | Name::Ambiguous)));
            }
            ("value" | "content", written) if !written.starts_with('{') => value = Some(start..at),
            _ => {}
        }
    }
    if let (Some(name), Some(value)) = (name, value) {
        pairs::find_in_value(text, value, name, findings);
    }
    at
}

/// The marks that are in `text` already, in order. One that was cut short counts.
pub(super) fn marks(text: &str) -> Vec<Range<usize>> {
    let spans = text.match_indices(MARK_START).map(|(start, _)| {
        let inside = &text[start + MARK_START.len()..];
        let rest = inside.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || ":-_".contains(letter));
        start..text.len() - rest.strip_prefix(']').unwrap_or(rest).len()
    });
    spans.collect()
}

pub(super) fn is_mark(text: &str) -> bool {
    text.starts_with(MARK_START) && marks(text)[0].end == text.len()
}
