use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use anyhow::ensure;
use regex::{Captures, Regex};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwire_protocol::wire::reading::{Markup, Query};

use super::SECRET_KIND;
use crate::{
    redact::Redactor,
    reply::Reply,
    tools::{Call, Effect, Scope, Tool},
};

/// Bytes of markup in one reply.
const MARKUP_LIMIT: usize = 50_000;

#[derive(Deserialize, JsonSchema)]
pub struct GetHtml {
    selector: String,
}

impl Tool for GetHtml {
    const NAME: &str = "get_html";
    const DESCRIPTION: &str = "An element's outer HTML, 50 KB at a time.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::AnyTab;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let (tab, offset, redactor) = (call.tab().await?, call.offset, &call.hub.redactor);
        let markup: Markup = call.read(&tab, Self::NAME, &Query { selector: self.selector, offset }).await?;
        let masked = mask_fields(redactor, &markup.html, &markup.secrets);
        // Offsets count in the redacted whole, so that no secret lies across two replies.
        let html = redactor.text(&masked);
        let total = html.len();
        ensure!(
            offset == 0 || offset < total,
            "The markup has only {total} bytes, so offset={offset} is past the end."
        );
        let start = html.floor_char_boundary(offset);
        let end = html.floor_char_boundary(start + MARKUP_LIMIT);

        let body = json!({ "tag": markup.tag, "html": html[start..end], "truncated": end < total || markup.truncated });
        // JSON spells a byte with at most six.
        let reply = Reply::json(body).with_body_limit(7 * MARKUP_LIMIT);
        Ok(match (end < total, markup.truncated) {
            (true, _) => {
                reply.left_out(format!("Showing bytes {} to {end} of {total}; offset={end} gives the next.", start + 1))
            }
            (false, true) => {
                reply.left_out("The page sent only this much of the markup. Select a smaller element for the rest.")
            }
            (false, false) => reply,
        })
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
        secrets.iter().map(|secret| (&**secret, redactor.mark(SECRET_KIND, secret))).collect();
    FIELD_VALUE.replace_all(html, |field: &Captures| {
        let (_, [start, written]) = field.extract();
        let entities = [("&quot;", "\""), ("&lt;", "<"), ("&gt;", ">"), ("&nbsp;", "\u{a0}"), ("&amp;", "&")];
        let value = entities.iter().fold(written.to_owned(), |value, (entity, text)| value.replace(entity, text));
        format!("{start}{}", marks.get(&*value).filter(|mark| **mark != value).map_or(written, |mark| mark))
    })
}
