//! Which names mark a value as secret, and which values are plainly no secret.

use std::sync::LazyLock;

use serde::Deserialize;

/// The words of `names.json`, by which the page script also recognises secret fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Words {
    passwords: Vec<String>,
    password_abbreviations: Vec<String>,
    short_codes: Vec<String>,
    secrets: Vec<String>,
    tokens: Vec<String>,
    forgery_tokens: Vec<String>,
    key_qualifiers: Vec<String>,
}

static WORDS: LazyLock<Words> =
    LazyLock::new(|| serde_json::from_str(include_str!("../names.json")).expect("names.json is valid"));

pub(super) const PASSWORD: &str = "password";
pub(super) const TOKEN: &str = "token";
pub(super) const COOKIE: &str = "cookie";

/// Every name that [`classify`] accepts holds one of these.
pub(super) const KEYWORDS: &str =
    "pass|pw|refresh|secret|token|key|auth|cookie|jwt|sig|code|sess|sid|otp|cv[vc]|credential|[cx]srf";

const ORDINARY_TOKEN_QUALIFIERS: &str = "page next continuation pagination sync cancel design color theme";
/// Before `key`, these mark a secret in data, but not in the name of a form field.
const DATA_KEY_QUALIFIERS: &str =
    "access secret auth session signing encryption license master subscription role account admin functions";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Name {
    /// Its value is a secret of this kind.
    Secret(&'static str),
    /// Its value is a scheme and a secret.
    Authorization,
    Cookie,
    SetCookie,
    /// Its value is a secret if it looks random.
    Ambiguous,
    /// The same, but only in a URL or a cookie: elsewhere a `key` or `code` is ordinary data.
    AmbiguousInUrl,
}

/// Goes by how the name ends: `accessToken` is a secret, and `token_type` is not.
pub(super) fn classify(name: &str) -> Option<Name> {
    let tail = &name.as_bytes()[name.len().saturating_sub(48)..];
    let letters = tail.iter().filter(|byte| byte.is_ascii_alphabetic());
    let name: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let affixes = ["confirmation", "confirm", "repeat", "again", "hash", "value", "base"];
    let name = affixes.iter().find_map(|affix| name.strip_suffix(affix)).unwrap_or(&name);
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let ends_in_word = |words: &[String]| words.iter().any(|word| name.ends_with(word));
    let is_word = |words: &[String]| words.iter().any(|word| name == word);
    let is_qualified = |ending: &str, qualifiers: &str| {
        name.strip_suffix(ending).is_some_and(|start| qualifiers.split(' ').any(|word| start.ends_with(word)))
    };

    Some(match name {
        "cookie" | "cookies" | "documentcookie" => Name::Cookie,
        "setcookie" => Name::SetCookie,
        _ if is_word(&WORDS.short_codes) => Name::Secret(PASSWORD),
        _ if is_word(&WORDS.password_abbreviations) => Name::Ambiguous,
        "totp" | "dbpass" | "userpass" | "smtppass" => Name::Secret(PASSWORD),
        "pw" | "refresh" | "codeverifier" | "tokens" => Name::Ambiguous,
        "key" | "code" | "sig" | "sid" | "connectsid" => Name::AmbiguousInUrl,
        _ if is_qualified("token", ORDINARY_TOKEN_QUALIFIERS) => return None,
        _ if ends_in_word(&WORDS.tokens) => Name::Secret(TOKEN),
        _ if WORDS.key_qualifiers.iter().any(|word| is_qualified("key", word)) => Name::Secret("key"),
        _ if is_qualified("key", DATA_KEY_QUALIFIERS) => Name::Secret("key"),
        _ if ends_in_word(&WORDS.passwords) => Name::Secret(PASSWORD),
        _ if ends_in_word(&WORDS.secrets) => Name::Secret("secret"),
        _ if name.ends_with("authorization") => Name::Authorization,
        _ if ends_in_word(&WORDS.forgery_tokens) => Name::Ambiguous,
        _ if ends(&["auth", "jwt", "credential", "credentials", "apikeys", "secrets"]) => Name::Ambiguous,
        _ if ends(&["signature", "session", "sessionid", "sessid"]) => Name::AmbiguousInUrl,
        _ => return None,
    })
}

/// What is there in place of a secret, and is often the bug: `Bearer undefined`, or "Password is too short".
pub(super) fn is_placeholder(value: &str) -> bool {
    value.chars().all(|letter| matches!(letter, '*' | '•' | '…' | ' '))
        || is_among("undefined null true false NaN None [Getter]", value)
        || ["${", "{{", "[object "].iter().any(|start| value.starts_with(start))
        || is_validation_message(value)
}

/// A validation message starts like a sentence, or like the rest of one. A passphrase such as "my weak spot" does not.
fn is_validation_message(value: &str) -> bool {
    const FIRST_WORDS: &str = "is must should can't cannot does has too required invalid password token";
    const MESSAGE_WORDS: &str = "required invalid incorrect wrong missing expired must should cannot blank short weak common \
        least match characters enter forgot confirm";
    let mut words = value.trim_end_matches(['.', '!', '?']).split(' ');
    let starts_like_message =
        value.starts_with(char::is_uppercase) || words.clone().take(1).any(|word| is_among(FIRST_WORDS, word));
    starts_like_message && words.any(|word| is_among(MESSAGE_WORDS, word))
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Tells a secret from a word, a number, a path or an expression, where the text around it leaves that open.
pub(super) fn looks_random(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_member = value.contains('.') && value.split('.').all(|part| part.len() < 16);
    value.len() >= 6
        && has(u8::is_ascii_alphabetic)
        && has(u8::is_ascii_digit)
        && !is_member
        && !value.starts_with(['/', '@', '#'])
        && !value.contains([' ', '(', '[', '{', '<'])
        && !value.contains("://")
}

/// The kind of secret that `value` is, as the whole value of a name.
pub(super) fn kind_under(name: Name, value: &str, in_url: bool) -> Option<&'static str> {
    match name {
        Name::Secret(kind) => (!is_placeholder(value)).then_some(kind),
        Name::Ambiguous => looks_random(value).then_some(TOKEN),
        Name::AmbiguousInUrl => (in_url && value.len() >= 16 && looks_random(value)).then_some(TOKEN),
        Name::Authorization | Name::Cookie | Name::SetCookie => None,
    }
}
