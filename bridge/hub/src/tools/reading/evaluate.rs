use std::{collections::HashMap, time::Duration};

use anyhow::{Result, anyhow, ensure};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwire_protocol::wire::{
    events::Event,
    reading::{Evaluate, Evaluation},
};

use super::SECRET_KIND;
use crate::{
    clock,
    link::CommandError,
    reply::Reply,
    tools::{Call, Effect, Tool},
};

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
        let (tab, hub) = (call.tab().await?, &call.hub);
        let record = |event| drop(hub.journal.record(&tab.source(), clock::now(), event));

        record(Event::Execution { code: self.code.clone() });
        let offer = hub.evaluated_code.offer(&self.code)?;
        let command = Evaluate { code: self.code, script: offer.id.clone() };
        let outcome = call.ask(&tab, Self::NAME, &command, Duration::ZERO).await;
        let Evaluation { mut value, threw, secrets } = outcome
            .inspect_err(|error: &CommandError| record(Event::Response { text: error.to_string(), failed: true }))?;

        let marks = secrets.iter().map(|secret| (&**secret, hub.redactor.mark(SECRET_KIND, secret))).collect();
        if let Some(value) = &mut value {
            mask_strings(value, &marks);
            hub.redactor.value(value);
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

/// The redactor finds a distinctive secret anywhere; one as plain as "1234" is caught here, when it is a whole string.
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

/// The code of the evaluations under way, which a page that forbids eval loads as a module instead.
#[derive(Default)]
pub struct EvaluatedCode(Mutex<HashMap<String, String>>);

struct Offer<'a> {
    id: String,
    among: &'a EvaluatedCode,
}

impl EvaluatedCode {
    fn offer(&self, code: &str) -> Result<Offer<'_>> {
        let mut id = [0; 16];
        getrandom::fill(&mut id).map_err(|error| anyhow!("no random numbers: {error}"))?;
        let id = format!("{:032x}", u128::from_le_bytes(id));
        self.0.lock().insert(id.clone(), code.into());
        Ok(Offer { id, among: self })
    }

    /// The module at `/tabwire/evaluate/ID/FROM/TO.js`, once. The page adds no text of its own, only where the
    /// expression to return lies, in UTF-16 units: else this route would be a way around its CSP.
    pub fn module(&self, path: &str) -> Option<String> {
        let mut steps = path.strip_prefix("/tabwire/evaluate/")?.strip_suffix(".js")?.split('/');
        let code: Vec<u16> = self.0.lock().remove(steps.next()?)?.encode_utf16().collect();
        let (from, to): (usize, usize) = (steps.next()?.parse().ok()?, steps.next()?.parse().ok()?);
        let [before, result, after] =
            [code.get(..from)?, code.get(from..to)?, code.get(to..)?].map(String::from_utf16_lossy);
        let result = if result.is_empty() { String::new() } else { format!(";return ({result}\n)") };
        Some(format!("export default async () => {{{before}{result}{after}\n}}"))
    }
}

impl Drop for Offer<'_> {
    fn drop(&mut self) {
        self.among.0.lock().remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_served_once_and_only_while_it_is_offered() {
        let code = EvaluatedCode::default();
        let path = |offer: &Offer| format!("/tabwire/evaluate/{}/6/7.js", offer.id);
        let offer = code.offer("'😀'; 1").unwrap();
        assert_eq!(code.module(&path(&offer)).unwrap(), "export default async () => {'😀'; ;return (1\n)\n}");
        assert_eq!(code.module(&path(&offer)), None);
        let withdrawn = path(&code.offer("'😀'; 1").unwrap());
        assert_eq!(code.module(&withdrawn), None);
    }
}
