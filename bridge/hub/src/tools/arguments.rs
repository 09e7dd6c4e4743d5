//! Reads a call's arguments.

use anyhow::anyhow;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tabwire_redact::text;

/// Unknown arguments are tolerated, since some clients add their own, and `null` counts as absent.
pub fn parse<T: DeserializeOwned>(tool: &str, mut arguments: Map<String, Value>) -> anyhow::Result<T> {
    arguments.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let problem = error.to_string();
        let plain = ["u64", "u32", "u16", "usize"]
            .iter()
            .fold(problem, |text, rust| text.replace(&format!("expected {rust}"), "expected a whole number in range"));
        anyhow!("Bad arguments for {tool}: {}. Correct the call and try again.", text::cut(&plain, 1000))
    })
}
