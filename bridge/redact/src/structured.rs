//! Redaction of JSON values, by their keys and by their content.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{
    Redactor,
    names::{self, Name, PASSWORD},
};

impl Redactor {
    pub fn value(&self, value: &mut Value) {
        self.values(std::slice::from_mut(value));
    }

    /// Redacts a list in which a label may name the next item, as in `console.log("token:", token)`.
    pub fn values(&self, values: &mut [Value]) {
        if self.is_enabled() {
            self.thoroughly(|| self.list(None, values));
        }
    }

    fn named(&self, name: Option<Name>, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(redacted) = self.named_prefix(name, text, text.len()) {
                    *text = redacted;
                }
            }
            Value::Number(number) if name == Some(Name::Secret(PASSWORD)) && number.as_u64() >= Some(1000) => {
                *value = self.mark(PASSWORD, &number.to_string()).into();
            }
            Value::Array(items) => self.list(name, items),
            Value::Object(fields) => self.fields(name, fields),
            _ => {}
        }
    }

    fn list(&self, name: Option<Name>, items: &mut [Value]) {
        let mut previous_label = None;
        for item in items {
            let is_plausible = item.as_str().is_some_and(names::looks_random);
            let by_label = previous_label.and_then(|(name, is_certain)| (is_certain || is_plausible).then_some(name));
            self.named(by_label.filter(|_| item.is_string()).or(name), item);
            previous_label = item.as_str().and_then(label);
        }
    }

    fn fields(&self, name: Option<Name>, fields: &mut Map<String, Value>) {
        // `{name: "password", value}` and `{token: {value}}` name their value from beside it and from above.
        let named_by = |key| names::classify(fields.get(key)?.as_str()?);
        let by_sibling =
            named_by("name").or(named_by("key")).or(named_by("type").filter(|it| *it == Name::Secret(PASSWORD)));
        let mut has_secret_key = false;
        for (key, value) in fields.iter_mut() {
            let inherited = if key == "value" { by_sibling.or(name) } else { None };
            self.named(names::classify(key).or(inherited), value);
            has_secret_key |= matches!(self.text(key), Cow::Owned(_));
        }
        if has_secret_key {
            *fields = std::mem::take(fields).into_iter().map(|(key, value)| (self.text(&key).into(), value)).collect();
        }
    }
}

/// The name that a label ends in, and whether a secret follows for certain: it does after "Password:", and may after
/// "Unexpected token".
fn label(text: &str) -> Option<(Name, bool)> {
    let words = text.trim_end_matches([':', '=', ' ']);
    let last_word = words.rsplit([' ', '\n']).next()?;
    let is_name = last_word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let name = names::classify(words).or_else(|| names::classify(last_word)).filter(|_| is_name)?;
    Some((name, name == Name::Secret(PASSWORD) && last_word == words && words.len() < text.len()))
}
