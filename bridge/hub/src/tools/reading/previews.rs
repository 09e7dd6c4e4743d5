//! Changes to the live page that are saved nowhere, and their undoing.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwire_protocol::wire::{
    commands::PageCommand,
    reading::{self, JsonObject, SetAttribute, SetStyle, SetText},
};
use tabwire_redact::text::quote;

use crate::tools::{
    context::Call,
    definition::Tool,
    format::fields::mask,
    info::{Effect, Scope},
    reply::Reply,
};

const NOTE: &str = "A preview: not saved to source, and gone after a reload or reset_overrides. Tell the user so.";
const MAX_PROPERTIES: usize = 100;
const MAX_TEXT: usize = 100_000;
/// Attributes that a framework usually writes again when it renders.
const FRAMEWORK_ATTRIBUTES: [&str; 11] =
    ["class", "style", "value", "checked", "selected", "disabled", "readonly", "hidden", "open", "src", "href"];

impl Tool for SetStyle {
    const NAME: &str = "set_style";
    const DESCRIPTION: &str = "Preview inline CSS on an element. Not saved to source.";
    const EFFECT: Effect = Effect::Previews;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        let count = self.properties.len();
        ensure!(
            (1..=MAX_PROPERTIES).contains(&count),
            r#"set_style takes 1 to {MAX_PROPERTIES} properties, such as {{"color":"red"}}, and got {count}."#
        );
        for (name, value) in &self.properties {
            ensure!(value.is_string() || value.is_number(), "Give the value of {} as a string.", quote(name, 60));
            check_length(value.as_str())?;
        }
        Ok(Reply::json(change(call, &self, NOTE).await?.into()))
    }
}

impl Tool for SetAttribute {
    const NAME: &str = "set_attribute";
    const DESCRIPTION: &str = "Preview setting or removing an attribute. Not saved to source.";
    const EFFECT: Effect = Effect::Previews;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        check_length(self.value.as_deref())?;
        let mut result = change(call, &self, NOTE).await?;
        if result.shift_remove("secret") == Some(true.into()) {
            mask(&call.redactor(), result.get_mut("value"));
        }
        let name = self.name.to_ascii_lowercase();
        if FRAMEWORK_ATTRIBUTES.contains(&&*name) || name.starts_with("aria-") || name == "data-state" {
            let warning = format!("A framework may set {name} back at its next render.");
            result.entry("frameworkWarning").or_insert(warning.into());
        }
        Ok(Reply::json(result.into()))
    }
}

impl Tool for SetText {
    const NAME: &str = "set_text";
    const DESCRIPTION: &str = "Preview replacing an element's text. Not saved to source.";
    const EFFECT: Effect = Effect::Previews;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        check_length(Some(&self.text))?;
        let mut result = change(call, &self, NOTE).await?;
        result
            .entry("frameworkWarning")
            .or_insert("A framework will likely overwrite this text at its next render.".into());
        Ok(Reply::json(result.into()))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ResetOverrides {}

impl Tool for ResetOverrides {
    const NAME: &str = "reset_overrides";
    const DESCRIPTION: &str = "Undo this session's set_style, set_attribute, set_text and mock_network.";
    const EFFECT: Effect = Effect::Previews;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        let note = "Whatever the app has changed since a preview keeps the app's value.";
        Ok(Reply::json(change(call, &reading::ResetOverrides, note).await?.into()))
    }
}

/// A note that the page brings is kept.
async fn change(
    call: &Call,
    command: &impl PageCommand<Output = JsonObject>,
    note: &str,
) -> Result<Map<String, Value>> {
    let tab = call.tab().await?;
    let JsonObject(mut result) = call.ask(&tab, command).await?;
    result.entry("note").or_insert(note.into());
    Ok(result)
}

fn check_length(text: Option<&str>) -> Result<()> {
    ensure!(text.is_none_or(|text| text.len() <= MAX_TEXT), "A preview takes at most {MAX_TEXT} bytes. Shorten it.");
    Ok(())
}
