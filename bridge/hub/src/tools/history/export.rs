//! Writes entries to an owner-only file in Tabwire's home.

use std::sync::Arc;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{event_text, har};
use crate::{clock, files::write_atomically, journal::Entry, redact::Redactor, reply::Reply, tools::Call};

const JSONL_VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Har,
    Jsonl,
}

pub async fn write(call: &Call, format: Format, entries: Vec<Arc<Entry>>) -> Result<Reply> {
    let (hub, count) = (call.hub.clone(), entries.len());
    let path = tokio::task::spawn_blocking(move || -> Result<_> {
        let records = entries.iter().map(|entry| record(&hub.redactor, entry));
        let (extension, text) = match format {
            Format::Har => ("har", har::log(records)?.to_string()),
            Format::Jsonl => ("jsonl", records.map(|record| format!("{record}\n")).collect()),
        };
        let name = format!("timeline-{}-{:04x}.{extension}", clock::now(), fastrand::u16(..));
        let path = hub.home.folder("exports")?.join(name);
        write_atomically(&path, text.as_bytes()).with_context(|| {
            format!("Cannot write {}. Check the folder and its disk, and try again", path.display())
        })?;
        Ok(path)
    });
    Ok(Reply::json(json!({ "path": path.await??.to_string_lossy(), "entries": count })))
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
