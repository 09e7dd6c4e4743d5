//! What a name says about its value.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

/// With these, `token` is a credential whatever its value looks like.
const CREDENTIAL_TOKEN_QUALIFIERS: &str = "access refresh id auth oauth api bearer session csrf xsrf middleware jwt \
    reset secret private personal bot security verification authenticity remember login";
/// With these, `token` is a place in a list or an asset that is traded.
const OTHER_TOKEN_QUALIFIERS: &str = "previous continuation pagination cursor resume sync cancel cancellation \
    buy sell source src destination dst dest input output native wrapped reward staking collateral underlying";
/// With these, `key` may be a credential, or else the name of something.
const POSSIBLE_KEY_QUALIFIERS: &str = "access auth session license licence subscription role account admin functions \
    unseal recovery app application client consumer service server shared deploy write hmac jwt ssh aes crypto webhook stripe openai \
    anthropic sendgrid mailgun aws google maps";
/// Even in the name of an environment variable, these make `key` ordinary.
const ORDINARY_KEY_QUALIFIERS: &str =
    "public publishable site cache storage primary foreign partition sort object idempotency";
/// A name with one of these is about a credential, as `changePassword` is, and seldom holds one.
const INTERFACE_WORDS: &str = "change forgot forgotten reset show hide enter choose set update your invalid incorrect \
    wrong weak toggle has is require required missing with without no use create edit generate copy recover lost icon";

/// The words of `names.json`, by which the page script also recognises secret fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SharedWords {
    keywords: String,
    passwords: Vec<String>,
    password_abbreviations: Vec<String>,
    short_codes: Vec<String>,
    code_qualifiers: Vec<String>,
    secrets: Vec<String>,
    tokens: Vec<String>,
    ordinary_token_qualifiers: Vec<String>,
    forgery_tokens: Vec<String>,
    key_qualifiers: Vec<String>,
    card_numbers: Vec<String>,
    suffixes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Name {
    Password,
    /// `pass`, `pwd`, `resetPassword`: a password only if the value looks like one.
    PossiblePassword,
    /// A PIN, a one-time code, or a card's security code.
    ShortCode,
    CardNumber,
    /// `accessToken`, `apiKey`, `secret`, with the kind for the mark.
    Credential(&'static str),
    /// `auth`, `jwt`, `STRIPE_KEY`: a credential if the value mixes letters and digits.
    PossibleCredential(&'static str),
    /// `token`, `appKey`: words with other meanings, so a credential only if the value is no word or identifier.
    Ambiguous(&'static str),
    /// `key`, `code`, `sid`: ordinary data, except in a URL or a cookie.
    AmbiguousInUrl,
    SessionId,
    /// Its value is a scheme and a secret.
    Authorization,
    Cookie,
    SetCookie,
}

/// What a word means at the end of a name.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Password,
    Abbreviation,
    Token,
    Key,
    Code,
    Phrase,
    Suffix,
    /// Only as a whole word.
    Word(Name),
    /// Also where words run together, as in `PHPSESSID`.
    Joined(Name),
}

struct Vocabulary {
    shared: SharedWords,
    endings: HashMap<String, Ending>,
    /// The endings that count without a break before them.
    joined: Vec<(String, Ending)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    use {Ending::*, Name::*};
    let shared: SharedWords = serde_json::from_str(include_str!("../names.json")).expect("names.json is valid");
    let own = |words: &str| Vec::from_iter(words.split(' ').map(String::from));
    let mut endings = HashMap::new();
    for (words, ending) in [
        (shared.passwords.clone(), Ending::Password),
        (shared.password_abbreviations.clone(), Abbreviation),
        (own("dbpass userpass smtppass requirepass storepass keypass"), Joined(Name::Password)),
        (shared.short_codes.clone(), Word(ShortCode)),
        (shared.card_numbers.clone(), Joined(CardNumber)),
        (own("card cc pan number"), Word(CardNumber)),
        (shared.secrets.clone(), Joined(Credential("secret"))),
        (shared.tokens.clone(), Token),
        (shared.forgery_tokens.clone(), Joined(PossibleCredential("token"))),
        (own("auth jwt bearer credential credentials secrets"), Word(PossibleCredential("token"))),
        (own("apikeys codeverifier"), Joined(PossibleCredential("token"))),
        (own("tokens refresh salt"), Word(Ambiguous("token"))),
        (own("key"), Key),
        (own("code codes"), Code),
        (own("phrase mnemonic"), Phrase),
        (own("sig signature sid session"), Word(AmbiguousInUrl)),
        (own("sessionid sessid"), Joined(SessionId)),
        (own("authorization"), Joined(Authorization)),
        (own("cookie cookies"), Word(Cookie)),
        (shared.suffixes.clone(), Suffix),
        (own("b prod production dev test live staging old new plain raw data"), Suffix),
    ] {
        endings.extend(words.into_iter().map(|word| (word, ending)));
    }
    let is_joined = |ending: &Ending| matches!(ending, Ending::Password | Token | Key | Joined(_));
    let joined = endings.iter().filter(|(_, ending)| is_joined(ending)).map(|(word, it)| (word.clone(), *it)).collect();
    Vocabulary { shared, endings, joined }
});

/// A pattern that occurs in every name that [`classify`] accepts.
pub(super) fn keywords() -> &'static str {
    &VOCABULARY.shared.keywords
}

/// Goes by how the name ends: `accessToken` is a secret, and `token_type` is not.
pub(super) fn classify(name: &str) -> Option<Name> {
    let Vocabulary { shared, endings, joined } = &*VOCABULARY;
    let spaced = words_of(name);
    let mut words = spaced.as_str();
    let (before, last, ending) = loop {
        let (before, last) = words.rsplit_once(' ')?;
        match endings.get(last) {
            Some(Ending::Suffix) => words = before,
            Some(ending) => break (before, last, *ending),
            None => {
                let (rest, ending) = joined.iter().find_map(|(word, it)| Some((strip_word(words, word)?, *it)))?;
                break (rest, last, ending);
            }
        }
    };
    let qualifier = before.rsplit(' ').next().unwrap_or_default();
    let is_listed = |list: &[String]| list.iter().any(|word| word == qualifier);
    let is_interface = || before.split(' ').any(|word| is_among(INTERFACE_WORDS, word));

    Some(match ending {
        Ending::Password if is_interface() && !is_variable(name) => Name::PossiblePassword,
        Ending::Password => Name::Password,
        Ending::Abbreviation if is_variable(name) && !qualifier.is_empty() => Name::Password,
        Ending::Abbreviation if is_among("db user smtp mail admin root auth", qualifier) => Name::Password,
        Ending::Abbreviation => Name::PossiblePassword,
        Ending::Token if is_listed(&shared.ordinary_token_qualifiers) => return None,
        Ending::Token if is_among(OTHER_TOKEN_QUALIFIERS, qualifier) => return None,
        Ending::Token if is_among(CREDENTIAL_TOKEN_QUALIFIERS, qualifier) => Name::Credential("token"),
        Ending::Token if is_variable(name) => Name::PossibleCredential("token"),
        Ending::Token => Name::Ambiguous("token"),
        Ending::Key if is_listed(&shared.key_qualifiers) || before.ends_with("secret access") => {
            Name::Credential("key")
        }
        Ending::Key if is_among(ORDINARY_KEY_QUALIFIERS, qualifier) => return None,
        Ending::Key if is_variable(name) && last == "key" => Name::PossibleCredential("key"),
        Ending::Key if is_among(POSSIBLE_KEY_QUALIFIERS, qualifier) => Name::Ambiguous("key"),
        Ending::Code if is_listed(&shared.code_qualifiers) || before.ends_with("one time") => Name::ShortCode,
        Ending::Key | Ending::Code if qualifier.is_empty() => Name::AmbiguousInUrl,
        Ending::Phrase if is_among("pass seed recovery", qualifier) || is_variable(name) => Name::Password,
        Ending::Word(Name::Cookie) if qualifier == "set" => Name::SetCookie,
        Ending::Word(Name::CardNumber) if last == "number" && !is_among(" card cc account", qualifier) => return None,
        Ending::Word(name) | Ending::Joined(name) => name,
        Ending::Key | Ending::Code | Ending::Phrase | Ending::Suffix => return None,
    })
}

/// Like [`classify`], for the key of a cookie or of a stored value, where `session` and `sid` mean a credential.
pub(super) fn classify_stored(name: &str) -> Option<Name> {
    classify(name).or_else(|| {
        let is_session = words_of(name).split(' ').any(|word| is_among("sess session auth remember jwt", word));
        is_session.then_some(Name::AmbiguousInUrl)
    })
}

/// In capitals, as environment variables are.
pub(super) fn is_variable(name: &str) -> bool {
    let last = name.rsplit([' ', '.']).next().unwrap_or(name);
    !last.bytes().any(|byte| byte.is_ascii_lowercase())
}

pub(super) fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The last words of a name in lower case, each after a space: ` x api key` for `X-APIKey2`.
pub(super) fn words_of(name: &str) -> String {
    let bytes = &name.as_bytes()[name.len().saturating_sub(48)..];
    let mut words = String::with_capacity(bytes.len() + 8);
    let mut previous = b' ';
    for (at, &byte) in bytes.iter().enumerate() {
        if byte.is_ascii_alphabetic() {
            let is_capitalised = byte.is_ascii_uppercase()
                && (previous.is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
            if is_capitalised || !previous.is_ascii_alphabetic() {
                words.push(' ');
            }
            words.push(byte.to_ascii_lowercase().into());
        }
        previous = byte;
    }
    words
}

/// What comes before `ending`, which may be spread over several words.
fn strip_word<'a>(words: &'a str, ending: &str) -> Option<&'a str> {
    let (words_bytes, mut end) = (words.as_bytes(), words.len());
    for &letter in ending.as_bytes().iter().rev() {
        if end > 0 && words_bytes[end - 1] == b' ' {
            end -= 1;
        }
        if end == 0 || words_bytes[end - 1] != letter {
            return None;
        }
        end -= 1;
    }
    Some(words[..end].trim_end())
}
