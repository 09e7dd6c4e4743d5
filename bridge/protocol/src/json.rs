//! JSON as JavaScript writes it.

use std::borrow::Cow;

/// Replaces each unpaired surrogate escape with U+FFFD. `JSON.stringify` writes them, and Rust strings cannot hold them.
pub fn replace_lone_surrogates(json: &str) -> Cow<'_, str> {
    let mut replaced = Cow::Borrowed(json);
    if !json.contains("\\ud") && !json.contains("\\uD") {
        return replaced;
    }
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut at = 0;
    while at < json.len() {
        at += match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => 12,
            Some(0xD800..=0xDFFF) => {
                replaced.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ if json.as_bytes()[at] == b'\\' => 2,
            _ => 1,
        };
    }
    replaced
}

#[cfg(test)]
mod tests {
    use tabwire_fuzz::fuzz;

    use super::*;

    #[test]
    fn only_unpaired_surrogates_change() {
        for (json, text) in [
            (r#""a\ud83db""#, "a\u{fffd}b"),
            (r#""\uDE00\ud83d\ude00é\ud83d""#, "\u{fffd}😀é\u{fffd}"),
            (r#""\\ud83d""#, "\\ud83d"),
        ] {
            assert_eq!(serde_json::from_str::<String>(&replace_lone_surrogates(json)).unwrap(), text);
        }
    }

    #[test]
    fn fuzz_replacing() {
        fuzz(&[r#"["a\ud83d\ude00\\","\uDE00é\n"]"#], r"\ud83d|\uDE00|\u|\ud|\\|d800|\u0041|+", |json| {
            let replaced = replace_lone_surrogates(json);
            assert_eq!(replace_lone_surrogates(&replaced), replaced);
            if serde_json::from_str::<Vec<String>>(json).is_ok() {
                assert_eq!(replaced, json);
            }
            // Raw JSON is checked for everything but its surrogates.
            let raw = serde_json::from_str::<Vec<&serde_json::value::RawValue>>(json);
            if raw.is_ok_and(|items| items.iter().all(|item| item.get().starts_with('"'))) {
                serde_json::from_str::<Vec<String>>(&replaced).unwrap();
            }
        });
    }
}
