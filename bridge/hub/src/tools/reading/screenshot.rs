use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use tabwire_browser::Document;
use tabwire_protocol::wire::{
    events::{Event, ScreenshotEvent},
    reading::{LeftOut, Screenshot, TakeScreenshot},
};
use tabwire_redact::text::cut;

use crate::tools::{context::Call, definition::Tool, format::event_text, info::Effect, reply::Reply};

/// Clients refuse larger images once a conversation holds many.
const LONGEST_SIDE: u32 = 2000;
const LEFT_OUT_SHOWN: usize = 10;
/// Below this, ordinary text is hard to read.
const LEGIBLE_SCALE: f64 = 0.6;

impl Tool for TakeScreenshot {
    const NAME: &str = "screenshot";
    const DESCRIPTION: &str =
        "An image of the viewport, an element or the full page, redrawn from the DOM. Says what it could not draw.";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: &Call) -> Result<Reply> {
        let tab = call.tab().await?;
        let (redactor, subject) = (call.redactor(), &self);
        let take = |document: Arc<Document>| async move {
            document.driver.screenshot(call.caller(Duration::ZERO), subject).await
        };
        let Screenshot { image, width, height, scale, left_out } = call.read_with(&tab, take).await?;
        let (mime_type, data) = (image.strip_prefix("data:").and_then(|url| url.split_once(";base64,")))
            .filter(|(mime_type, _)| matches!(*mime_type, "image/png" | "image/jpeg"))
            .context("The page sent no image. Try a smaller part of it, with a selector.")?;
        ensure!(width.max(height) <= LONGEST_SIDE, "The page sent an image over {LONGEST_SIDE} px. Reload the page.");

        let selector = self.selector.as_deref().map(|selector| redactor.text(selector).into_owned());
        let taken = ScreenshotEvent { selector, full_page: self.full_page, width, height, scale };
        let summary = event_text::screenshot(&taken);
        call.record(&tab, Event::Screenshot(taken));

        let advice =
            (scale < LEGIBLE_SCALE).then(|| "Text may be too small to read: give a selector for detail.".to_owned());
        let gaps = left_out
            .iter()
            .take(LEFT_OUT_SHOWN)
            .map(|LeftOut { what, why }| format!("not drawn: {} ({})", redactor.quote(what, 200), cut(why, 80)));
        let more =
            (left_out.len() > LEFT_OUT_SHOWN).then(|| format!("not drawn: {} more", left_out.len() - LEFT_OUT_SHOWN));
        Ok(Reply::text([summary].into_iter().chain(advice).chain(gaps).chain(more)).image(data.into(), mime_type))
    }
}
