//! Recognises the labels and messages that translation files and error responses keep under a credential's name.

use super::{names::is_among, randomness::is_generated};

/// What languages in the Latin script call a password. Text in any other script counts as a label anyway.
const PASSWORD_WORDS: &str = "password|passphrase|passcode|passe|passwort|kennwort|wachtwoord|wagwoord|contraseña\
    |contrasenya|contrasinal|clave|senha|pasahitz|lösenord|adgangskode|kodeord|passord|lykilorð|salasana|salasõna|parool|parol\
    |slaptažod|hasł|heslo|hesla|geslo|gesla|lozink|zapork|jelsz|şifre|şifrə|fjalëkalim|sandi|laluan|khẩu|nenosiri\
    |nywila|cyfrinair|pasfhocal|pasvort|token|jeton";
/// How the rest of a sentence starts, as in `"password":"is too short"`.
const MESSAGE_OPENINGS: &str = "is must should can't cannot does doesn't has too required invalid incorrect missing \
    expired not";

/// A label or a message, in any language. A passphrase such as "my weak spot" is neither.
pub(super) fn is_label(value: &str) -> bool {
    if is_message_key(value) {
        return true;
    }
    if !is_prose(value) {
        return false;
    }
    let is_other_script = value.chars().any(|letter| letter.is_alphabetic() && !is_latin(letter));
    let opening = value.split([' ', '.']).next().unwrap_or_default();
    is_other_script || is_among(MESSAGE_OPENINGS, opening) || is_sentence(value) || mentions_password(value)
}

/// Words that start with a capital, such as "API key" or "USDC".
pub(super) fn is_caption(value: &str) -> bool {
    value.starts_with(char::is_uppercase) && is_prose(value) && !is_generated(value)
}

/// Could be an item in a list of validation messages.
pub(super) fn is_message(value: &str) -> bool {
    is_caption(value) || value.contains(' ') && is_prose(value)
}

/// Made of words, numbers, punctuation and placeholders such as `{min}`.
pub(super) fn is_prose(value: &str) -> bool {
    let is_word = |word: &str| {
        let core = word.trim_matches(|sign: char| ".,:;!?()'\"*".contains(sign));
        let is_template = word.contains(['{', '}', '<', '>']) || word.starts_with('%');
        let is_part_of_sentence = word.len() < value.len();
        let is_letters = |part: &str| {
            let has_inner_capital =
                part.as_bytes().windows(2).any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase());
            part.chars().all(|letter| letter.is_ascii_alphabetic() || !letter.is_ascii())
                && (is_part_of_sentence || !has_inner_capital)
        };
        core.split(|sign| "-'/(".contains(sign) || sign == '.' && is_part_of_sentence).all(is_letters)
            || is_part_of_sentence && (is_template || core.len() <= 3)
            || word.chars().any(|letter| letter.is_alphabetic() && !is_latin(letter))
    };
    value.chars().any(char::is_alphabetic) && value.split_whitespace().all(is_word)
}

fn is_latin(letter: char) -> bool {
    matches!(letter, '\0'..='\u{2af}' | '\u{1e00}'..='\u{1eff}')
}

/// Starts with a capital, and has a full stop or a short word such as "is" or "de".
fn is_sentence(value: &str) -> bool {
    let Some((_, rest)) = value.split_once(' ') else { return false };
    let has_short_word = value.split(' ').any(|word| word.chars().count() <= 3);
    let is_finished = rest.ends_with(['.', '?', ':', '…']);
    let is_english_message = rest.split(' ').any(|word| is_among(MESSAGE_OPENINGS, word));
    value.starts_with(|first: char| first.is_uppercase() || "¿¡".contains(first))
        && (has_short_word || is_finished || is_english_message)
}

/// As a word of its own, or in a capitalised compound. `mysecretpassword` is a password.
fn mentions_password(value: &str) -> bool {
    let (lower, is_capitalised) = (value.to_lowercase(), value.starts_with(char::is_uppercase));
    PASSWORD_WORDS.split('|').any(|word| {
        let is_inflection = |it: &str| it.strip_prefix(word).is_some_and(|ending| ending.len() <= 3);
        if is_capitalised { lower.contains(word) } else { lower.split(' ').any(is_inflection) }
    })
}

/// A route or a key of a translation, such as `/account/password` or `auth.password.label`.
fn is_message_key(value: &str) -> bool {
    (value.starts_with('/') || value.matches('.').count() >= 2 || value.bytes().all(|it| !it.is_ascii_lowercase()))
        && value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"./_-".contains(&byte))
        && value.to_ascii_lowercase().contains("password")
}
