//! The in-page panel: what the user sends from it, and what the hub and the agent show in it.

use serde::{Deserialize, Serialize};

use super::{reading::Markup, source::Owner};

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub enum PanelRequest {
    /// Asks for the thread, now and after each change.
    Watch,
    /// Is answered with `Stored`, `Deferred` or `Refused`. A page sends its next message only after that.
    Send { message: Box<UserMessage> },
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts", optional_fields))]
pub struct UserMessage {
    /// Chosen by the page, so that it can send a message again without the agent getting it twice.
    pub id: String,
    pub url: String,
    pub text: String,
    pub elements: Vec<PickedElement>,
    pub pictures: Vec<Picture>,
    pub design: Option<Design>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts", optional_fields))]
pub struct PickedElement {
    /// Like "button#save.primary".
    pub name: String,
    pub selector: String,
    pub text: String,
    pub owners: Vec<Owner>,
    pub markup: Option<Markup>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub struct Picture {
    pub kind: PictureKind,
    pub caption: String,
    /// A PNG or JPEG, in Base64.
    pub data: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub enum PictureKind {
    Area,
    Sketch,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts", optional_fields))]
pub struct Design {
    pub step: DesignStep,
    pub element: PickedElement,
    /// Absent while the user looks at the original.
    pub showing: Option<Showing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub enum DesignStep {
    Request,
    Chat,
    Accept,
    /// The user ended the design without accepting an alternative.
    End,
    /// The user hid the panel, which keeps the design.
    Hide,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub struct Showing {
    /// From 1.
    pub number: u32,
    pub label: String,
    /// Given on acceptance, since the agent that reads it may not be the one that offered it.
    pub html: String,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub enum PanelUpdate {
    Thread {
        notes: Vec<Note>,
    },
    Stored {
        id: String,
    },
    /// The hub cannot store the message yet, and the page is to try again.
    Deferred {
        id: String,
        reason: String,
    },
    Refused {
        id: String,
        reason: String,
    },
}

/// One bubble of the thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub struct Note {
    pub id: String,
    pub text: String,
    /// What came with the text.
    pub summary: String,
    pub state: NoteState,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub enum NoteState {
    Sent,
    Read,
    Answered,
    /// The agent's own words.
    Reply,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub struct ShowCommand {
    pub selector: Option<String>,
    pub alternatives: Vec<Alternative>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub struct Alternative {
    pub label: String,
    /// As the agent wrote it. The page only hands it back.
    pub html: String,
    pub nodes: Vec<PreviewNode>,
    pub css: String,
}

/// Parsed markup that holds nothing which can run script.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "panel.ts"))]
pub enum PreviewNode {
    Text(String),
    Element { tag: String, svg: bool, attributes: Vec<(String, String)>, children: Vec<PreviewNode> },
}
