//! Decides from a name, a value and their place whether the value is a secret, and how sure that is.

use super::{
    names::{Name, is_among},
    prose,
    randomness::{is_generated, is_made_up, mixes_letters_and_digits},
};

pub(super) const PASSWORD: &str = "password";
pub(super) const TOKEN: &str = "token";
pub(super) const CARD: &str = "card";

/// Where a name and its value were found.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// A response, a logged object or a file, which may as well hold labels and messages.
    Data,
    /// The body of a request.
    Sent,
    /// An environment variable, a flag, a header or a connection string.
    Setting,
    /// A URL's query or hash, a form's body, or a cookie.
    Url,
    /// The value merely follows the name, as in a sentence or in code.
    Nearby,
}

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub kind: &'static str,
    /// Only what is surely a credential is remembered. Anything else is masked just where it was found.
    pub is_sure: bool,
}

impl Verdict {
    pub fn sure(kind: &'static str) -> Self {
        Self { kind, is_sure: true }
    }
}

pub(super) fn judge(name: Name, value: &str, place: Place) -> Option<Verdict> {
    if is_placeholder(value) {
        return None;
    }
    let verdict = |kind, is_secret: bool, is_sure: bool| is_secret.then_some(Verdict { kind, is_sure });
    let is_strict = matches!(place, Place::Setting | Place::Url);
    let is_mixed = || mixes_letters_and_digits(value);
    match name {
        Name::Password if place == Place::Nearby => {
            verdict(PASSWORD, is_mixed() || is_generated(value) || is_digits(value, 4), is_generated(value))
        }
        Name::Password => {
            let is_label = prose::is_label(value);
            let is_sure = is_unusual(value) || place == Place::Sent && is_distinctive(value);
            verdict(PASSWORD, place != Place::Data || !is_label, is_sure && !is_label)
        }
        Name::PossiblePassword => {
            let is_submitted = matches!(place, Place::Sent | Place::Url) && value.len() >= 5 && !value.starts_with('/');
            let is_secret = is_mixed() || is_generated(value) || is_submitted && !prose::is_caption(value);
            verdict(PASSWORD, is_secret, is_generated(value) || is_submitted && is_mixed())
        }
        Name::ShortCode => verdict(PASSWORD, is_digits(value, 3) || is_mixed(), is_generated(value) && is_mixed()),
        Name::CardNumber => verdict(CARD, card_digits(value).is_some(), true),
        Name::Credential(kind) if place == Place::Nearby => verdict(kind, is_mixed() || is_generated(value), false)
            .map(|it| Verdict { is_sure: is_sure_token(value), ..it }),
        Name::Credential(kind) => {
            let is_label = prose::is_label(value) || prose::is_caption(value);
            verdict(kind, is_strict || !is_label, is_unusual(value) && !is_label && !value.starts_with('/'))
        }
        _ if is_public_identifier(value) => None,
        Name::PossibleCredential(kind) => {
            let is_secret = is_generated(value) || value.len() >= 8 && is_mixed();
            verdict(kind, is_secret, is_sure_token(value))
        }
        Name::Ambiguous(kind) => {
            let is_query = place == Place::Url && kind == TOKEN && !prose::is_caption(value);
            verdict(kind, is_query || is_generated(value) || is_made_up(value), is_sure_token(value))
        }
        Name::AmbiguousInUrl => {
            verdict(TOKEN, place == Place::Url && value.len() >= 16 && is_generated(value), is_sure_token(value))
        }
        Name::SessionId => verdict(TOKEN, value.len() >= 12 && is_generated(value), false),
        Name::Authorization | Name::Cookie | Name::SetCookie => None,
    }
}

/// What is there in place of a secret, and is often the bug, as in `Bearer undefined`.
pub(super) fn is_placeholder(value: &str) -> bool {
    const WORDS: &str =
        "undefined null true false nan none nil on off yes no string str [getter] [filtered] [redacted]";
    let is_variable = |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
    value.chars().all(|letter| matches!(letter, '*' | '•' | '●' | '…' | '.' | ' '))
        || value.len() <= 10 && is_among(WORDS, value)
        || ["${", "$(", "{{", "[object ", "[Function "].iter().any(|start| value.starts_with(start))
        || value.strip_prefix('$').is_some_and(is_variable)
        || value.starts_with('<') && value.ends_with('>')
}

/// Long and irregular enough that it does not occur in other text by chance.
pub(super) fn is_distinctive(secret: &str) -> bool {
    if secret.bytes().all(|byte| byte.is_ascii_digit()) {
        let is_repeated = secret.bytes().all(|digit| secret.as_bytes()[0] == digit);
        return secret.len() >= 6 && !is_repeated && !"01234567890".contains(secret);
    }
    secret.len() >= if secret.chars().all(char::is_alphabetic) { 11 } else { 6 }
}

/// Not a word or a project's name, as the passwords of development databases often are.
pub(super) fn is_unusual(value: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphabetic() || " -_.".contains(letter);
    let is_irregular = value.len() >= 20 || !value.chars().all(is_plain) || is_generated(value);
    is_irregular && value.chars().any(char::is_alphabetic) && is_distinctive(value)
}

/// A UUID under a doubtful name is as likely the id of something that the app shows.
fn is_sure_token(value: &str) -> bool {
    let is_uuid = value.len() == 36 && value.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    value.len() >= 10 && !is_uuid && is_generated(value) && is_unusual(value)
}

/// A number in hex, a blockchain address, a colour or a CSS variable.
fn is_public_identifier(value: &str) -> bool {
    value.len() <= 42 && value.starts_with("0x") || value.starts_with('#') || value.starts_with("--")
}

fn is_digits(value: &str, at_least: usize) -> bool {
    let is_grouped_number = value.bytes().all(|byte| byte.is_ascii_digit() || b" -".contains(&byte));
    is_grouped_number && value.bytes().filter(u8::is_ascii_digit).count() >= at_least
}

/// The digits of a card number: 13 to 19 of them, with an issuer's first digit, that pass the Luhn check.
pub(super) fn card_digits(value: &str) -> Option<String> {
    if value.len() > 23 || !value.starts_with(['2', '3', '4', '5', '6']) || !is_digits(value, 13) {
        return None;
    }
    let digits = value.replace([' ', '-'], "");
    let mut sum = 0;
    for (place, digit) in digits.bytes().rev().enumerate() {
        let weighted = u32::from(digit - b'0') << (place % 2);
        sum += weighted / 10 + weighted % 10;
    }
    (digits.len() <= 19 && sum % 10 == 0).then_some(digits)
}
