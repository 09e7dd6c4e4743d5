//! The commands that read the page or preview a change to it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::source::Explanation;

/// An answer that goes to the agent as the page wrote it.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct JsonObject(#[cfg_attr(test, ts(type = "object"))] pub Map<String, Value>);

/// Its answer follows every event that the page had logged by then.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct FlushEvents;

/// Asks for the URL, title, viewport and so on.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct GetPageInfo;

/// Undoes the asking session's previews and mocks.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct ResetOverrides;

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct QueryDom {
    pub selector: String,
    pub offset: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct GetHtml {
    pub selector: String,
}

/// The matches from the query's offset on, as many as a reply can hold.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct Matches {
    pub total: usize,
    #[cfg_attr(test, ts(type = "unknown[]"))]
    pub elements: Vec<Value>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct Markup {
    pub tag: String,
    pub html: String,
    pub truncated: bool,
    /// The values of the secret fields in it. Feedthrough's script names none.
    #[serde(default)]
    pub secrets: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct Inspect {
    pub selector: String,
    /// Extra CSS properties
    #[serde(default)]
    pub properties: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts", optional_fields))]
pub struct Inspection {
    /// Whether the element is a field whose value is a credential.
    pub secret: Option<bool>,
    pub explanation: Option<Explanation>,
    /// What the agent gets.
    #[serde(flatten)]
    #[cfg_attr(test, ts(skip))]
    pub fields: Map<String, Value>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct SetStyle {
    pub selector: String,
    #[cfg_attr(test, ts(type = "Record<string, string | number>"))]
    #[schemars(with = "BTreeMap<String, String>")]
    pub properties: Map<String, Value>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct SetAttribute {
    pub selector: String,
    pub name: String,
    /// Omit to remove
    pub value: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct SetText {
    pub selector: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct TakeSnapshot {
    pub selector: Option<String>,
    /// Lower numbers have been given to elements of other documents.
    pub first_ref: u64,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct Snapshot {
    pub url: String,
    pub title: String,
    /// Flat, so that no depth of nesting can exhaust a parser's stack.
    pub pieces: Vec<Piece>,
    /// Whether the page was too large to send whole.
    pub truncated: bool,
    pub next_ref: u64,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub enum Piece {
    Text(String),
    /// Closes the last part that is open.
    End,
    Start(Box<Part>),
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts", optional_fields))]
pub struct Part {
    pub role: String,
    pub name: Option<String>,
    pub r#ref: Option<String>,
    /// Whether a user can operate it.
    pub control: Option<bool>,
    pub value: Option<String>,
    /// Whether `value` is a credential.
    pub secret: Option<bool>,
    pub href: Option<String>,
    #[cfg_attr(test, ts(type = "Record<string, boolean | number | string>", optional))]
    pub states: Option<Map<String, Value>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct Evaluate {
    pub code: String,
    /// Under this id the hub serves the code as a module, while the command runs, for a page that forbids eval.
    pub script: String,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts", optional_fields))]
pub struct Evaluation {
    /// What the code returned or threw. Absent for `undefined`.
    #[serde(default, deserialize_with = "present")]
    #[cfg_attr(test, ts(type = "unknown", optional))]
    pub value: Option<Value>,
    pub threw: bool,
    /// The values of the page's secret fields.
    pub secrets: Vec<String>,
}

/// Tells `null` from an absent field.
fn present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(field).map(Some)
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct TakeScreenshot {
    pub selector: Option<String>,
    #[serde(default)]
    pub full_page: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct Screenshot {
    /// A PNG or JPEG, as a base64 `data:` URL.
    pub image: String,
    pub width: u32,
    pub height: u32,
    /// Image pixels per CSS pixel.
    pub scale: f64,
    pub left_out: Vec<LeftOut>,
}

/// Something that a screenshot could not draw.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "reading.ts"))]
pub struct LeftOut {
    /// An element's short name, or a URL.
    pub what: String,
    pub why: String,
}
