//! The tools that take one step: `click`, `fill`, `hover` and `press_key`.

use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabwire_protocol::wire::acting::StepKind;

use super::step::{DialogAnswer, Manner, Step, shown_value};
use crate::{
    effects::Run,
    reply::Reply,
    tab::Script,
    text::cut,
    tools::{Call, Effect, Scope, Tool},
};

/// The agent knows what it wrote, so a long value is not worth its tokens twice.
const ECHOED_BYTES: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Click {
    /// CSS, @ref, role=button[name="Save"] or text=Save
    selector: String,
    /// ms to wait for its effects, default 2000
    timeout: Option<u32>,
    dialog: Option<DialogAnswer>,
    /// Bare events, no checks
    force: Option<bool>,
}

impl Tool for Click {
    const NAME: &str = "click";
    const DESCRIPTION: &str = "Click as a user would. Waits for, and reports, what it caused: errors and failed requests with their source lines, navigation, page changes. Refuses a covered, hidden or disabled target.";
    const EFFECT: Effect = Effect::Acts;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        let step = Step { action: StepKind::Click, selector: Some(self.selector), value: None };
        take(call, Self::NAME, step, Manner::new(self.timeout, self.dialog, self.force)?).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Fill {
    selector: String,
    #[serde(deserialize_with = "super::step::text")]
    value: String,
    timeout: Option<u32>,
    dialog: Option<DialogAnswer>,
    force: Option<bool>,
}

impl Tool for Fill {
    const NAME: &str = "fill";
    const DESCRIPTION: &str =
        "Replace the value of an input, textarea, editor or select (by label or value). Reports as click does.";
    const EFFECT: Effect = Effect::Acts;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        let step = Step { action: StepKind::Fill, selector: Some(self.selector), value: Some(self.value) };
        take(call, Self::NAME, step, Manner::new(self.timeout, self.dialog, self.force)?).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Hover {
    selector: String,
    timeout: Option<u32>,
    dialog: Option<DialogAnswer>,
    force: Option<bool>,
}

impl Tool for Hover {
    const NAME: &str = "hover";
    const DESCRIPTION: &str = "Move the pointer onto an element; CSS :hover applies too. Reports as click does.";
    const EFFECT: Effect = Effect::Acts;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        let step = Step { action: StepKind::Hover, selector: Some(self.selector), value: None };
        take(call, Self::NAME, step, Manner::new(self.timeout, self.dialog, self.force)?).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PressKey {
    selector: Option<String>,
    #[serde(deserialize_with = "super::step::text")]
    key: String,
    timeout: Option<u32>,
    dialog: Option<DialogAnswer>,
    force: Option<bool>,
}

impl Tool for PressKey {
    const NAME: &str = "press_key";
    const DESCRIPTION: &str = "Press a key (Enter, Escape, Shift+Tab, a) on an element, or the focused one. Inserts no text. Reports as click does.";
    const EFFECT: Effect = Effect::Acts;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> Result<Reply> {
        let step = Step { action: StepKind::Press, selector: self.selector, value: Some(self.key) };
        take(call, Self::NAME, step, Manner::new(self.timeout, self.dialog, self.force)?).await
    }
}

async fn take(call: &Call, tool: &str, step: Step, manner: Manner) -> Result<Reply> {
    step.check()?;
    let tab = call.tab().await?;
    if tab.script == Script::Feedthrough {
        return Ok(Reply::json(call.ask(&tab, tool, &bare_arguments(&step), Duration::ZERO).await?));
    }
    let mut run = Run::begin(call, tab);
    let performed = match step.perform(call, &mut run, Vec::new(), manner).await {
        Ok(performed) => performed,
        Err(error) => return Ok(run.fail(error.to_string()).await),
    };
    if let Some(refusal) = performed.refusal {
        return Ok(run.refuse("", refusal).await);
    }
    let target = performed.target.unwrap_or_default();
    let first_block = match step.action {
        StepKind::Click => json!(target),
        StepKind::Fill => {
            let value = shown_value(&call.hub.redactor, &performed.field.unwrap_or_default());
            json!({ "tag": target.tag, "value": cut(&value, ECHOED_BYTES) })
        }
        StepKind::Press => json!({ "tag": target.tag, "key": step.value }),
        _ => json!({ "tag": target.tag }),
    };
    Ok(run.report(Reply::json(first_block)).await)
}

/// What Feedthrough's script takes.
fn bare_arguments(step: &Step) -> Value {
    let mut arguments = json!({ "selector": step.selector.as_deref().unwrap_or("body") });
    if let Some(value) = &step.value {
        arguments[if step.action == StepKind::Press { "key" } else { "value" }] = json!(value);
    }
    arguments
}
