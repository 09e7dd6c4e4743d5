use anyhow::ensure;
use serde_json::{Map, Value};
use tabwire_protocol::wire::reading::{Inspect, Inspection};
use tabwire_redact::Redactor;

use crate::tools::{
    context::Call,
    definition::Tool,
    format::{
        fields::{TEXT_SHOWN, mask, shorten},
        sources::SourceLines,
    },
    info::{Effect, Scope},
    reply::Reply,
};

const MAX_PROPERTIES: usize = 100;
/// Characters of an attribute, a name, a field's value or a requested property.
const VALUE_SHOWN: usize = 1000;

impl Tool for Inspect {
    const NAME: &str = "inspect_element";
    const DESCRIPTION: &str = "Why an element looks or acts wrong: box, styles, what hides, covers or clips it, role and form state, with its component and the CSS rules to blame, by file and line.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        ensure!(self.properties.len() <= MAX_PROPERTIES, "Ask for at most {MAX_PROPERTIES} properties at a time.");
        let (tab, redactor) = (call.tab().await?, &call.redactor());
        let Inspection { secret, explanation, fields } = call.read(&tab, &self).await?;
        let mut inspection = Value::from(fields);

        if secret == Some(true) || looks_secret(redactor, &inspection) {
            for path in ["/state/value", "/attributes/value"] {
                mask(redactor, inspection.pointer_mut(path));
            }
        }
        shorten(redactor, inspection.get_mut("textContent"), TEXT_SHOWN);
        for block in ["attributes", "a11y", "pseudo", "state", "requested"] {
            for value in inspection.get_mut(block).and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut)
            {
                shorten(redactor, Some(value), VALUE_SHOWN);
            }
        }
        let mut sources = SourceLines { lookup: &mut call.lookup(&tab), redactor };
        let sources = sources.explanation(&explanation.unwrap_or_default()).await;
        Ok(Reply::json(inspection).notes(sources))
    }
}

/// Not every driver says which fields are secret, so the redactor judges by their attributes.
fn looks_secret(redactor: &Redactor, inspection: &Value) -> bool {
    let attribute = |name: &str| inspection["attributes"][name].as_str().unwrap_or_default();
    let Some(value) = inspection["state"]["value"].as_str() else { return false };
    match attribute("type").to_ascii_lowercase().as_str() {
        "password" => true,
        "checkbox" | "radio" | "submit" | "button" => false,
        _ if inspection["tag"] != "input" => false,
        _ => ["name", "id", "autocomplete"].iter().any(|label| {
            redactor.text(value) == value && redactor.field(attribute(label), value, value.len()) != value
        }),
    }
}
