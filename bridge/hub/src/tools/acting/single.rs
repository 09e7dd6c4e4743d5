//! The tools that take one step: `click`, `fill`, `hover` and `press_key`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwire_browser::InputOutcome;
use tabwire_protocol::wire::acting::StepKind;
use tabwire_redact::text::cut;

use crate::tools::{
    actions::{ActionOptions, DialogAnswer, Run, Step},
    context::Call,
    definition::Tool,
    format::fields::shown_value,
    info::{Effect, Scope},
    reply::Reply,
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
        run_step(call, step, ActionOptions::new(self.timeout, self.dialog, self.force)?).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Fill {
    selector: String,
    #[serde(deserialize_with = "crate::tools::actions::text")]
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
        run_step(call, step, ActionOptions::new(self.timeout, self.dialog, self.force)?).await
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
        run_step(call, step, ActionOptions::new(self.timeout, self.dialog, self.force)?).await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PressKey {
    selector: Option<String>,
    #[serde(deserialize_with = "crate::tools::actions::text")]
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
        run_step(call, step, ActionOptions::new(self.timeout, self.dialog, self.force)?).await
    }
}

async fn run_step(call: &Call, step: Step, options: ActionOptions) -> Result<Reply> {
    step.check()?;
    let tab = call.tab().await?;
    let mut run = Run::begin(call, tab);
    let performed = match run.perform(&step, Vec::new(), options).await {
        Ok(InputOutcome::Watched(performed)) => *performed,
        Ok(InputOutcome::Unwatched(answer)) => return Ok(Reply::json(answer)),
        Err(error) => return Ok(run.fail(error.to_string()).await),
    };
    if let Some(refusal) = performed.refusal {
        return Ok(run.refuse("", refusal).await);
    }
    let target = performed.target.unwrap_or_default();
    let first_block = match step.action {
        StepKind::Click => json!(target),
        StepKind::Fill => {
            let value = shown_value(&call.redactor(), &performed.field.unwrap_or_default());
            json!({ "tag": target.tag, "value": cut(&value, ECHOED_BYTES) })
        }
        StepKind::Press => json!({ "tag": target.tag, "key": step.value }),
        _ => json!({ "tag": target.tag }),
    };
    Ok(run.report(Reply::json(first_block)).await)
}
