//! Values without quotes, where the text around them has to say where they end and whether they are code.

use std::{borrow::Cow, ops::Range};

use percent_encoding::percent_decode_str;

use super::Pair;
use crate::{
    finding::Finding,
    headers::{find_in_value, is_scheme},
    names::{self, Name},
    prose,
    randomness::{is_generated, mixes_letters_and_digits},
    syntax::starts_line,
    values::{Place, TOKEN, judge},
};

const WORD_ENDS: &[char] = &[' ', '\t', '\r', '\n', '"', '\\', '`'];
const LINE_ENDS: &[char] = &['\r', '\n', '"', '\\'];

impl<'a> Pair<'a, '_> {
    pub(super) fn find_unquoted(&self, findings: &mut Vec<Finding<'a>>) {
        let is_header = matches!(self.name, Name::Authorization | Name::Cookie | Name::SetCookie);
        let is_assigned = self.separator == "=" || self.separator.starts_with('%');
        if is_header && self.quote.is_empty() && !(is_assigned && self.is_in_url()) {
            return self.find_in_header_line(findings);
        }
        let (value, place) = match self.name {
            Name::CardNumber => (self.grouped_digits(), Place::Url),
            _ if is_assigned && self.is_in_url() => (self.url_value(), Place::Url),
            _ if is_assigned => self.assigned_value(),
            _ => self.listed_value(),
        };
        let name = if self.name == Name::Authorization { Name::Credential(TOKEN) } else { self.name };
        let secret = if place == Place::Url { decode_form(value, name) } else { value.into() };
        let is_json_number = !self.quote.is_empty() && value.parse::<f64>().is_ok();
        let is_code = matches!(name, Name::Password | Name::ShortCode | Name::CardNumber);
        if value.starts_with(['{', '[']) || is_json_number && !is_code {
            return;
        }
        if let Some(verdict) = judge(name, &secret, place) {
            let quote = if is_json_number { self.quote } else { "" };
            findings.push(Finding { span: self.span(value), verdict, secret, quote });
        }
    }

    pub(super) fn find_next_word(&self, place: Place, findings: &mut Vec<Finding<'a>>) {
        let word = self.up_to(WORD_ENDS);
        let value = if place == Place::Setting { word.trim_end_matches('\'') } else { first_item(word) };
        // In a sentence or a help text, an ordinary word comes next.
        let is_unlikely = match place {
            Place::Setting => value.starts_with(['<', '[', '$']) || is_usage(value, self.separator),
            _ => value.len() < 8 && self.name != Name::Password || is_expression(value) || value.contains('='),
        };
        if !is_unlikely || is_generated(value.trim_end_matches('=')) && !value.trim_end_matches('=').contains('=') {
            find_in_value(self.text, self.span(value), (self.name, place), findings);
        }
    }

    fn up_to(&self, ends: &[char]) -> &'a str {
        let rest = self.budget.limit(&self.text[self.value_at..]);
        let length = rest.find(ends).unwrap_or(rest.len());
        self.budget.spend(length);
        &rest[..length]
    }

    fn span(&self, value: &str) -> Range<usize> {
        self.value_at..self.value_at + value.len()
    }

    fn after(&self, value: &str) -> &'a str {
        &self.text[self.span(value).end..]
    }

    fn find_in_header_line(&self, findings: &mut Vec<Finding<'a>>) {
        let line = self.up_to(&['\r', '\n', '"', '\'', '\\', '`', '<']).trim_end();
        let mut words = line.split(' ');
        let (first, second) = (words.next().unwrap_or_default(), words.next());
        let is_opaque = |word: &str| is_generated(word) || mixes_letters_and_digits(word);
        let value = match self.name {
            Name::Authorization if is_scheme(first) || second.is_some_and(is_opaque) => {
                &line[..first.len() + second.map_or(0, |word| word.len() + 1)]
            }
            Name::Authorization if is_opaque(first) => first,
            Name::Authorization => return,
            _ => line,
        };
        find_in_value(self.text, self.span(value), (self.name, Place::Setting), findings);
    }

    fn grouped_digits(&self) -> &'a str {
        let rest = &self.text[self.value_at..];
        let mut end = 0;
        while end < 32 && rest[end..].starts_with(|next: char| next.is_ascii_digit()) {
            end += 1;
            let gap = [" ", "-", "+", "%20"].into_iter().find(|gap| rest[end..].starts_with(gap)).unwrap_or_default();
            let is_complete = rest[..end].bytes().filter(u8::is_ascii_digit).count() >= 15 && gap == " ";
            if !is_complete && rest[end + gap.len()..].starts_with(|next: char| next.is_ascii_digit()) {
                end += gap.len();
            }
        }
        &rest[..end]
    }

    fn is_in_url(&self) -> bool {
        if self.separator.starts_with('%')
            || self.before.ends_with(['?', '&', '#', '['])
            || self.before.ends_with("&amp;")
        {
            return true;
        }
        let word = self.up_to(WORD_ENDS);
        let has_next_pair = word.split_once('&').is_some_and(|(_, next)| next.contains('='));
        let is_whole_text = self.before.is_empty() && self.after(word).is_empty();
        !names::is_variable(self.written) && !self.is_flag() && (has_next_pair || is_whole_text)
    }

    fn url_value(&self) -> &'a str {
        let word = self.up_to(&[' ', '\t', '\r', '\n', '"', '\\', '`', '<', '>', '&']);
        let end = if self.separator.starts_with('%') { word.find("%26") } else { word.find('#') };
        let value = &word[..end.unwrap_or(word.len())];
        let after = self.after(value);
        if after.starts_with('&') || after.is_empty() && !self.before.contains(' ') {
            return value;
        }
        without_position(value.trim_end_matches(['\'', ')', ',', ';', '.']))
    }

    /// After `=` with no spaces: a variable, a flag, a connection string, a properties file, or minified code.
    fn assigned_value(&self) -> (&'a str, Place) {
        let word = self.up_to(WORD_ENDS);
        let dotted_start = self.before_dotted_name();
        if names::is_variable(self.written) || self.is_flag() {
            let value = if self.before.ends_with(';') { until_next_setting(word) } else { word };
            let is_in_code = self.before.ends_with('.') || value.starts_with("process.env");
            let value = if dotted_start.ends_with('\'') { value.split('\'').next().unwrap_or(value) } else { value };
            return (value.trim_end_matches([';', ',']), if is_in_code { Place::Nearby } else { Place::Setting });
        }
        if self.before.trim_end().ends_with(';') && !self.before.ends_with('.') {
            let value = until_next_setting(word);
            return (value, if is_expression(value) { Place::Nearby } else { Place::Setting });
        }
        if starts_line(dotted_start) && !word.contains(';') {
            let line = self.up_to(LINE_ENDS).trim_end();
            if prose::is_label(line) || prose::is_caption(line) && line.contains(' ') {
                return (line, Place::Data);
            }
            if !is_expression(word) {
                return (word.trim_end_matches(','), Place::Setting);
            }
        }
        let value = first_item(word);
        (value, if self.before.ends_with('.') || is_expression(value) { Place::Nearby } else { Place::Setting })
    }

    /// After `:` or a spaced `=`: a line of YAML or of an INI file, a sentence, or code.
    fn listed_value(&self) -> (&'a str, Place) {
        let start = self.before_dotted_name();
        let is_entry = self.separator.contains("value") || names::is_variable(self.written) || starts_line(start);
        if is_entry && self.quote.is_empty() && self.separator.ends_with([' ', '\t']) {
            let line = self.up_to(LINE_ENDS);
            let value = line.split(" #").next().unwrap_or(line).trim_end();
            let is_statement = value.ends_with([',', ';', '{', '}', '(', '|', '>']) || value.contains(", ");
            let is_single = !value.contains(' ') || prose::is_prose(value) && starts_line(start);
            if is_single && !is_statement && !is_expression(value) && !self.after(line).starts_with('"') {
                return (value, Place::Data);
            }
        }
        let word = self.up_to(WORD_ENDS);
        let is_last = self.after(word).is_empty() || self.after(word).starts_with(['\r', '\n']);
        let whole = word.trim_end_matches([',', ';', '.', ')', '}']);
        let value =
            if is_last && self.quote.is_empty() && mixes_letters_and_digits(whole) { whole } else { first_item(word) };
        (value, Place::Nearby)
    }
}

/// Up to what ends an item in a list, a sentence or a tag.
fn first_item(word: &str) -> &str {
    let item = word.split([',', ';', '}', ']', ')', '<', '>']).next().unwrap_or(word);
    without_position(item.trim_end_matches(['\'', '.']))
}

fn until_next_setting(word: &str) -> &str {
    word.split(';').next().unwrap_or(word).trim_end_matches('\'')
}

/// `getToken()`, `form.password`, `env["KEY"]`, `$secret` or `new_password`.
fn is_expression(value: &str) -> bool {
    let head = value.trim_start_matches('$');
    let rest = head.trim_start_matches(|letter: char| letter.is_ascii_alphabetic() || matches!(letter, '_' | '.'));
    let path = &head[..head.len() - rest.len()];
    let is_call = rest.starts_with(['(', '[']) && (rest.len() == 1 || rest.ends_with([')', ']', ',', ';']));
    let names_credential =
        || path.contains(|it: char| it == '_' || it.is_ascii_uppercase()) && names::classify(path).is_some();
    let is_reference = rest.is_empty() && (head.len() < value.len() || path.contains('.') || names_credential());
    !path.is_empty() && (is_call || is_reference) && !is_generated(path)
}

/// What follows a flag in a help text: its argument's name, its description in another column, or a sentence.
fn is_usage(word: &str, separator: &str) -> bool {
    separator.len() > 1
        || word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        || names::is_among("flag option argument or and to if for with when must value", word)
}

/// In a stack, a line and column follow the URL.
fn without_position(value: &str) -> &str {
    let mut parts = value.rsplitn(3, ':');
    let has_position = parts.by_ref().take(2).all(|number| number.parse::<u32>().is_ok());
    parts.next().filter(|_| has_position).unwrap_or(value)
}

/// A `+` is a space in what a person typed into a form, and itself in a token that was pasted into a URL.
fn decode_form(value: &str, name: Name) -> Cow<'_, str> {
    let is_typed = matches!(name, Name::Password | Name::PossiblePassword | Name::ShortCode | Name::CardNumber);
    if is_typed && value.contains('+') {
        return percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned().into();
    }
    percent_decode_str(value).decode_utf8_lossy()
}
