//! One step of an action: its checks, and its way to the page.

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;
use tabwire_protocol::wire::acting::{Field, Perform, Performed, StepKind, UploadedFile};

use crate::{
    effects::{DEFAULT_TIMEOUT, Patience, Run, timeout_of},
    redact::Redactor,
    text::quote,
    tools::{Call, reading::SECRET_KIND},
};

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

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DialogAnswer {
    Accept,
    Dismiss,
}

/// The arguments that every acting tool takes.
#[derive(Clone, Copy)]
pub struct Manner {
    pub patience: Patience,
    pub force: bool,
}

impl Manner {
    pub fn new(timeout: Option<u32>, dialog: Option<DialogAnswer>, force: Option<bool>) -> Result<Self> {
        let timeout = timeout_of(timeout, DEFAULT_TIMEOUT)?;
        let accept_dialogs = dialog == Some(DialogAnswer::Accept);
        Ok(Self { patience: Patience { work: timeout, arrival: timeout, accept_dialogs }, force: force == Some(true) })
    }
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

    pub async fn perform(
        &self,
        call: &Call,
        run: &mut Run<'_>,
        files: Vec<UploadedFile>,
        manner: Manner,
    ) -> Result<Performed> {
        let Self { action, selector, value } = self;
        let (selector, value, watch) = (selector.clone(), value.clone(), manner.patience.watch());
        let command = Perform { action: *action, selector, value, files, force: manner.force, watch };
        let performed = run.perform("perform", &command, manner.patience).await?;
        match &performed.field {
            Some(field) if !field.kept => {
                let held = quote(&shown_value(&call.hub.redactor, field), 100);
                run.remark(format!("the page did not keep the value: the field holds {held}"));
                run.touched();
            }
            None if *action != StepKind::Scroll => {}
            _ => run.touched(),
        }
        Ok(performed)
    }
}

pub fn shown_value(redactor: &Redactor, Field { value, secret, .. }: &Field) -> String {
    if *secret && !value.is_empty() { redactor.mark(SECRET_KIND, value) } else { redactor.text(value).into_owned() }
}
