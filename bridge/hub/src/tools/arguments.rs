//! Reads a call's arguments.

use anyhow::anyhow;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tabwire_redact::text;

const IGNORED_SHOWN: usize = 10;

/// Also returns the unknown arguments, which are tolerated because some clients add their own.
/// `null` counts as absent.
pub fn parse<T: DeserializeOwned>(tool: &str, mut arguments: Map<String, Value>) -> anyhow::Result<(T, Vec<String>)> {
    arguments.retain(|_, value| !value.is_null());
    let mut ignored = Vec::new();
    let mut note_ignored = |path: serde_ignored::Path| ignored.push(path.to_string());
    let fields = serde_ignored::Deserializer::new(Value::Object(arguments), &mut note_ignored);
    let parsed = serde_path_to_error::deserialize(fields).map_err(|error| {
        let problem = error.to_string();
        let plain = ["u64", "u32", "u16", "usize"]
            .iter()
            .fold(problem, |text, rust| text.replace(&format!("expected {rust}"), "expected a whole number in range"));
        anyhow!("Bad arguments for {tool}: {}. Correct the call and try again.", text::cut(&plain, 1000))
    })?;
    Ok((parsed, ignored))
}

pub fn ignored_notice(tool: &str, ignored: &[String]) -> String {
    let names: Vec<_> = ignored.iter().take(IGNORED_SHOWN).map(|name| text::quote(name, 40)).collect();
    format!("Ignored, since {tool} has no such argument: {}.", names.join(", "))
}
