//! The control API: JSON lines on the local socket, used by the window and the CLI alike.
//!
//! A client sends an [`Opening`] and gets an [`Admission`]. A launcher then speaks MCP; any other client sends
//! [`Envelope`]s and reads [`Answer`]s.

mod claim;
mod status;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::{claim::*, status::*};
use crate::variables::Environment;

#[derive(Debug, Serialize, Deserialize)]
pub struct Opening {
    pub version: String,
    pub role: Role,
    pub directory: PathBuf,
    pub environment: Environment,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Role {
    /// A launcher. `resume` is the name that an earlier hub gave it.
    Session {
        resume: Option<String>,
    },
    /// A launcher that only asks `server/discover`, which starts no session.
    Discovery,
    Control,
}

/// Its shape never changes, so that any two versions can tell each other apart.
#[derive(Debug, Serialize, Deserialize)]
pub struct Admission {
    pub version: String,
    pub pid: u32,
    pub refusal: Option<String>,
    /// The name of the session that this connection now is.
    pub session: Option<String>,
}

/// A launcher's word on an MCP result that holds the user's messages. Until it comes, they are unread.
#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub request: Value,
    /// Whether the result was written out to the MCP client.
    pub written: bool,
}

impl Receipt {
    /// The key in a result's `_meta` that asks for a receipt, and the method of the notification that gives it.
    pub const NAME: &str = "dev.tabwire/receipt";
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Envelope {
    pub id: u64,
    pub request: Request,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub enum Request {
    /// Answers with a [`Status`].
    Status,
    /// The hub pushes a [`Status`] now and after each change.
    Watch,
    Stop,
    /// Answers with the origin in its normal form.
    DecideOrigin {
        origin: String,
        decision: Decision,
    },
    /// Gives an origin's tabs to a project, or with `null` back to the pairing rules.
    AssignOrigin {
        origin: String,
        project: Option<PathBuf>,
    },
    PauseTab {
        tab: String,
        paused: bool,
    },
    /// Changes the settings that are given.
    ChangeSettings {
        host_suffixes: Option<Vec<String>>,
        redact_secrets: Option<bool>,
        show_panel: Option<bool>,
    },
    /// Lets an approved remote origin send messages from the panel.
    AllowMessages {
        origin: String,
        allowed: bool,
    },
    /// Answers with a [`ToolOutput`].
    Call {
        tool: String,
        arguments: Map<String, Value>,
        session: Option<String>,
    },
    /// The replies so far have reached their reader. Until then, the user's messages in them are unread.
    #[cfg_attr(test, ts(skip))]
    ConfirmReceipt,
    /// Serves the demo app, and answers with its URL.
    Demo,
    /// From `tabwire run`. Answers with `null`, or once the command serves a URL with the proxy's as a `Result`.
    #[cfg_attr(test, ts(skip))]
    ReportProcess {
        report: ProcessReport,
    },
    /// From `tabwire run`. Answers when the user or an agent wants its command stopped.
    #[cfg_attr(test, ts(skip))]
    AwaitProcessStop,
    StopProcess {
        project: Option<PathBuf>,
        id: String,
    },
    /// Starts or reuses a proxy for the caller's project, and answers with a [`ProxyStatus`].
    StartProxy {
        target: String,
        port: Option<u16>,
        /// The absolute paths of a certificate and its key, to serve HTTPS.
        identity: Option<(PathBuf, PathBuf)>,
        /// Accepts any certificate from the target.
        #[serde(default)]
        insecure: bool,
    },
    StopProxy {
        id: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub enum Decision {
    /// Until the hub stops.
    AllowOnce,
    Allow,
    Deny,
    Forget,
    /// Not allowed, and not asked about again while its pages stay open.
    NotNow,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Reply { id: u64, result: Result<Value, String> },
    Status(Box<Status>),
}

/// The state of a terminal's command, and what it has printed since the last report.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProcessReport {
    pub command: String,
    pub pid: u32,
    /// Each with whether it went to stderr.
    pub lines: Vec<(bool, String)>,
    /// Whether lines were dropped before these.
    pub truncated: bool,
    pub url: Option<String>,
    #[serde(default)]
    pub other_urls: Vec<String>,
    pub healthy: bool,
    pub exit_code: Option<i32>,
}

/// A tool's reply, redacted and cut to size.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolOutput {
    pub blocks: Vec<Block>,
    pub is_error: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Block {
    Text {
        text: String,
    },
    /// `data` is Base64.
    Image {
        data: String,
        mime_type: String,
    },
}
