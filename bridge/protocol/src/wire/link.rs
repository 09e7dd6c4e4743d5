//! The envelope: greetings, commands, results and batches of events.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::panel::{PanelRequest, PanelUpdate};
use crate::clock::ClockSkew;

/// The largest frame or beacon, in bytes, that the hub takes from a page.
pub const MAX_FRAME: usize = 8 << 20;

#[derive(Debug)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts", tag = "type", rename_all = "camelCase"))]
pub enum PageMessage {
    Hello(Hello),
    Presence(Presence),
    Batch(Batch),
    Result(CommandResult),
    Panel { request: PanelRequest },
    Scripts(super::source::Scripts),
    Secrets(Secrets),
    Redact(Texts),
    Debug(DebugNote),
}

impl PageMessage {
    /// By hand, because serde's tagged enums would buffer the whole frame and cannot hold raw JSON.
    pub fn parse(frame: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Tag<'a> {
            r#type: &'a str,
        }
        #[derive(Deserialize)]
        struct Panel {
            request: PanelRequest,
        }
        let frame = &crate::json::replace_lone_surrogates(frame);
        match serde_json::from_str::<Tag>(frame)?.r#type {
            "hello" => serde_json::from_str(frame).map(Self::Hello),
            "presence" => serde_json::from_str(frame).map(Self::Presence),
            "batch" => serde_json::from_str(frame).map(Self::Batch),
            "result" => serde_json::from_str(frame).map(Self::Result),
            "scripts" => serde_json::from_str(frame).map(Self::Scripts),
            "secrets" => serde_json::from_str(frame).map(Self::Secrets),
            "redact" => serde_json::from_str(frame).map(Self::Redact),
            "debug" => serde_json::from_str(frame).map(Self::Debug),
            "panel" => serde_json::from_str(frame).map(|Panel { request }| Self::Panel { request }),
            _ => Err(serde::de::Error::custom("unknown message type")),
        }
    }
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Hello {
    pub url: String,
    /// Absent when the page carries Feedthrough's script.
    pub tabwire: Option<Identity>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Identity {
    /// The id that the page asks for.
    pub tab: String,
    /// New with each page load.
    pub document: String,
    /// The documents that this one came after, whose sockets may not have closed yet.
    pub follows: Vec<String>,
    pub presence: Presence,
    /// The time by the page's clock, which may differ from the hub's.
    pub clock: Option<u64>,
    /// A hub has served this tab before.
    #[serde(default)]
    pub had_hub: bool,
    /// The browser's tab has no earlier page in its history, and no page led here.
    #[serde(default)]
    pub is_first_in_tab: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Presence {
    pub url: String,
    pub title: String,
    pub hidden: bool,
    /// When the user last turned to this tab.
    pub focused_at: u64,
    /// Set while a navigation away from this document is under way: its URL, or empty when that is unknown.
    pub leaving: Option<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Batch {
    pub document: String,
    /// Counts up from 1 in each document, so that the hub can drop repeats.
    pub seq: u64,
    /// Raw, so that one malformed event loses no others.
    #[cfg_attr(test, ts(as = "Vec<super::events::PageEvent>"))]
    pub events: Vec<Box<RawValue>>,
    /// How many events the page had no room for, by their type, or by `type:outcome`: a status, `aborted` or `error`.
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    pub dropped: BTreeMap<String, u64>,
    /// The hub sets this.
    #[serde(skip)]
    pub skew: ClockSkew,
}

/// What a page posts when it leaves before its socket has opened.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Beacon {
    pub identity: Identity,
    pub batches: Vec<Batch>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct CommandResult {
    pub command_id: String,
    pub ok: bool,
    #[cfg_attr(test, ts(type = "unknown", optional))]
    pub value: Option<Box<RawValue>>,
    #[cfg_attr(test, ts(optional))]
    pub error: Option<String>,
    /// Set when the command was not started, because by the page's clock, which showed this time, it had expired.
    #[cfg_attr(test, ts(optional))]
    pub expired_at: Option<u64>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub enum HubMessage {
    Welcome(Welcome),
    Command(Command),
    Panel(PanelUpdate),
    /// The answer to [`PageMessage::Redact`].
    Redacted(Texts),
    /// Every batch of `document` up to `seq` is in the journal.
    Ack {
        document: String,
        seq: u64,
    },
}

/// Sent when the origin is allowed, and again whenever the tab's session changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Welcome {
    pub name: Option<String>,
    pub port: u16,
    pub version: String,
    pub tab: String,
    /// Whether the user wants the in-page panel.
    pub panel: bool,
    /// Whether the user has paused agents' access to the tab.
    pub paused: bool,
    /// All who can address the tab. A mock ends when its session is no longer among them.
    pub sessions: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Command {
    pub id: String,
    pub action: String,
    /// Overrides and mocks are kept under this name.
    pub session: String,
    /// After this time, by the page's clock, the hub has given up, and the command must not start.
    pub expires: u64,
    #[cfg_attr(test, ts(type = "unknown"))]
    pub args: Box<RawValue>,
}

/// What a selector's text is about to be matched against, so that it finds nothing that a reply would not show.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Texts {
    pub id: u64,
    pub texts: Vec<String>,
}

/// These are never recorded: the hub learns them only to redact them.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Secrets {
    pub secrets: Vec<Secret>,
}

/// What was entered in a secret field, or with a name, a cookie or stored value that may hold a credential.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct Secret {
    #[cfg_attr(test, ts(optional))]
    pub name: Option<String>,
    pub value: String,
}

/// An error inside the page script, which it kept from the app. It goes to the hub's log.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "link.ts"))]
pub struct DebugNote {
    pub message: String,
}
