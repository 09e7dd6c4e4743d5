//! One step of an action: its checks, and its way to the page.

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use tabwire_browser::{CommandError, InputOutcome};
use tabwire_protocol::wire::acting::{FieldOutcome, Perform, Performed, StepKind, UploadedFile};
use tabwire_protocol::{
    clock,
    wire::events::{ActionEvent, Event},
};
use tabwire_redact::text::quote;

use super::{options::ActionOptions, run::Run};
use crate::tools::format::fields::shown_value;

const MAX_VALUE_BYTES: usize = 1 << 20;
/// Each character takes five events and a render.
const MAX_TYPED_CHARACTERS: usize = 2000;
const SCROLL_WAYS: [&str; 6] = ["top", "bottom", "up", "down", "left", "right"];

#[derive(Deserialize, JsonSchema)]
pub struct Step {
    pub action: StepKind,
    pub selector: Option<String>,
    #[serde(default, deserialize_with = "optional_text")]
    pub value: Option<String>,
}

/// Agents write `5` and `true` as readily as `"5"` and `"true"`.
fn optional_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        scalar @ (Value::Number(_) | Value::Bool(_)) => Ok(Some(scalar.to_string())),
        _ => Err(D::Error::custom("expected a string")),
    }
}

pub fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    optional_text(deserializer).map(Option::unwrap_or_default)
}

impl Step {
    pub fn name(&self) -> String {
        format!("{:?}", self.action).to_lowercase()
    }

    /// Finds what is wrong with the step itself, before anything is done to the page.
    pub fn check(&self) -> Result<()> {
        use StepKind::*;
        let (name, value) = (self.name(), self.value.as_deref());
        ensure!(
            self.selector.is_some() || matches!(self.action, Press | Type | Scroll | Wait),
            "{name} needs a selector."
        );
        ensure!(value.unwrap_or_default().len() <= MAX_VALUE_BYTES, "The value is over 1 MB. Give a shorter one.");
        match (self.action, value) {
            (Fill | Type, None) => bail!("{name} needs a value: the text."),
            (Select, None) => bail!("select needs a value: the option's label or value."),
            (Press, None) => bail!("press needs a value: a key, such as Enter or Shift+Tab."),
            (Drag, None) => bail!("drag needs a value: the selector to drop on, or an offset such as 40,0."),
            (Upload, None) => bail!("upload needs a value: the path of a file in the project."),
            (Scroll | Wait, None) => ensure!(self.selector.is_some(), "{name} needs a selector or a value."),
            (Type, Some(text)) => ensure!(
                text.chars().count() <= MAX_TYPED_CHARACTERS,
                "type takes at most {MAX_TYPED_CHARACTERS} characters. Use fill for more."
            ),
            (Check, Some(state)) => ensure!(matches!(state, "true" | "false"), "check's value is true or false."),
            (Scroll, Some(way)) => ensure!(
                SCROLL_WAYS.contains(&way) || way.parse::<i32>().is_ok(),
                "scroll's value is a number of pixels, or one of {}.",
                SCROLL_WAYS.join(", ")
            ),
            _ => {}
        }
        Ok(())
    }
}

impl Run<'_> {
    /// Gives a step's input, and waits for the work that it starts.
    pub async fn perform(
        &mut self,
        step: &Step,
        files: Vec<UploadedFile>,
        options: ActionOptions,
    ) -> Result<InputOutcome> {
        let (action, selector, value) = (step.action, step.selector.clone(), step.value.clone());
        let command = Perform { action, selector, value, files, force: options.force, watch: options.watch() };
        let document = self.tab().settled_document().await.ok_or(CommandError::PageGone)?;
        let began = clock::now();
        let answer = match document.driver.input(self.caller(), &command).await {
            Ok(InputOutcome::Watched(performed)) => Ok(*performed),
            Ok(unwatched) => return Ok(unwatched),
            Err(error) => Err(error),
        };
        match &answer {
            Ok(performed) if performed.refusal.is_none() => self.record(began, step, performed),
            Err(CommandError::PageGone) => self.record(began, step, &Performed::default()),
            _ => {}
        }
        let performed = self.await_effects(document, answer, options).await?;
        if let Some(field) = performed.field.as_ref().filter(|field| field.outcome != FieldOutcome::Kept) {
            let held = quote(&shown_value(&self.call.redactor(), field), 100);
            let verb = if field.outcome == FieldOutcome::Rejected { "did not keep" } else { "reformatted" };
            self.report.add_line(format!("the page {verb} the value: the field holds {held}"));
        }
        // The report lists neither the field that was written in nor a scroll position.
        self.report.touched |= performed.field.is_some() || action == StepKind::Scroll;
        Ok(InputOutcome::Watched(Box::new(performed)))
    }

    fn record(&self, ts: u64, step: &Step, performed: &Performed) {
        let may_be_secret = match step.action {
            StepKind::Fill | StepKind::Type => performed.field.as_ref().is_none_or(|field| field.secret),
            StepKind::Press => step.value.as_ref().is_some_and(|key| key.chars().count() == 1),
            _ => false,
        };
        let target = performed.target.as_ref().map(|target| match &target.id {
            Some(id) => format!("{}#{id}", target.tag),
            None => target.tag.clone(),
        });
        let action = ActionEvent {
            kind: step.action,
            selector: step.selector.clone(),
            target,
            value: if may_be_secret { None } else { step.value.clone() },
            session: self.call.session.name.clone(),
        };
        self.call.journal().record(&self.tab().source(), ts, Event::Action(action));
    }
}
