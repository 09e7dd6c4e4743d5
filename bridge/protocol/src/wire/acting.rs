//! Actions on a page, and what the page saw them cause.
//!
//! An action has three parts. The page prepares it: it finds the target and starts to watch. The driver gives the input.
//! Then the page collects the effects. `Perform`, `Navigate` and `WatchLoad` do the first two in one round trip, and the
//! third too if nothing is pending. Otherwise the hub asks for it, since a hidden tab's timers cannot keep a deadline.

use serde::{Deserialize, Serialize};

use super::source::{Explanation, StateReport};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub enum StepKind {
    Click,
    Dblclick,
    Rightclick,
    Fill,
    Type,
    Select,
    Check,
    Hover,
    Press,
    Scroll,
    Drag,
    Upload,
    Wait,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Perform {
    pub action: StepKind,
    pub selector: Option<String>,
    pub value: Option<String>,
    pub files: Vec<UploadedFile>,
    /// Bare events, with no checks.
    pub force: bool,
    pub watch: Watch,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Navigate {
    /// A URL, `back`, `forward` or `reload`.
    pub to: String,
    pub watch: Watch,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Watch {
    /// Milliseconds for which the hub will wait for the action's work.
    pub timeout: u32,
    pub accept_dialogs: bool,
    /// This step follows another of the same call.
    pub continues_call: bool,
    /// The page goes on watching for changes until the call's next step.
    pub has_next_step: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct UploadedFile {
    pub name: String,
    pub mime: String,
    pub base64: String,
}

/// Treats the loading of a new document as an action, until its app is interactive and its first requests have ended.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct WatchLoad(pub Watch);

/// Answers once the latest action's work has ended.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct CollectWhenSettled;

/// Answers at once, and lists the latest action's unfinished work.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct CollectNow;

/// Answers at once whether the condition holds.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct CheckFor(pub Condition);

/// Answers when the condition holds.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct WaitFor(pub Condition);

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Condition {
    pub selector: Option<String>,
    pub text: Option<String>,
    pub gone: bool,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts", optional_fields))]
pub struct Performed {
    pub target: Option<Target>,
    pub field: Option<Field>,
    pub refusal: Option<Refusal>,
    pub effects: Option<Effects>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Target {
    pub tag: String,
    pub id: Option<String>,
}

/// What a field holds after the page has handled its input.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Field {
    pub value: String,
    pub secret: bool,
    pub outcome: FieldOutcome,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub enum FieldOutcome {
    #[default]
    Kept,
    /// The page took the text and gave it another form, as a mask does.
    Rewritten,
    /// The field stayed as it was, or lost part of the text.
    Rejected,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts", optional_fields))]
pub struct Refusal {
    /// The cause and the next step.
    pub reason: String,
    /// A selector for the element that lies over the target.
    pub cover: Option<String>,
    pub explanation: Option<Explanation>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts", optional_fields))]
pub struct Effects {
    /// The most telling first.
    pub changes: Vec<Change>,
    pub more_changes: u32,
    /// The changes are since the call's first step in this document, so they replace those of the steps before.
    #[serde(default)]
    pub continues_changes: bool,
    pub dialogs: Vec<Dialog>,
    /// What a user would have noticed, such as a form's validation message.
    pub notes: Vec<String>,
    /// What was asked of the browser outside the page, such as a download, and whether it refused.
    #[serde(default)]
    pub browser_effects: Vec<String>,
    /// Work that was waited for and has not ended.
    pub pending: Vec<String>,
    /// Other work that the action started and that has not ended, such as a long timer.
    pub deferred: Vec<String>,
    /// The document's URL, if that changed.
    pub url: Option<String>,
    pub title: Option<String>,
    /// For a load: the HTTP status of the document, where the browser tells it.
    pub status: Option<u16>,
    /// Set when the document is being left: the destination, or empty when that is unknown.
    pub leaving: Option<String>,
    /// This browser tells of a script's navigation only after asking another process, so `leaving` may yet follow.
    pub announces_late: bool,
    pub state: Option<StateReport>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Change {
    pub kind: ChangeKind,
    /// A role, or a name like `div#modal.open`.
    pub subject: String,
    pub text: String,
    /// Like `aria-expanded=true`.
    pub detail: String,
    /// How many elements changed in this way. The other fields describe the first.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    Focused,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "acting.ts"))]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt`, `print` or `beforeunload`.
    pub kind: String,
    pub message: String,
    pub accepted: bool,
}
