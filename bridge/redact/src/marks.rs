//! Writes marks, and finds those that a text has already.

use std::ops::Range;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use siphasher::sip::SipHasher13;
use time::{OffsetDateTime, format_description::well_known::Rfc3339};

use super::values::{CARD, card_digits};

const START: &str = "[redacted:";
/// For the first part of a known secret, in text that was cut.
pub(super) const PARTIAL: &str = "[redacted:partial]";

/// A JWT and a card number keep their kind under any name, and a card its fingerprint however its digits are grouped.
pub(super) fn write(fingerprints: &SipHasher13, kind: &str, secret: &str) -> String {
    let card = card_digits(secret);
    let (kind, secret) = match &card {
        Some(digits) => (CARD, digits.as_str()),
        None if secret.starts_with("eyJ") && secret.contains('.') => ("jwt", secret),
        None => (kind, secret),
    };
    let length = secret.chars().count();
    let fingerprint = fingerprints.hash(secret.as_bytes()) & 0xff_ffff;
    let expiry = jwt_expiry(secret).map(|time| format!(":exp-{time}")).unwrap_or_default();
    format!("{START}{kind}:{length}ch:{fingerprint:06x}{expiry}]")
}

fn jwt_expiry(secret: &str) -> Option<String> {
    let claims = URL_SAFE_NO_PAD.decode(secret.strip_prefix("eyJ")?.split('.').nth(1)?).ok()?;
    let expiry = serde_json::from_slice::<serde_json::Value>(&claims).ok()?.get("exp")?.as_f64()?;
    OffsetDateTime::from_unix_timestamp(expiry as i64).ok()?.format(&Rfc3339).ok()
}

/// The marks in `text`, in order. One that was cut short counts.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let spans = text.match_indices(START).map(|(start, _)| {
        let inside = &text[start + START.len()..];
        let rest = inside.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || ":-_".contains(letter));
        start..text.len() - rest.strip_prefix(']').unwrap_or(rest).len()
    });
    spans.collect()
}

pub(super) fn starts_with_mark(text: &str) -> bool {
    text.starts_with(START)
}

pub(super) fn is_mark(text: &str) -> bool {
    starts_with_mark(text) && find(text)[0].end == text.len()
}
