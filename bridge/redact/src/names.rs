//! Which names announce a secret, and which values are plainly none.

pub(super) const PASSWORD: &str = "password";
pub(super) const TOKEN: &str = "token";
pub(super) const COOKIE: &str = "cookie";

/// Every name that [`classify`] accepts holds one of these.
pub(super) const STEMS: &str =
    "pass|pw|refresh|secret|token|key|auth|cookie|jwt|sig|code|sess|sid|otp|cv[vc]|credential|[cx]srf";

const NOT_CREDENTIAL_TOKENS: &str = "page next continuation pagination sync cancel design color theme";
const CREDENTIAL_KEYS: &str = "api access secret private auth session signing encryption license master subscription role account admin functions";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Name {
    /// Its value is a secret of this kind.
    Secret(&'static str),
    /// Its value is a scheme and a secret.
    Authorization,
    Cookie,
    SetCookie,
    /// Its value is a secret if it looks random.
    Doubtful,
    /// The same, but only in a URL or a cookie: elsewhere a `key` or `code` is ordinary data.
    DoubtfulInUrl,
}

/// Goes by how the name ends: `accessToken` is a secret, and `token_type` is not.
pub(super) fn classify(name: &str) -> Option<Name> {
    let tail = &name.as_bytes()[name.len().saturating_sub(48)..];
    let letters = tail.iter().filter(|byte| byte.is_ascii_alphabetic());
    let name: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let affixes = ["confirmation", "confirm", "repeat", "again", "hash", "value", "base"];
    let name = affixes.iter().find_map(|affix| name.strip_suffix(affix)).unwrap_or(&name);
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let is_owned_by = |ending: &str, owners: &str| {
        name.strip_suffix(ending).is_some_and(|start| owners.split(' ').any(|owner| start.ends_with(owner)))
    };

    Some(match name {
        "cookie" | "cookies" | "documentcookie" => Name::Cookie,
        "setcookie" => Name::SetCookie,
        "otp" | "totp" | "cvv" | "cvc" | "dbpass" | "userpass" | "smtppass" => Name::Secret(PASSWORD),
        "pass" | "pw" | "pwd" | "refresh" | "codeverifier" | "tokens" => Name::Doubtful,
        "key" | "code" | "sig" | "sid" | "connectsid" => Name::DoubtfulInUrl,
        _ if is_owned_by("token", NOT_CREDENTIAL_TOKENS) => return None,
        _ if name.ends_with("token") => Name::Secret(TOKEN),
        _ if is_owned_by("key", CREDENTIAL_KEYS) => Name::Secret("key"),
        _ if ends(&["password", "passwd", "passphrase", "passcode"]) => Name::Secret(PASSWORD),
        _ if name.ends_with("secret") => Name::Secret("secret"),
        _ if name.ends_with("authorization") => Name::Authorization,
        _ if ends(&["auth", "jwt", "credential", "credentials", "csrf", "xsrf", "apikeys", "secrets"]) => {
            Name::Doubtful
        }
        _ if ends(&["signature", "session", "sessionid", "sessid"]) => Name::DoubtfulInUrl,
        _ => return None,
    })
}

/// What stands where a secret should be, and is often the very bug: `Bearer undefined`, or "Password is too short".
pub(super) fn is_no_secret(value: &str) -> bool {
    value.chars().all(|letter| matches!(letter, '*' | '•' | '…' | ' '))
        || is_among("undefined null true false NaN None [Getter]", value)
        || ["${", "{{", "[object "].iter().any(|start| value.starts_with(start))
        || is_complaint(value)
}

/// A validation message starts like a sentence, or like the rest of one. A passphrase such as "my weak spot" does not.
fn is_complaint(value: &str) -> bool {
    const OPENINGS: &str = "is must should can't cannot does has too required invalid password token";
    const FAULTS: &str = "required invalid incorrect wrong missing expired must should cannot blank short weak common \
        least match characters enter forgot confirm";
    let mut words = value.trim_end_matches(['.', '!', '?']).split(' ');
    let is_opened = value.starts_with(char::is_uppercase) || words.clone().take(1).any(|word| is_among(OPENINGS, word));
    is_opened && words.any(|word| is_among(FAULTS, word))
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
        Name::Secret(kind) => (!is_no_secret(value)).then_some(kind),
        Name::Doubtful => looks_random(value).then_some(TOKEN),
        Name::DoubtfulInUrl => (in_url && value.len() >= 16 && looks_random(value)).then_some(TOKEN),
        Name::Authorization | Name::Cookie | Name::SetCookie => None,
    }
}
