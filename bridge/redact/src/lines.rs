//! Redacts a stream line by line, where a secret's name or start may be on an earlier line.

use std::borrow::Cow;

use super::{redactor::Redactor, values::Verdict};

/// The most of a line that is kept to name a value on the next.
const CONTEXT_BYTES: usize = 100;

#[derive(Default)]
pub struct LineRedactor {
    /// A private key has begun, whose lines look harmless one by one.
    is_in_key: bool,
    previous: String,
}

impl LineRedactor {
    pub fn line<'a>(&mut self, redactor: &Redactor, text: &'a str) -> Cow<'a, str> {
        // Tools such as concurrently put a prefix before each line.
        let last_word = text.rsplit(' ').next().unwrap_or(text);
        let is_base64 = || last_word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        if self.is_in_key && !last_word.is_empty() && is_base64() {
            let mark = redactor.marker.mark_found(Verdict { kind: "key", is_sure: last_word.len() >= 16 }, last_word);
            return text.replace(last_word, &mark).into();
        }
        let is_key_header = self.is_in_key && text.contains(": ") && !text.contains("-----");
        let begins_key = text.contains("-----BEGIN") && text.contains("PRIVATE KEY") && text.ends_with("-----");
        self.is_in_key = is_key_header || begins_key && !text.contains("-----END");

        let scanner = redactor.recording(&[]);
        let mut redacted = scanner.text(text);
        if ["value", "\"value\"", "<string>"].iter().any(|start| text.trim_start().starts_with(start)) {
            let both = format!("{}\n{redacted}", self.previous);
            if let Some((_, last)) = scanner.text(&both).rsplit_once('\n') {
                redacted = last.to_owned().into();
            }
        }
        self.previous.clear();
        self.previous.push_str(&redacted[redacted.ceil_char_boundary(redacted.len().saturating_sub(CONTEXT_BYTES))..]);
        redacted
    }
}
