//! What happened, as pages, proxies and processes report it and the journal keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::acting::StepKind;

/// The error of a request that the app itself called off.
pub const ABORTED: &str = "aborted";
/// Normal, going away, and no status given: <https://www.rfc-editor.org/rfc/rfc6455#section-7.4.1>
pub const NORMAL_CLOSURES: [u16; 3] = [1000, 1001, 1005];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub struct PageEvent {
    pub ts: u64,
    pub event: Event,
    /// What a secret field held just then, while it was being typed into. It is only for redacting this event.
    #[serde(default, skip_serializing)]
    #[cfg_attr(test, ts(optional))]
    pub typed: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum Event {
    /// Console calls, uncaught errors and unhandled rejections.
    Console(ConsoleEvent),
    Http(Box<HttpEvent>),
    Navigation(NavigationEvent),
    Websocket(WebsocketEvent),
    Performance(PerformanceEvent),
    Custom(CustomEvent),
    Interaction(InteractionEvent),
    Action(ActionEvent),
    Dialog(DialogEvent),
    Mutation(MutationEvent),
    Build(BuildEvent),
    Process(ProcessEvent),
    Screenshot(ScreenshotEvent),
    /// A call of `evaluate`.
    Execution {
        code: String,
    },
    /// What `evaluate` returned or threw.
    Response {
        text: String,
        failed: bool,
    },
    PanelMessage(MessageEvent),
    Sketch {
        caption: String,
    },
    DesignState(DesignStateEvent),
    DesignRequest(MessageEvent),
    DesignChat(MessageEvent),
}

impl Event {
    pub fn actor(&self) -> Actor {
        match self {
            Self::Interaction(_)
            | Self::PanelMessage(_)
            | Self::Sketch { .. }
            | Self::DesignState(_)
            | Self::DesignRequest(_)
            | Self::DesignChat(_) => Actor::User,
            Self::Action(_) | Self::Dialog(_) | Self::Screenshot(_) | Self::Execution { .. } => Actor::Agent,
            Self::Console(_)
            | Self::Http(_)
            | Self::Navigation(_)
            | Self::Websocket(_)
            | Self::Performance(_)
            | Self::Custom(_)
            | Self::Mutation(_)
            | Self::Response { .. } => Actor::Page,
            Self::Build(_) | Self::Process(_) => Actor::Server,
        }
    }

    /// Whether this is an error or a failed request.
    pub fn is_failure(&self) -> bool {
        match self {
            Self::Console(ConsoleEvent { level, .. }) | Self::Custom(CustomEvent { level, .. }) => {
                *level == Level::Error
            }
            Self::Http(http) if http.asks_for_query == Some(true) => false,
            Self::Http(http) => is_failed_request(http.status, http.error.as_deref()) || !http.rpc_errors.is_empty(),
            Self::Websocket(WebsocketEvent::Frame { rpc_errors, .. }) => !rpc_errors.is_empty(),
            Self::Websocket(WebsocketEvent::Closed { code, by_app, .. }) => !by_app && !NORMAL_CLOSURES.contains(code),
            Self::Build(build) => matches!(build, BuildEvent::Error { .. }),
            Self::Process(ProcessEvent::Line { is_error, .. }) => *is_error,
            Self::Process(ProcessEvent::Exit { crashed, .. }) => *crashed,
            Self::Response { failed, .. } => *failed,
            _ => false,
        }
    }
}

/// A request that the app aborted has not failed.
pub fn is_failed_request(status: Option<u16>, error: Option<&str>) -> bool {
    status >= Some(400) || error.is_some_and(|error| error != ABORTED)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum Actor {
    User,
    Agent,
    Page,
    Server,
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
    /// Absent for the console's methods that are named after a level.
    pub method: Option<ConsoleMethod>,
    /// The thrown or logged error's stack, or that of `console.trace` and `console.assert`, in the browser's format.
    pub stack: Option<String>,
    /// The stack of the console call itself.
    pub caller: Option<String>,
    /// The component that was rendering when the error was thrown, with its props.
    pub component: Option<String>,
}

/// A method of the console, or the way in which the browser told of an error that the app did not log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum ConsoleMethod {
    Assert,
    Clear,
    Count,
    CountReset,
    Dir,
    Dirxml,
    Group,
    GroupCollapsed,
    GroupEnd,
    Table,
    Time,
    TimeEnd,
    TimeLog,
    Trace,
    Uncaught,
    #[serde(rename = "unhandledrejection")]
    UnhandledRejection,
    Resource,
    Csp,
    Worker,
    /// From the Reporting API, such as a deprecation.
    Report,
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
    /// The element whose event led to it, like `button#save`.
    pub trigger: Option<String>,
    /// The stack of the code that made the request.
    pub caller: Option<String>,
    /// Set when `mock_network` had a hand in it.
    pub mocked: Option<bool>,
    /// Where redirects led, if there were any.
    pub final_url: Option<String>,
    /// Set when the request asked to take cookies to another origin.
    pub with_credentials: Option<bool>,
    /// The bytes of the whole body, decompressed, where they are known.
    pub request_size: Option<u64>,
    pub response_size: Option<u64>,
    /// A long answer to a remote call, without its results. The journal reads its errors, and does not keep it.
    pub envelope: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(skip))]
    pub rpc_errors: Vec<RpcError>,
    /// A GraphQL server does not know a persisted query's hash yet. The client sends the query's text next.
    #[cfg_attr(test, ts(skip))]
    pub asks_for_query: Option<bool>,
}

/// An error that GraphQL, tRPC or JSON-RPC reported in a body, whatever the status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RpcError {
    pub operation: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub struct NavigationEvent {
    pub url: String,
    pub how: NavigationKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum NavigationKind {
    Load,
    Reload,
    BackForward,
    Push,
    Replace,
    Pop,
    Hash,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum WebsocketEvent {
    Opened {
        url: String,
    },
    Frame {
        url: String,
        direction: Direction,
        payload: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(test, ts(skip))]
        rpc_errors: Vec<RpcError>,
    },
    Closed {
        url: String,
        code: u16,
        reason: String,
        was_open: bool,
        by_app: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum Direction {
    Sent,
    Received,
}

/// Times are in milliseconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum PerformanceEvent {
    Load { duration: u32, first_byte: u32, dom_ready: u32, resources: u32 },
    SlowResource { url: String, duration: u32 },
    LongTask { duration: u32 },
}

/// A call of `__devtool.log`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct CustomEvent {
    pub text: String,
    pub level: Level,
    #[cfg_attr(test, ts(type = "unknown", optional))]
    pub data: Option<Value>,
}

/// What the user did with a real mouse or keyboard.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct InteractionEvent {
    pub kind: InteractionKind,
    /// Like `button#save.primary`.
    pub target: String,
    /// The text on what was clicked.
    pub label: Option<String>,
    /// What a field holds, unless that is secret; or a key, like `Control+k`.
    pub value: Option<String>,
    /// Where a scroll ended, from the left and from the top.
    pub position: Option<(i32, i32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum InteractionKind {
    Click,
    Dblclick,
    Contextmenu,
    Drop,
    Submit,
    Key,
    Input,
    Check,
    Uncheck,
    Scroll,
}

/// A step that an agent performed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct ActionEvent {
    pub kind: StepKind,
    pub selector: Option<String>,
    /// The element that the selector found, like `button#save`.
    pub target: Option<String>,
    /// Absent for a secret field.
    pub value: Option<String>,
    pub session: String,
}

/// A dialog that an agent's action raised, and that Tabwire answered.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct DialogEvent {
    pub kind: DialogKind,
    pub message: String,
    pub accepted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    Print,
}

/// The DOM's changes within one second.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct MutationEvent {
    /// In the order in which each kind first happened.
    pub counts: Vec<(MutationKind, u32)>,
    /// There were more changes than the page counted.
    pub more_changes: bool,
    /// The first few elements that changed, like `ul#cart`.
    pub places: Vec<String>,
    pub more_places: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum MutationKind {
    Added,
    Removed,
    Attribute,
    Text,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum BuildEvent {
    /// A hot update, or with `reload` an edit that reloads the page.
    Update { files: Vec<String>, reload: bool },
    Error {
        message: String,
        #[cfg_attr(test, ts(optional))]
        file: Option<String>,
        #[cfg_attr(test, ts(optional))]
        line: Option<u64>,
    },
}

/// What a dev process printed, or its end.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum ProcessEvent {
    Line { process: String, stream: Stream, text: String, is_error: bool },
    Exit { process: String, code: Option<i32>, crashed: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct ScreenshotEvent {
    pub selector: Option<String>,
    pub full_page: bool,
    pub width: u32,
    pub height: u32,
    /// Image pixels to a CSS pixel.
    pub scale: f64,
}

/// What the user sent from the panel.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts", optional_fields))]
pub struct MessageEvent {
    pub message: String,
    /// A few words on what came with it, or nothing.
    pub attachments: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "events.ts"))]
pub enum DesignStateEvent {
    Selected { target: String },
    Accepted(MessageEvent),
}
