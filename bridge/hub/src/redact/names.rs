//! Which names announce a secret, and which values are plainly none.

pub(super) const PASSWORD: &str = "password";
pub(super) const TOKEN: &str = "token";
pub(super) const COOKIE: &str = "cookie";

/// Every name that [`classify`] accepts holds one of these.
pub(super) const STEMS: &str =
    "pass|pwd|secret|token|key|auth|cookie|jwt|sig|code|sess|sid|otp|cv[vc]|credential|[cx]srf";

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

/// Goes by how the name ends: `accessToken` is a secret, and `token_type` and `max_tokens` are not.
pub(super) fn classify(name: &str) -> Option<Name> {
    let tail = &name.as_bytes()[name.len().saturating_sub(48)..];
    let letters = tail.iter().filter(|byte| byte.is_ascii_alphabetic());
    let name: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
    let strip = |name, endings: &[&str]| endings.iter().find_map(|ending| str::strip_suffix(name, ending));
    let name = strip(&name, &["confirmation", "confirm", "repeat", "again", "hash", "value", "base"]).unwrap_or(&name);
    let ends = |endings: &[&str]| strip(name, endings).is_some();

    if let Some(owner) = name.strip_suffix("token") {
        let is_cursor = strip(owner, &["page", "next", "continuation", "pagination", "sync", "cancel", "design"]);
        return is_cursor.is_none().then_some(Name::Secret(TOKEN));
    }
    if let Some(owner) = name.strip_suffix("key") {
        let owners = [
            "api",
            "access",
            "secret",
            "private",
            "auth",
            "session",
            "signing",
            "encryption",
            "license",
            "master",
            "subscription",
            "role",
            "account",
            "admin",
            "functions",
        ];
        return strip(owner, &owners).map(|_| Name::Secret("key")).or(owner.is_empty().then_some(Name::DoubtfulInUrl));
    }
    Some(match name {
        "cookie" | "cookies" | "documentcookie" => Name::Cookie,
        "setcookie" => Name::SetCookie,
        "otp" | "totp" | "cvv" | "cvc" | "dbpass" | "userpass" | "smtppass" => Name::Secret(PASSWORD),
        "pass" | "pwd" | "codeverifier" => Name::Doubtful,
        "code" | "sig" | "sid" | "connectsid" => Name::DoubtfulInUrl,
        _ if ends(&["password", "passwd", "passphrase", "passcode"]) => Name::Secret(PASSWORD),
        _ if ends(&["secret"]) => Name::Secret("secret"),
        _ if ends(&["authorization"]) => Name::Authorization,
        _ if ends(&["auth", "jwt", "credential", "credentials", "csrf", "xsrf"]) => Name::Doubtful,
        _ if ends(&["signature", "session", "sessionid", "sessid"]) => Name::DoubtfulInUrl,
        _ => return None,
    })
}

/// What stands where a secret should be, and is often the very bug: `Bearer undefined`, or "Password is too short".
pub(super) fn is_no_secret(value: &str) -> bool {
    const STAND_INS: [&str; 9] =
        ["undefined", "null", "true", "false", "nan", "none", "[object object]", "[object promise]", "[getter]"];
    const COMPLAINTS: [&str; 18] = [
        "required",
        "invalid",
        "incorrect",
        "wrong",
        "missing",
        "expired",
        "must",
        "should",
        "cannot",
        "blank",
        "short",
        "weak",
        "least",
        "match",
        "characters",
        "enter",
        "forgot",
        "confirm",
    ];
    let is_among = |words: &[&str], word: &str| words.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    value.chars().all(|letter| matches!(letter, '*' | '•' | '…' | ' '))
        || is_among(&STAND_INS, value)
        || value.starts_with("${")
        || value.starts_with("{{")
        || value.trim_end_matches(['.', '!']).split(' ').any(|word| is_among(&COMPLAINTS, word))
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
