//! Finds the errors that GraphQL, tRPC and JSON-RPC report in a body, often under the status 200.

use std::{collections::HashMap, sync::LazyLock};

use regex::Regex;
use serde_json::Value;
use tabwire_protocol::wire::events::{Direction, Event, HttpEvent, RpcError, WebsocketEvent};
use url::Url;

pub(super) const MAX_ERRORS: usize = 5;
/// Servers send this under 200 or 404.
const UNKNOWN_HASH: &str = "PersistedQueryNotFound";
/// Where streams and subscriptions put their answers. Results are never searched: they are the app's data.
const WRAPPERS: [&str; 4] = ["payload", "incremental", "completed", "json"];

static DOCUMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:^\s*\{\s*\w|\b(?:query|mutation|subscription)\b\s*(\w*)\s*[({@])").expect("valid")
});
static OPERATION_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)operationName\\?":\s*\\?"(\w+)"#).expect("valid"));

/// Must run before the event's bodies are cut.
pub(super) fn note_errors(event: &mut Event) {
    match event {
        Event::Http(http) => {
            let envelope = http.envelope.take();
            if let Some(body) = envelope.as_ref().or(http.response_body.as_ref()).filter(|body| mentions_error(body))
                && http.rpc_errors.is_empty()
            {
                let mut errors = errors_in(body, &Calls::of(http));
                let count = errors.len();
                errors.retain(|error| error.message != UNKNOWN_HASH);
                http.asks_for_query = (count > 0 && errors.is_empty()).then_some(true);
                http.rpc_errors = errors;
            }
        }
        Event::Websocket(WebsocketEvent::Frame { url, direction: Direction::Received, payload, rpc_errors })
            if mentions_error(payload) =>
        {
            *rpc_errors = errors_in(payload, &Calls { is_graphql: names_graphql(url), ..Calls::default() });
        }
        _ => {}
    }
}

fn mentions_error(body: &str) -> bool {
    body.contains("\"error")
}

fn names_graphql(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains("graphql") || text.contains("/gql")
}

/// What a request asked for.
#[derive(Default)]
struct Calls {
    /// One, or those of a batch, each as JSON.
    all: Vec<Value>,
    is_graphql: bool,
}

impl Calls {
    fn of(http: &HttpEvent) -> Self {
        let url = Url::parse(&http.url).ok();
        let body = http.request_body.as_deref().unwrap_or_default();
        let all = match serde_json::from_str(body) {
            Ok(Value::Array(batch)) => batch,
            Ok(call) => vec![call],
            Err(_) if body.is_empty() => {
                let parameters: HashMap<_, _> = url.iter().flat_map(Url::query_pairs).collect();
                vec![serde_json::json!(parameters)]
            }
            // A body that was cut, a form, or a bare GraphQL document.
            Err(_) => {
                let name = OPERATION_NAME.captures(body).map(|found| found[1].to_owned());
                vec![serde_json::json!({ "operationName": name, "query": body })]
            }
        };
        let types = [&http.request_headers, &http.response_headers].map(|headers| headers.get("content-type"));
        let is_graphql = url.is_some_and(|url| names_graphql(url.path()))
            || types.into_iter().flatten().any(|kind| names_graphql(kind))
            || all.iter().any(is_graphql_call);
        Self { all, is_graphql }
    }

    fn graphql_operation(&self, index: usize) -> Option<String> {
        let call = self.all.get(index)?;
        if let Some(name) = call["operationName"].as_str().filter(|name| !name.is_empty()) {
            return Some(name.into());
        }
        let found = DOCUMENT.captures(call["query"].as_str()?)?;
        Some(found.get(1).filter(|name| !name.is_empty())?.as_str().into())
    }

    /// A batch's answers may come in any order.
    fn json_rpc_method(&self, id: &Value) -> Option<String> {
        let call = self.all.iter().find(|call| call.get("id") == Some(id))?;
        call["method"].as_str().map(Into::into)
    }
}

fn is_graphql_call(call: &Value) -> bool {
    call["query"].as_str().is_some_and(|query| DOCUMENT.is_match(query))
        || ["operationName", "documentId", "doc_id"].iter().any(|key| call[key].is_string())
        || call["extensions"].to_string().contains("persistedQuery")
        || (call["id"].is_string() && !call["variables"].is_null())
}

fn errors_in(body: &str, calls: &Calls) -> Vec<RpcError> {
    let mut errors = Vec::new();
    match serde_json::from_str(body) {
        Ok(Value::Array(batch)) => {
            for (index, answer) in batch.iter().enumerate() {
                collect(answer, index, calls, &mut errors);
            }
        }
        Ok(answer) => collect(&answer, 0, calls, &mut errors),
        // JSON Lines, server-sent events and multipart answers each hold a document a line.
        Err(_) => {
            for line in body.lines() {
                if let Ok(answer) = serde_json::from_str(line.trim_start_matches("data:")) {
                    collect(&answer, 0, calls, &mut errors);
                }
            }
        }
    }
    errors.dedup();
    errors.truncate(MAX_ERRORS);
    errors
}

/// `index` is the answer's place in its batch.
fn collect(answer: &Value, index: usize, calls: &Calls, errors: &mut Vec<RpcError>) {
    if let Value::Array(items) = answer {
        for item in items {
            collect(item, index, calls, errors);
        }
        return;
    }
    errors.extend(graphql_errors(answer, index, calls));
    errors.extend(trpc_error(answer).or_else(|| json_rpc_error(answer, calls)));
    for wrapped in WRAPPERS.iter().filter_map(|key| answer.get(key)) {
        collect(wrapped, index, calls, errors);
    }
}

/// <https://spec.graphql.org/October2021/#sec-Errors>
fn graphql_errors(answer: &Value, index: usize, calls: &Calls) -> Vec<RpcError> {
    // Over a WebSocket, an operation that cannot start is answered by its errors alone.
    let listed = if answer["type"] == "error" { &answer["payload"] } else { &answer["errors"] };
    let mut errors = Vec::new();
    for error in listed.as_array().into_iter().flatten() {
        let Some(message) = error["message"].as_str() else { continue };
        if calls.is_graphql || error["locations"].is_array() {
            let operation = calls.graphql_operation(index).or_else(|| error["path"][0].as_str().map(Into::into));
            errors.push(RpcError { operation, message: message.into() });
        }
    }
    errors
}

fn trpc_error(answer: &Value) -> Option<RpcError> {
    // The superjson transformer adds a level.
    let error = answer["error"].get("json").unwrap_or(&answer["error"]);
    if !error["code"].is_i64() || !error["data"]["httpStatus"].is_u64() {
        return None;
    }
    Some(RpcError {
        operation: error["data"]["path"].as_str().map(Into::into),
        message: error["message"].as_str()?.into(),
    })
}

fn json_rpc_error(answer: &Value, calls: &Calls) -> Option<RpcError> {
    let operation = calls.json_rpc_method(answer.get("id")?);
    let error = &answer["error"];
    let message = error["message"].as_str().or(error.as_str())?;
    // Version 1.0 does not name itself, and always has a result, if only null.
    let is_json_rpc = answer["jsonrpc"].is_string() || (operation.is_some() && answer.get("result").is_some());
    is_json_rpc.then(|| RpcError { operation, message: message.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(path: &str, request: &str, response: &str) -> String {
        let (request_body, response_body) = (Some(request.into()), Some(response.into()));
        let url = format!("http://localhost{path}");
        let mut event = Event::Http(HttpEvent { url, request_body, response_body, ..HttpEvent::default() }.into());
        note_errors(&mut event);
        let Event::Http(http) = event else { unreachable!() };
        let errors =
            http.rpc_errors.iter().map(|it| format!("{}: {}", it.operation.as_deref().unwrap_or("?"), it.message));
        errors.collect::<Vec<_>>().join(", ")
    }

    const FAILED: &str = r#"{"data":null,"errors":[{"message":"no"}]}"#;

    #[test]
    fn graphql_errors_are_found_however_the_operation_was_sent() {
        for (path, request, expected) in [
            ("/api", r#"{"query":"mutation Save($a: Int) { save }"}"#, "Save: no"),
            ("/api", r#"{"query":"{ cart }"}"#, "?: no"),
            ("/api", r#"{"operationName":"Long","query":"query …[truncated from 9]"#, "Long: no"),
            ("/api", r#"{"id":"a1","variables":{}}"#, "?: no"),
            ("/api", "query Bare { cart }", "Bare: no"),
            ("/api?query=query+Cart%7Bcart%7D", "", "Cart: no"),
            ("/api?extensions=%7B%22persistedQuery%22:1%7D", "", "?: no"),
            ("/graphql", r#"[form data] {"operations":"{\"operationName\":\"Upload\"}"}"#, "Upload: no"),
        ] {
            assert_eq!(found(path, request, FAILED), expected, "{path} {request}");
        }
    }

    #[test]
    fn an_answer_in_a_batch_or_a_stream_is_told_with_its_own_operation() {
        let batch = r#"[{"operationName":"A"},{"operationName":"B"}]"#;
        assert_eq!(found("/", batch, &format!(r#"[{{"data":1}},{FAILED}]"#)), "B: no");
        let deferred = format!("---\r\n\r\n{{\"data\":1}}\r\n---\r\n\r\n{{\"incremental\":[{FAILED}]}}\r\n-----");
        assert_eq!(found("/", r#"{"operationName":"A"}"#, &deferred), "A: no");
        assert_eq!(found("/graphql", "", &format!("event: next\ndata: {FAILED}\n\n")), "?: no");

        let calls = r#"[{"id":1,"method":"a"},{"id":2,"method":"b"}]"#;
        let answers =
            r#"[{"jsonrpc":"2.0","id":2,"error":{"code":1,"message":"no"}},{"jsonrpc":"2.0","id":1,"result":1}]"#;
        assert_eq!(found("/", calls, answers), "b: no");

        let trpc = r#"{"message":"no","code":-32603,"data":{"httpStatus":500,"path":"cart.add"}}"#;
        assert_eq!(found("/", "", &format!(r#"[{{"result":1}},{{"error":{{"json":{trpc}}}}}]"#)), "cart.add: no");
        assert_eq!(found("/", "", &format!("{{}}\n{{\"json\":[0,0,[[{{\"error\":{trpc}}}]]]}}\n")), "cart.add: no");
    }

    #[test]
    fn data_that_speaks_of_errors_is_no_failure() {
        for (path, request, response) in [
            ("/logs?query=disk", "", FAILED),
            ("/lint", r#"{"query":"shoes"}"#, FAILED),
            ("/jobs", "", r#"[{"id":1,"error":{"message":"no"}}]"#),
            ("/graphql", "", r#"{"data":{"save":{"errors":[{"message":"no"}]}},"errors":[]}"#),
            ("/graphql", "", r#"{"errors":[{"message":"PersistedQueryNotFound"}]}"#),
            ("/", r#"{"id":1,"method":"a"}"#, r#"{"id":1,"result":2,"error":null}"#),
        ] {
            assert_eq!(found(path, request, response), "", "{path} {response}");
        }
    }

    #[test]
    fn a_message_is_always_part_of_the_body() {
        let tokens = r#"[|]|{"errors":|{"error":|{"json":|{"id":1,|"message":"m"|}|,|null|\n|data:|"query":"#;
        tabwire_fuzz::fuzz(&[FAILED, r#"{"jsonrpc":"2.0","id":1,"error":"no"}"#], tokens, |text| {
            let http = HttpEvent { request_body: Some(text.into()), ..HttpEvent::default() };
            let calls = Calls { is_graphql: true, ..Calls::of(&http) };
            assert!(errors_in(text, &calls).iter().all(|error| error.message.len() < text.len()));
        });
    }
}
