//! What a page knows of where things came from. The hub turns it into files and lines.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// The scripts that a document runs, so that the hub can tell whether the server still has the same ones.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts"))]
pub struct Scripts {
    pub document: String,
    /// When the document began to load.
    pub since: u64,
    pub loaded: Vec<LoadedScript>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct LoadedScript {
    pub url: String,
    pub at: u64,
    /// In bytes, where the browser tells.
    pub size: Option<usize>,
    /// It is the HTML of the page or of a frame, which may hold inline scripts.
    #[serde(default)]
    pub is_document: bool,
    /// A bundle under hot updates: the next edit replaces it on the server, but not in the page.
    pub replaced_by_edits: bool,
    /// The source map of code that came through the dev server's socket and has no URL to fetch.
    pub map: Option<String>,
    /// That code itself.
    pub code: Option<String>,
}

/// A place in the app's code.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts"))]
pub enum Site {
    /// A stack taken at time `at`. Unless `exact`, it is only known to be in the right file.
    Stack {
        stack: String,
        at: u64,
        exact: bool,
    },
    /// An opening tag in a component file, with what tells it from the others there.
    Tag {
        file: String,
        tag: Tag,
    },
    /// An opening tag on this line, from 1, of a component file as it was compiled.
    Line {
        file: String,
        line: u32,
        tag: String,
    },
    /// A variable of a component file.
    Variable {
        file: String,
        name: String,
    },
    File {
        file: String,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct Tag {
    pub name: String,
    /// What the framework holds for it; values other than short text are null.
    #[cfg_attr(test, ts(type = "Record<string, string | null>"))]
    pub attributes: BTreeMap<String, Option<String>>,
    pub text: Option<String>,
    /// A component's root, which also has the attributes that the component was given.
    #[serde(default)]
    pub root: bool,
}

/// One step from an element towards the root: `component` wrote the step before, or the element, at `site`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct Owner {
    pub site: Option<Site>,
    pub component: Option<Component>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct Component {
    pub name: String,
    #[cfg_attr(test, ts(type = "unknown", optional))]
    pub props: Option<Value>,
    #[cfg_attr(test, ts(type = "unknown", optional))]
    pub state: Option<Value>,
}

/// Who wrote an element, and which rules style it or the elements that hide, clip or cover it.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts"))]
pub struct Explanation {
    pub owners: Vec<Owner>,
    pub styled: Vec<Styled>,
    /// How many stylesheets of other origins could not be searched for rules.
    pub unreadable: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct Styled {
    /// Like "covered by div.overlay". Absent for the element that was asked about.
    pub heading: Option<String>,
    pub owners: Vec<Owner>,
    pub declarations: Vec<Declaration>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct Declaration {
    pub property: String,
    pub value: String,
    /// The ancestor that it is inherited from.
    pub from: Option<String>,
    pub winner: Winner,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts"))]
pub enum Winner {
    Rule(Rule),
    Inline,
    Animation,
    /// Nothing of the page's sets it.
    Default,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts"))]
pub struct Rule {
    pub sheet: Sheet,
    /// The selectors of the rules around it, then its own.
    pub selectors: Vec<String>,
    /// Every property, shorthand or logical, that sets the one in question.
    pub setters: Vec<String>,
    /// It is number `ordinal`, from 0, of the sheet's `count` rules with these selectors that set the property.
    pub ordinal: usize,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts"))]
pub enum Sheet {
    /// A linked or imported stylesheet.
    Link { url: String },
    /// A style element whose text ends in a source map.
    Mapped { text: String },
    /// A style element that Vite made from this file.
    Vite { file: String },
    /// A style element that may be written in the HTML at this URL.
    Document { url: String },
    /// Made by a script.
    Generated,
}

/// Component state that an action changed.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct StateReport {
    /// A Svelte component that threw. Its props are getters, which may not be run as the error is captured.
    pub crashed: Option<Component>,
    pub changes: Vec<StateChange>,
    pub memos: Vec<KeptMemo>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts", optional_fields))]
pub struct StateChange {
    pub component: String,
    /// React does not know a hook's name; its line does.
    pub name: Option<String>,
    #[cfg_attr(test, ts(type = "unknown"))]
    pub before: Value,
    #[cfg_attr(test, ts(type = "unknown"))]
    pub after: Value,
    pub site: Option<Site>,
}

/// A memo that was not computed again in a render with new state or props.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "source.ts"))]
pub struct KeptMemo {
    pub component: String,
    /// The words in its function.
    pub reads: Vec<String>,
    /// The props that were new in that render.
    pub props: Vec<String>,
    pub site: Site,
}
