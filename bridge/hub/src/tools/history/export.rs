//! Writes entries to an owner-only file in Tabwire's home.

use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabwire_journal::Entry;
use tabwire_protocol::clock;
use tabwire_redact::Redactor;

use crate::tools::{
    context::Call,
    format::{event_text, har},
    reply::Reply,
};

const JSONL_VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Har,
    Jsonl,
}

pub async fn write(call: &Call, format: Format, entries: Vec<Arc<Entry>>) -> Result<Reply> {
    let (redactor, count) = (call.redactor(), entries.len());
    let extension = if format == Format::Har { "har" } else { "jsonl" };
    let name = format!("timeline-{}-{:04x}.{extension}", clock::now(), fastrand::u16(..));
    let contents = move || {
        let records = entries.iter().map(|entry| record(&redactor, entry));
        Ok(match format {
            Format::Har => har::log(records)?.to_string(),
            Format::Jsonl => records.map(|record| format!("{record}\n")).collect(),
        })
    };
    let path = call.export(name, contents).await?;
    Ok(Reply::json(json!({ "path": path.to_string_lossy(), "entries": count })))
}

/// An entry with all its fields, redacted again: the journal may have learned a secret since it took it in.
fn record(redactor: &Redactor, entry: &Entry) -> Value {
    let mut record =
        json!({ "version": JSONL_VERSION, "ts": entry.ts, "type": entry.ring().kind, "actor": entry.actor });
    let Value::Object(mut fields) = json!(entry.event) else { return record };
    if let Some(text) = event_text::text(&entry.event) {
        fields.insert("text".into(), text.into());
        fields.insert("level".into(), json!(event_text::level(&entry.event)));
        fields.insert("data".into(), json!(event_text::data(&entry.event)));
    }
    for (name, value) in fields.into_iter().filter(|(name, value)| name != "type" && !value.is_null()) {
        record[name] = value;
    }
    redactor.value(&mut record);
    record
}
