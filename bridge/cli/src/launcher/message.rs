//! The part of JSON-RPC that the launcher must understand.

use serde::Deserialize;
use serde_json::{Value, json};
use tabwire_protocol::control::Receipt;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
const INTERNAL_ERROR: i32 = -32603;

#[derive(Default, Deserialize)]
pub struct Head {
    pub id: Option<Value>,
    pub method: Option<String>,
    result: Option<ResultHead>,
}

#[derive(Deserialize)]
struct ResultHead {
    #[serde(default, rename = "_meta")]
    meta: Value,
}

impl Head {
    pub fn wants_receipt(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.meta.get(Receipt::NAME).is_some())
    }
}

/// A request that the hub has not answered yet.
pub struct Unanswered {
    pub id: Value,
    pub is_tool_call: bool,
}

impl Unanswered {
    /// A tool call fails as a result, so that the model reads the cause.
    pub fn failure(&self, cause: &str, needs_result_type: bool) -> Value {
        if !self.is_tool_call {
            return error(&self.id, INTERNAL_ERROR, cause);
        }
        let mut result = json!({ "content": [{ "type": "text", "text": cause }], "isError": true });
        if needs_result_type {
            result["resultType"] = "complete".into();
        }
        json!({ "jsonrpc": "2.0", "id": self.id, "result": result })
    }
}

pub fn notification(method: &str, params: Value) -> String {
    format!("{}\n", json!({ "jsonrpc": "2.0", "method": method, "params": params }))
}

pub fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

/// The id in a fragment of a message, or `null`.
pub fn id_in(fragment: &str) -> Value {
    let after_name = fragment.split_once("\"id\":").map(|(_, rest)| rest).unwrap_or_default();
    let id = serde_json::Deserializer::from_str(after_name).into_iter().next();
    id.and_then(Result::ok).filter(|id: &Value| id.is_string() || id.is_number()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use tabwire_fuzz::fuzz;

    use super::*;

    #[test]
    fn fuzz_ids() {
        let samples =
            [r#"{"jsonrpc":"2.0","id":7,"params":{"id":"a"}}"#, r#"{"params":{"a":[1]},"id": "x-1"}"#, r#"{"id":{}}"#];
        fuzz(&samples, r#""id":|[|{|}|]|,|null|true|\ud83d|1.5"#, |fragment| {
            let id = id_in(fragment);
            assert!(id.is_null() || id.is_string() || id.is_number(), "{id} is no JSON-RPC id");
        });
    }
}
