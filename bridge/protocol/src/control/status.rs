//! Everything that the window and `tabwire status` show. Titles, URLs and origins are a page's own text.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct Status {
    pub pid: u32,
    pub version: String,
    /// The ports on which pages can connect.
    pub ports: Vec<u16>,
    /// For the oldest session's port, else the lowest one.
    pub script_tag: Option<String>,
    pub sessions: Vec<SessionStatus>,
    pub tabs: Vec<TabStatus>,
    pub pending_origins: Vec<PendingOrigin>,
    /// Those that still wait, but that the user does not want to be asked about.
    pub postponed_origins: Vec<PendingOrigin>,
    pub origins: Vec<KnownOrigin>,
    pub assignments: Vec<Assignment>,
    pub settings: SettingsStatus,
    pub processes: Vec<ProcessStatus>,
    pub proxies: Vec<ProxyStatus>,
    /// What the user must fix, such as a damaged settings file.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct SessionStatus {
    pub name: String,
    /// The MCP client's own name for itself.
    pub client: Option<String>,
    pub project: Option<PathBuf>,
    pub port: u16,
    /// The ids of the tabs that it sees.
    pub tabs: Vec<String>,
    pub active_tab: Option<String>,
    /// Oldest first.
    pub calls: Vec<CallStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct CallStatus {
    pub tool: String,
    /// The selector or URL that it was aimed at.
    pub target: Option<String>,
    /// Milliseconds since 1970, like every `ts`.
    pub ts: u64,
    pub milliseconds: u64,
    pub failed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct TabStatus {
    pub id: String,
    pub title: String,
    pub url: String,
    pub origin: String,
    pub browser: String,
    pub port: u16,
    pub project: Option<PathBuf>,
    /// The names of the sessions that see it.
    pub sessions: Vec<String>,
    pub errors: u64,
    pub hidden: bool,
    pub paused: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct PendingOrigin {
    /// ASCII, with punycode for other letters.
    pub origin: String,
    /// The sessions that it would reach.
    pub sessions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct KnownOrigin {
    pub origin: String,
    pub standing: Standing,
    pub may_send_messages: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub enum Standing {
    AllowedOnce,
    Allowed,
    Denied,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct Assignment {
    pub origin: String,
    pub project: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct SettingsStatus {
    /// While the file cannot be read, the other fields are not what it holds.
    pub readable: bool,
    pub host_suffixes: Vec<String>,
    pub redact_secrets: bool,
    pub show_panel: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct ProcessStatus {
    pub id: String,
    pub project: Option<PathBuf>,
    pub command: String,
    pub pid: u32,
    pub running: bool,
    /// It was asked to stop, and has not ended yet.
    pub stopping: bool,
    pub crash: Option<Crash>,
    pub url: Option<String>,
    /// It belongs to a `tabwire run` in a terminal, and outlives the hub.
    pub in_terminal: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct Crash {
    pub exit_code: i32,
    pub last_lines: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "control.ts"))]
pub struct ProxyStatus {
    pub id: String,
    pub project: Option<PathBuf>,
    pub target: String,
    pub url: String,
}
