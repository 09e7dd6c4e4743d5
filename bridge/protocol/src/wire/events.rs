//! What happened, as pages, proxies and processes report it and the journal keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub struct PageEvent {
    pub ts: u64,
    pub event: Event,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum Event {
    /// Console calls, uncaught errors and unhandled rejections.
    Console(ConsoleEvent),
    Http(HttpEvent),
    Navigation(NavigationEvent),
    Websocket(Remark),
    Performance(Remark),
    Custom(Remark),
    Interaction(Remark),
    Mutation(Remark),
    /// A hot update, or with level `error` a build error.
    Build(Remark),
    /// A line that a dev process printed.
    Process(Remark),
    Screenshot(Remark),
    Execution(Remark),
    Response(Remark),
    PanelMessage(Remark),
    Sketch(Remark),
    DesignState(Remark),
    DesignRequest(Remark),
    DesignChat(Remark),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum Level {
    Log,
    Info,
    Debug,
    Warn,
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct ConsoleEvent {
    pub level: Level,
    #[cfg_attr(test, ts(type = "unknown[]"))]
    pub args: Vec<Value>,
    /// The console method when it is not a level's name, or `uncaught`, `unhandledrejection`, `resource` or `csp`.
    pub method: Option<String>,
    /// The thrown or logged error's stack, or that of `console.trace` and `console.assert`, in the browser's format.
    pub stack: Option<String>,
    /// The stack of the console call itself.
    pub caller: Option<String>,
    /// The component that was rendering when the error was thrown, with its props.
    pub component: Option<String>,
}

/// Sent again under the same `id` as a request proceeds; the journal keeps the latest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct HttpEvent {
    pub id: String,
    pub method: String,
    pub url: String,
    pub status: Option<u16>,
    /// Milliseconds; absent while the request is pending.
    pub duration: Option<f64>,
    pub error: Option<String>,
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub request_headers: BTreeMap<String, String>,
    pub request_body: Option<String>,
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub response_headers: BTreeMap<String, String>,
    pub response_body: Option<String>,
    /// The stack of the code that made the request.
    pub caller: Option<String>,
    /// Set when `mock_network` had a hand in it.
    pub mocked: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub struct NavigationEvent {
    pub url: String,
    /// `load`, `reload`, `back_forward`, `push`, `replace`, `pop` or `hash`.
    pub how: String,
}

/// An event that is one line of text, with details for those who export it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct Remark {
    pub text: String,
    pub level: Option<Level>,
    #[cfg_attr(test, ts(type = "unknown", optional))]
    pub data: Option<Value>,
}
