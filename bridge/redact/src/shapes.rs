//! Finds secrets by their shape: JWTs, vendors' keys, private keys, and logins in URLs and commands.

use std::{ops::Range, sync::LazyLock};

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::{
    finding::Finding,
    headers::find_in_value,
    names::{self, Name},
    randomness::{is_generated, mixes_letters_and_digits},
    scan_budget::ScanBudget,
    syntax::{leading_quote, quoted_length, starts_word},
    values::{Place, TOKEN, Verdict, judge},
};

static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u)
        eyJ[\w-]+ (?: \.[\w-]* )+
      | (?: sk- | [sr]k_ | whsec_ | gh[pousr]_ | github_pat_ | gl(?:pat|dt|rt|ptt)- | xox[abeprs]- | xapp- | npm_ | pypi-
          | AIza | GOCSPX- | sb_secret_ | sbp_ | hf_ | r8_ | gsk_ | xai- | pplx- | shp(?:at|ss|ca|pa)_ | do[opr]_v1_
          | lin_api_ | ntn_ | PMAK- | sq0(?:atp|csp)- | nfp_ | dckr_pat_ | figd_ | sntry[su]_ | gl(?:sa|c)_ | NRAK-
          | ATATT | pscale_(?:tkn|pw)_ | tskey- | AGE-SECRET-KEY- | xkeysib- | rubygems_ ) [\w-]+
      | (?: SG\. | ya29\. | hv[sb]\. | dp\.(?:pt|st)\. ) [\w-]+ (?: \.[\w-]+ )*
      | A[KS]IA[0-9A-Z]{16} | re_\w{8}_\w{24} | secret_[0-9A-Za-z]{43} | :AA[\w-]{33}
      | (?: hooks\.slack\.com/services | discord(?:app)?\.com/api/webhooks ) /[\w/-]+
      | [Bb]earer (?: \x20 | %20 ) [\w.~+/=-]+
      | PRIVATE\x20KEY (?: \x20BLOCK )? ----- [0-9A-Za-z+/=\\\x20\r\n]+
      | :// [\w.%+-]* (?: : [!\#-&(-.0-;=?-Z^_a-z~]+ )? @
      | @tcp\(
      | \x20 (?: -[upa] | --user | IDENTIFIED\x20BY | identified\x20by )
      | <input\x20 | <meta\x20"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Programs, each with the short flag that takes its password.
const PASSWORD_FLAGS: &[(&str, &str)] = &[
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("mongo", "-p "),
    ("sshpass", "-p "),
    (" login ", "-p "),
    ("redis-cli", "-a "),
];

pub(super) fn find<'a>(text: &'a str, findings: &mut Vec<Finding<'a>>) {
    let (mut at, budget) = (0, ScanBudget::new(text));
    while let Some(shape) = SHAPES.find_at(text, at) {
        let (found, Range { start, end }, count) = (shape.as_str(), shape.range(), findings.len());
        let ending = |secret: &str, kind| Finding::verbatim(text, end - secret.len()..end, Verdict::sure(kind));
        if found.starts_with('<') {
            let tag = budget.limit(&text[end..]);
            budget.spend(find_in_tag(&text[..end + tag.len()], end, findings) - end);
        } else if found.starts_with(' ') {
            findings.extend(in_command(text, start + 1..end));
        } else if found.starts_with('@') {
            let before = &text[text.floor_char_boundary(start.saturating_sub(256))..start];
            let login = before.rsplit([' ', '"', '\'', '\n', '=', '/', '\\']).next().unwrap_or(before);
            find_in_login(text, start - login.len()..start, findings);
        } else if found.starts_with("://") {
            find_in_login(text, start + "://".len()..end - 1, findings);
        } else if found.starts_with("PRIVATE KEY") {
            let body = found.rsplit('-').next().unwrap_or_default();
            let key = body.trim_end_matches('\\');
            if key.len() >= 32 {
                let start = end - body.len();
                findings.push(Finding::verbatim(text, start..start + key.len(), Verdict::sure("key")));
            }
        } else if let Some(rest) = found[1..].strip_prefix("earer") {
            let token = rest.trim_start_matches("%20").trim_start();
            let secret = token.trim_end_matches('.');
            if mixes_letters_and_digits(secret) || is_generated(secret) || secret.len() >= 24 {
                let start = end - token.len();
                findings.push(Finding::verbatim(text, start..start + secret.len(), Verdict::sure(TOKEN)));
            }
        } else if let Some((_, last_step)) = found.rsplit_once('/') {
            findings.extend((last_step.len() >= 20).then(|| ending(last_step, TOKEN)));
        } else if let Some(bot_token) = found.strip_prefix(':') {
            findings.extend(text[..start].ends_with(|it: char| it.is_ascii_digit()).then(|| ending(bot_token, TOKEN)));
        } else if starts_word(text, start) && is_key(found) {
            let key = found.trim_end_matches('.');
            findings.push(Finding::verbatim(text, start..start + key.len(), Verdict::sure("key")));
        }
        // What proves to be no secret may hold one: the `sk-` of `task-ghp_…`.
        budget.spend(found.len());
        at = if findings.len() == count && !budget.is_spent() { start + 1 } else { end };
    }
}

/// A class name such as `sk-fading-circle-12` has no long run of letters and digits.
fn is_key(found: &str) -> bool {
    let is_long_run = |run: &str| run.len() >= 12 && (run.len() >= 32 || run.bytes().any(|byte| byte.is_ascii_digit()));
    let has_key_body = || found.split(['-', '_', '.']).any(is_long_run) || is_generated(found);
    let is_jwt = found.starts_with("eyJ") && found.trim_end_matches('.').contains('.');
    found.len() >= 20 && if found.starts_with("eyJ") { is_jwt } else { found.starts_with("AKIA") || has_key_body() }
}

/// `user:password`, or a token in the user's place.
fn find_in_login<'a>(text: &'a str, login: Range<usize>, findings: &mut Vec<Finding<'a>>) {
    let (user, password) = text[login.clone()].split_once(':').unwrap_or((&text[login.clone()], ""));
    if user.len() >= 12 && is_generated(user)
        || password.is_empty() && user.len() >= 16 && mixes_letters_and_digits(user)
    {
        findings.push(Finding::verbatim(text, login.start..login.start + user.len(), Verdict::sure(TOKEN)));
    }
    // In `http://host:80?to=a@b`, a port and a query come before the `@`.
    let is_port = password.split_once(['?', '#']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let secret = percent_decode_str(password).decode_utf8_lossy();
    if !is_port && let Some(verdict) = judge(Name::Password, &secret, Place::Setting) {
        findings.push(Finding { span: login.end - password.len()..login.end, verdict, secret, quote: "" });
    }
}

/// The password after `curl -u user:`, `mysql -p` or SQL's `IDENTIFIED BY`.
fn in_command(text: &str, flag: Range<usize>) -> Option<Finding<'_>> {
    let line = text[text.floor_char_boundary(flag.start.saturating_sub(200))..flag.start].rsplit('\n').next()?;
    let rest = &text[flag.end..text.floor_char_boundary(flag.end + 256)];
    let argument = rest.strip_prefix([' ', '=']).unwrap_or(rest);
    let quote = leading_quote(argument);
    let start = flag.end + rest.len() - argument.len() + quote.len();
    let argument = &argument[quote.len()..];
    let word_length = || argument.find([' ', '\r', '\n', '"', '\'', '\\']).unwrap_or(argument.len());
    let end = start + if quote.is_empty() { word_length() } else { quoted_length(argument, quote) };
    let takes_password = |(program, own): &(&str, &str)| {
        let is_attached = !rest.starts_with(' ');
        line.contains(program) && text[flag.start..].starts_with(own) && own.ends_with(' ') != is_attached
    };
    let start = match &text[flag.clone()] {
        "-u" | "--user" if line.contains("curl") => start + text[start..end].find(':')? + 1,
        "-p" | "-a" if PASSWORD_FLAGS.iter().any(takes_password) && !line.contains(" run ") => start,
        sql if sql.contains(' ') && !quote.is_empty() && line.to_ascii_lowercase().contains('@') => start,
        sql if sql.starts_with("IDENTIFIED") && !quote.is_empty() => start,
        _ => return None,
    };
    Some(Finding::verbatim(text, start..end, judge(Name::Password, &text[start..end], Place::Setting)?))
}

/// The value of a password field, and of a field or meta tag that is named like a secret. Returns how far it read.
fn find_in_tag<'a>(text: &'a str, mut at: usize, findings: &mut Vec<Finding<'a>>) -> usize {
    let (mut name, mut value) = (None, None);
    while let Some(length) = text[at..].find(['=', '>', '<'])
        && text[at + length..].starts_with('=')
    {
        let attribute = text[at..at + length].rsplit(' ').next().unwrap_or_default();
        let quote = leading_quote(&text[at + length + 1..]);
        let start = at + length + 1 + quote.len();
        let rest = &text[start..];
        let bare_length = || rest.find([' ', '>', '"', '\\']).unwrap_or(rest.len());
        at = start + if quote.is_empty() { bare_length() } else { quoted_length(rest, quote) };
        match (attribute, &text[start..at]) {
            ("type", "checkbox" | "radio" | "submit" | "button") => return at,
            ("type", "password") => name = Some(Name::Password),
            ("name" | "id" | "autocomplete", label) => name = name.or(names::classify(label)),
            ("value" | "content", written) if !written.starts_with('{') => value = Some(start..at),
            _ => {}
        }
    }
    if let (Some(name), Some(value)) = (name, value) {
        find_in_value(text, value, (name, Place::Setting), findings);
    }
    at
}
