//! The `mock_network` command.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "mocks.ts"))]
pub struct Mock {
    /// Part of a URL, in which `*` stands for anything.
    pub url: String,
    /// In upper case; any method if absent.
    pub method: Option<String>,
    /// Milliseconds before the outcome.
    pub delay: u32,
    /// How many more requests it applies to; all if absent.
    pub times: Option<u32>,
    pub outcome: Outcome,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "mocks.ts"))]
pub enum Outcome {
    /// The request goes to the server.
    Pass,
    /// It ends in a network error.
    Fail,
    Stub(Stub),
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "mocks.ts"))]
pub struct Stub {
    pub status: u16,
    /// Names are in lower case.
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "mocks.ts"))]
pub struct MockCount {
    /// How many mocks the session now has in the tab.
    pub active: u32,
}
