//! Tools that read the page, and that preview a change to it.

mod evaluate;
mod get_html;
mod inspect_element;
mod outline;
mod previews;
mod query_dom;
mod screenshot;
mod snapshot;

use serde_json::Value;
use tabwire_protocol::wire::reading::{Inspect, SetAttribute, SetStyle, SetText, TakeScreenshot};

pub use self::get_html::mask_fields;
pub use self::{evaluate::EvaluatedCode, snapshot::Snapshots};
use super::Definition;
use crate::redact::Redactor;

/// The kind in the mark of a secret field's value.
pub(crate) const SECRET_KIND: &str = "password";
/// How many characters of an element's text a summary has.
const TEXT_SHOWN: usize = 200;

pub fn tools() -> Vec<Definition> {
    vec![
        Definition::of::<snapshot::TakeOutline>(),
        Definition::of::<query_dom::QueryDom>(),
        Definition::of::<get_html::GetHtml>(),
        Definition::of::<Inspect>(),
        Definition::of::<TakeScreenshot>(),
        Definition::of::<evaluate::EvaluateCode>(),
        Definition::of::<SetStyle>(),
        Definition::of::<SetAttribute>(),
        Definition::of::<SetText>(),
        Definition::of::<previews::ResetOverrides>(),
    ]
}

/// Cuts a string to `max` characters, after redacting it, since half of a secret is not recognised.
fn shorten(redactor: &Redactor, value: Option<&mut Value>, max: usize) {
    let Some(Value::String(text)) = value.filter(|value| value.as_str().is_some_and(|text| text.len() > max)) else {
        return;
    };
    *text = redactor.text(text).into_owned();
    if text.chars().count() > max {
        *text = text.chars().take(max - 1).chain(['…']).collect();
    }
}

fn mask(redactor: &Redactor, value: Option<&mut Value>) {
    if let Some(Value::String(secret)) = value {
        *secret = redactor.mark(SECRET_KIND, secret);
    }
}
