use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use tabwire_protocol::wire::panel::{Alternative, Note, NoteState, ShowCommand};
use tabwire_redact::text::cut;

use crate::{
    services::inbox::{Sanitised, sanitise},
    tools::{
        context::Call,
        definition::Tool,
        format::user_message::{self, MAX_TEXT_CHARACTERS},
        info::Effect,
        reply::Reply,
    },
};

const MAX_ALTERNATIVES: usize = 8;
const MAX_MARKUP_BYTES: usize = 50_000;
const LABEL_BYTES: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct ShowUser {
    #[serde(default)]
    text: String,
    selector: Option<String>,
    #[serde(default)]
    alternatives: Vec<Offer>,
}

#[derive(Deserialize, JsonSchema)]
struct Offer {
    #[serde(default)]
    label: String,
    /// Replaces the element; <style> alone restyles it
    html: String,
}

impl Tool for ShowUser {
    const NAME: &str = "show_user";
    const DESCRIPTION: &str = "Reply in the panel that asked. selector highlights an element; alternatives are designs for it that the user flips through and accepts.";
    const EFFECT: Effect = Effect::Previews;

    async fn run(self, call: &Call) -> Result<Reply> {
        let Self { text, selector, alternatives } = self;
        let (selector, count) = (selector.filter(|selector| !selector.is_empty()), alternatives.len());
        ensure!(!text.trim().is_empty() || selector.is_some() || count > 0, "Give text, a selector or alternatives.");
        ensure!(
            text.chars().count() <= MAX_TEXT_CHARACTERS,
            "The text is over {MAX_TEXT_CHARACTERS} characters. Shorten it."
        );
        ensure!(count <= MAX_ALTERNATIVES, "Offer at most {MAX_ALTERNATIVES} alternatives at a time.");
        let alternatives = (1..).zip(alternatives).map(|(number, offer)| offer.prepare(number, call));
        let command = ShowCommand { selector, alternatives: alternatives.collect::<Result<_>>()? };

        let asker = call.asking_tab().await?;
        let tab = match &asker {
            Some(tab) => tab.clone(),
            None => call.tab().await?,
        };
        call.ask(&tab, &command).await?;
        if count > 0 {
            *tab.offered_by.lock() = Some(call.session.name.clone());
        }

        let summary = match count {
            0 => String::new(),
            1 => "1 alternative".into(),
            _ => format!("{count} alternatives"),
        };
        let text = call.redactor().text(text.trim()).into_owned();
        let has_content = !text.is_empty() || count > 0;
        let note = Note { id: format!("reply-{:x}", fastrand::u64(..)), text, summary, state: NoteState::Reply };
        call.answer_user(&tab, has_content.then_some(note)).await?;
        Ok(Reply::text([user_message::shown(asker.as_deref(), count > 0)]))
    }
}

impl Offer {
    fn prepare(self, number: usize, call: &Call) -> Result<Alternative> {
        let Self { label, html } = self;
        ensure!(html.len() <= MAX_MARKUP_BYTES, "Alternative {number} is over 50 KB. Shorten it.");
        let Sanitised { nodes, css, left_out } = sanitise(&html)?;
        if !left_out.is_empty() {
            let names = Vec::from_iter(left_out).join(", ");
            call.note(format!("Left out of alternative {number}, since a preview only draws: {}", cut(&names, 200)));
        }
        ensure!(
            !nodes.is_empty() || !css.trim().is_empty(),
            "Alternative {number} has nothing to draw. Give plain HTML."
        );
        let label = if label.is_empty() { format!("Alternative {number}") } else { cut(&label, LABEL_BYTES).into() };
        Ok(Alternative { label, html, nodes, css })
    }
}
