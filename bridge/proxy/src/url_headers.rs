//! The response headers that lead the browser to a URL, and where in each the URL stands.

use hyper::header::{HeaderName, HeaderValue, LINK, REFRESH};
use serde_json::Value;

use crate::headers;

/// HTTP's own, and by the same habit those of htmx, Inertia, Unpoly, Turbolinks, Remix and Next.js.
const NAME_ENDINGS: [&str; 3] = ["location", "redirect", "-url"];

/// Passes each URL in the header through `replace`, which may be given the text after the URL too.
pub fn rewrite(name: &HeaderName, value: &mut HeaderValue, replace: impl Fn(&str) -> String) {
    let Some(text) = headers::text_of(value) else { return };
    let rewritten = if name == REFRESH {
        let (start, url) = text.split_at(refresh_url_start(text));
        format!("{start}{}", replace(url))
    } else if name == LINK {
        text.split_inclusive(['<', '>']).map(|part| replace_before(part, '>', &replace)).collect()
    } else if NAME_ENDINGS.iter().any(|ending| name.as_str().ends_with(ending)) {
        with_json_path(text, &replace).unwrap_or_else(|| replace(text))
    } else {
        return;
    };
    if let Ok(rewritten) = HeaderValue::try_from(rewritten) {
        *value = rewritten;
    }
}

fn replace_before(part: &str, end: char, replace: impl Fn(&str) -> String) -> String {
    part.strip_suffix(end).map_or(part.into(), |url| format!("{}{end}", replace(url)))
}

/// <https://html.spec.whatwg.org/#shared-declarative-refresh-steps>
fn refresh_url_start(text: &str) -> usize {
    let mut rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".;, \t".contains(c));
    if rest.get(..3).is_some_and(|word| word.eq_ignore_ascii_case("url")) {
        rest = rest[3..].trim_start_matches(['=', ' ', '\t']);
    }
    text.len() - rest.trim_start_matches(['\'', '"']).len()
}

/// `HX-Location` may be an object with a `path`.
fn with_json_path(text: &str, replace: impl Fn(&str) -> String) -> Option<String> {
    let mut object: Value = serde_json::from_str(text).ok()?;
    let path = replace(object["path"].as_str()?);
    if object["path"] == path {
        return None;
    }
    object["path"] = path.into();
    Some(object.to_string())
}
