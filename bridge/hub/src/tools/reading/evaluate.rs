use std::collections::HashMap;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwire_browser::CommandError;
use tabwire_protocol::wire::{
    events::Event,
    reading::{Evaluate, Evaluation},
};
use tabwire_redact::FIELD_KIND;

use crate::tools::{context::Call, definition::Tool, info::Effect, reply::Reply};

const MAX_CODE: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
pub struct EvaluateCode {
    code: String,
}

impl Tool for EvaluateCode {
    const NAME: &str = "evaluate";
    const DESCRIPTION: &str = "Run JavaScript in the page (await works) and return its last expression's value.";
    const EFFECT: Effect = Effect::Acts;

    async fn run(self, call: &Call) -> Result<Reply> {
        ensure!(!self.code.trim().is_empty(), "There is no code to run. Give an expression, such as document.title.");
        ensure!(self.code.len() <= MAX_CODE, "The code is over {MAX_CODE} bytes. Shorten it.");
        let tab = call.tab().await?;
        let redactor = call.redactor();
        let record = |event| call.record(&tab, event);

        record(Event::Execution { code: self.code.clone() });
        let offer = call.evaluations().offer(&self.code)?;
        let command = Evaluate { code: self.code, script: offer.id.clone() };
        let outcome = call.ask(&tab, &command).await;
        let Evaluation { mut value, threw, secrets } = outcome
            .inspect_err(|error: &CommandError| record(Event::Response { text: error.to_string(), failed: true }))?;

        let marks = secrets.iter().map(|secret| (&**secret, redactor.mark(FIELD_KIND, secret))).collect();
        if let Some(value) = &mut value {
            mask_strings(value, &marks);
            redactor.recording(&[]).value(value);
        }
        let text = value.as_ref().map_or("undefined".into(), Value::to_string);
        record(Event::Response { text: text.clone(), failed: threw });
        Ok(match value {
            _ if threw => Reply::text([format!("The code threw {text}")]).failed(),
            Some(value) => Reply::json(value),
            None => Reply::text([text]),
        })
    }
}

/// The redactor does not look for a value as short or common as "admin". It is caught here, when it is a whole string.
fn mask_strings(value: &mut Value, marks: &HashMap<&str, String>) {
    match value {
        Value::String(text) => {
            if let Some(mark) = marks.get(&**text) {
                text.clone_from(mark);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| mask_strings(item, marks)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mask_strings(field, marks)),
        _ => {}
    }
}
