//! The values of form fields, and other texts of an element, made safe to show.

use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;
use tabwire_protocol::wire::acting::Field;
use tabwire_redact::{FIELD_KIND, Redactor};

/// How many characters of an element's text a summary has.
pub const TEXT_SHOWN: usize = 200;

pub fn shown_value(redactor: &Redactor, Field { value, secret, .. }: &Field) -> String {
    if *secret && !value.is_empty() { redactor.mark(FIELD_KIND, value) } else { redactor.text(value).into_owned() }
}

/// Cuts a string to `max` characters, after redacting it, since half of a secret is not recognised.
pub fn shorten(redactor: &Redactor, value: Option<&mut Value>, max: usize) {
    let Some(Value::String(text)) = value.filter(|value| value.as_str().is_some_and(|text| text.len() > max)) else {
        return;
    };
    *text = redactor.text(text).into_owned();
    if text.chars().count() > max {
        *text = text.chars().take(max - 1).chain(['…']).collect();
    }
}

pub fn mask(redactor: &Redactor, value: Option<&mut Value>) {
    if let Some(Value::String(secret)) = value {
        *secret = redactor.mark(FIELD_KIND, secret);
    }
}

/// Replaces each field's value that is one of `secrets`. The redactor alone would pass one as plain as "1234".
pub fn mask_fields<'a>(redactor: &Redactor, html: &'a str, secrets: &[String]) -> Cow<'a, str> {
    static FIELD_VALUE: LazyLock<Regex> = LazyLock::new(|| {
        let attribute = r#"(?: [^ =>]+="[^"]*")"#;
        let pattern =
            format!(r#"(<(?:input|[a-z0-9]+-[a-z0-9-]*){attribute}*? value=")([^"]*)|(<textarea{attribute}*>)([^<]*)"#);
        Regex::new(&pattern).expect("the pattern is valid")
    });
    if secrets.is_empty() {
        return html.into();
    }
    let marks: HashMap<&str, String> =
        secrets.iter().map(|secret| (&**secret, redactor.mark(FIELD_KIND, secret))).collect();
    FIELD_VALUE.replace_all(html, |field: &Captures| {
        let (_, [start, written]) = field.extract();
        let entities = [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&nbsp;", "\u{a0}"), ("&amp;", "&")];
        let value = entities.iter().fold(written.to_owned(), |value, (entity, text)| value.replace(entity, text));
        format!("{start}{}", marks.get(&*value).filter(|mark| **mark != value).map_or(written, |mark| mark))
    })
}
