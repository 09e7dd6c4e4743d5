//! Redaction of JSON values, by their keys and by their content.

use std::borrow::Cow;

use serde_json::{Map, Number, Value};

use super::{
    entered,
    names::{self, Name},
    prose,
    scanner::Scanner,
    values::{Place, judge},
};

type Named = Option<(Name, Place)>;

impl Scanner<'_> {
    pub fn value(&self, value: &mut Value) {
        self.values(std::slice::from_mut(value));
    }

    /// Redacts a list in which a label may name the next item, as in `console.log("token:", token)`.
    pub fn values(&self, values: &mut [Value]) {
        if self.marker.is_enabled() {
            self.marker.thoroughly(|| self.list(None, values));
        }
    }

    fn named(&self, name: Named, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(redacted) = self.named_prefix(name, text, text.len()) {
                    *text = redacted;
                }
            }
            Value::Number(number) => {
                if let Some(mark) = self.number_mark(name, number) {
                    *value = mark.into();
                }
            }
            Value::Array(items) => self.list(name, items),
            Value::Object(fields) => self.fields(name, fields),
            _ => {}
        }
    }

    fn number_mark(&self, name: Named, number: &Number) -> Option<String> {
        let name = name.filter(|(name, _)| matches!(name, Name::Password | Name::ShortCode | Name::CardNumber));
        if name.is_none() && self.being_typed.is_none() {
            return None;
        }
        let digits = number.as_u64().filter(|number| *number >= 100)?.to_string();
        if let Some(verdict) = name.and_then(|(name, _)| judge(name, &digits, Place::Nearby)) {
            return Some(self.marker.mark_found(verdict, &digits));
        }
        self.remembered(&digits).into_iter().find(|(span, _)| span.len() == digits.len()).map(|(_, mark)| mark)
    }

    fn list(&self, name: Named, items: &mut [Value]) {
        let (mut previous_label, count) = (None, items.len());
        for (index, item) in items.iter_mut().enumerate() {
            let is_message = name.is_some() && item.as_str().is_some_and(prose::is_message);
            let by_label = previous_label.filter(|_| item.is_string() || item.is_number());
            self.named(by_label.or(name.filter(|_| !is_message)), item);
            previous_label = item.as_str().filter(|_| index + 1 < count).and_then(label);
        }
    }

    fn fields(&self, name: Named, fields: &mut Map<String, Value>) {
        // `{name: "password", value}` and `{token: {value}}` take their value's name from a sibling or the parent.
        let mut value_name = None;
        if fields.contains_key("value") {
            let named_by = |key| names::classify(fields.get(key)?.as_str()?);
            let by_sibling =
                named_by("name").or(named_by("key")).or(named_by("type").filter(|it| *it == Name::Password));
            // Cookies are listed this way too.
            let place = |name| if name == Name::AmbiguousInUrl { Place::Url } else { self.place };
            value_name = by_sibling.map(|name| (name, place(name))).or(name);
        }
        let of_keys = Scanner { being_typed: None, ..*self };
        let mut has_secret_key = false;
        for (key, value) in fields.iter_mut() {
            let name = if key == "value" { value_name } else { names::classify(key).map(|name| (name, self.place)) };
            let is_quantity = value.is_number() && self.being_typed.is_some() && entered::is_quantity_name(key);
            if !is_quantity {
                self.named(name, value);
            }
            has_secret_key |= matches!(of_keys.text(key), Cow::Owned(_));
        }
        if has_secret_key {
            let redacted = |(key, value): (String, Value)| (of_keys.text(&key).into(), value);
            *fields = std::mem::take(fields).into_iter().map(redacted).collect();
        }
    }
}

/// The name that a label ends in. A secret follows "Password:" and "--token" for certain, and "Unexpected token" maybe.
fn label(text: &str) -> Named {
    let words = text.trim_end_matches([':', '=', ' ']);
    let last_word = words.rsplit([' ', '\n']).next()?;
    if !last_word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
        return None;
    }
    let name = names::classify(words)?;
    let place = match last_word == words {
        true if words.starts_with("--") => Place::Setting,
        true if words.len() < text.len() => Place::Data,
        _ => Place::Nearby,
    };
    Some((name, place))
}
