use anyhow::bail;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwire_protocol::wire::reading;

use crate::tools::{
    context::Call,
    definition::Tool,
    format::{
        fields::mask_fields,
        paging::{Order, Paging},
    },
    info::{Effect, Scope},
    reply::Reply,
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
        let (tab, offset, redactor) = (call.tab().await?, call.offset, &call.redactor());
        let markup = call.read(&tab, &reading::GetHtml { selector: self.selector }).await?;
        let masked = mask_fields(redactor, &markup.html, &markup.secrets);
        // Offsets count in the redacted whole, so that no secret lies across two replies.
        let html = redactor.text(&masked);
        let total = html.len();
        let start = html.floor_char_boundary(offset);
        let end = html.floor_char_boundary(start + MARKUP_LIMIT);
        let paging =
            Paging { offset: if offset < total { start } else { offset }, shown: end - start, total, unit: "bytes" };
        if let Some(problem) = paging.past_the_end() {
            bail!(problem);
        }
        let body = json!({ "tag": markup.tag, "html": html[start..end], "truncated": end < total || markup.truncated });
        // JSON spells a byte with at most six.
        let reply = Reply::json(body).with_body_limit(7 * MARKUP_LIMIT);
        let cut_by_page = "The page sent only this much of the markup. Select a smaller element for the rest.";
        Ok(reply.left_out(paging.notice(Order::Sequence).or(markup.truncated.then(|| cut_by_page.into()))))
    }
}
