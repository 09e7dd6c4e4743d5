use anyhow::{Context, Result, ensure};
use tabwire_protocol::wire::{
    events::{Event, Remark},
    reading::{LeftOut, Screenshot, TakeScreenshot},
};

use crate::{
    clock,
    reply::Reply,
    text::cut,
    tools::{Call, Effect, Tool},
};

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
        let (tab, hub) = (call.tab().await?, &call.hub);
        let Screenshot { image, width, height, scale, left_out } = call.read(&tab, Self::NAME, &self).await?;
        let (mime_type, data) = (image.strip_prefix("data:").and_then(|url| url.split_once(";base64,")))
            .filter(|(mime_type, _)| matches!(*mime_type, "image/png" | "image/jpeg"))
            .context("The page sent no image. Try a smaller part of it, with a selector.")?;
        ensure!(width.max(height) <= LONGEST_SIDE, "The page sent an image over {LONGEST_SIDE} px. Reload the page.");

        let subject = match self.selector.as_deref().filter(|selector| !selector.is_empty()) {
            Some(selector) => hub.redactor.quote(selector, 200),
            None if self.full_page => "The full page".into(),
            None => "The viewport".into(),
        };
        let mut summary = format!("{subject}, {width}x{height} px");
        if scale != 1.0 {
            summary += &format!(", at {:.0}% of CSS size", scale * 100.0);
        }
        hub.journal.record(
            &tab.source(),
            clock::now(),
            Event::Screenshot(Remark { text: summary.clone(), ..Default::default() }),
        );

        let advice =
            (scale < LEGIBLE_SCALE).then(|| "Text may be too small to read: give a selector for detail.".to_owned());
        let gaps = left_out
            .iter()
            .take(LEFT_OUT_SHOWN)
            .map(|LeftOut { what, why }| format!("not drawn: {} ({})", hub.redactor.quote(what, 200), cut(why, 80)));
        let more =
            (left_out.len() > LEFT_OUT_SHOWN).then(|| format!("not drawn: {} more", left_out.len() - LEFT_OUT_SHOWN));
        Ok(Reply::text([summary].into_iter().chain(advice).chain(gaps).chain(more)).image(data.into(), mime_type))
    }
}
