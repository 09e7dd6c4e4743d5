//! Finds the secrets in a named value. Those of `Authorization` and `Cookie` have parts that stay readable.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::{
    finding::Finding,
    names::{self, Name, is_among},
    prose,
    randomness::{is_generated, mixes_letters_and_digits},
    values::{Place, TOKEN, Verdict, is_placeholder, is_unusual, judge},
};

/// The secrets in `text[span]`, which is the whole value of `name`.
pub(super) fn find_in_value<'a>(
    text: &'a str,
    span: Range<usize>,
    (name, place): (Name, Place),
    findings: &mut Vec<Finding<'a>>,
) {
    match name {
        Name::Authorization => findings.extend(in_authorization(text, span, place)),
        Name::Cookie | Name::SetCookie => find_in_cookies(text, span, name, findings),
        _ => findings.extend(judge(name, &text[span.clone()], place).map(|it| Finding::verbatim(text, span, it))),
    }
}

pub(super) fn is_scheme(word: &str) -> bool {
    is_among(
        "bearer basic token digest negotiate ntlm apikey api-key key bot ssws jwt dpop oauth aws4-hmac-sha256",
        word,
    )
}

fn in_authorization(text: &str, span: Range<usize>, place: Place) -> Option<Finding<'_>> {
    let value = &text[span.clone()];
    let scheme = value.split_once(' ').filter(|(scheme, _)| is_scheme(scheme));
    // "Bearer Bearer …" is a common bug, and must stay visible.
    let secret = scheme.map_or(value, |(_, secret)| secret.trim_start().trim_start_matches("Bearer "));
    let is_text = scheme.is_none()
        && !is_generated(value)
        && match place {
            Place::Setting => false,
            Place::Nearby => !mixes_letters_and_digits(value),
            _ => prose::is_prose(value),
        };
    if is_placeholder(secret) || is_scheme(secret) || is_text {
        return None;
    }
    let verdict = Verdict { kind: TOKEN, is_sure: is_unusual(secret) };
    Some(Finding::verbatim(text, span.end - secret.len()..span.end, verdict))
}

/// Names, attributes and settings such as `theme=dark` stay.
fn find_in_cookies<'a>(text: &'a str, span: Range<usize>, header: Name, findings: &mut Vec<Finding<'a>>) {
    let mut end = span.start;
    for part in text[span].split_inclusive([';', ',', '\n']) {
        end += part.len();
        let cookie = part.trim_end_matches([';', ',', '\n', ' ']);
        let Some((name, value)) = cookie.split_once('=') else { continue };
        if header == Name::SetCookie && is_among("path domain expires max-age samesite priority", name.trim()) {
            continue;
        }
        let secret = percent_decode_str(value).decode_utf8_lossy();
        if let Some(verdict) = judge_cookie(name.trim(), &secret) {
            let value_end = end - (part.len() - cookie.len());
            findings.push(Finding { span: value_end - value.len()..value_end, verdict, secret, quote: "" });
        }
    }
}

fn judge_cookie(name: &str, value: &str) -> Option<Verdict> {
    if is_placeholder(value) {
        return None;
    }
    let is_opaque = value.len() >= 12 && (is_generated(value) || mixes_letters_and_digits(value));
    if names::classify_stored(name).is_some() {
        return Some(Verdict { kind: TOKEN, is_sure: is_opaque || is_generated(value) && is_unusual(value) });
    }
    // A cookie with an ordinary name often holds an id that the app shows elsewhere.

    is_opaque.then_some(Verdict { kind: "cookie", is_sure: false })
}
