//! The `audit` command.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::source::Owner;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "audit.ts"))]
pub enum AuditKind {
    Dom,
    Css,
    Security,
    Quality,
    Accessibility,
    Performance,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "audit.ts"))]
pub struct AuditCommand {
    pub kind: AuditKind,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "audit.ts"))]
pub struct AuditReport {
    /// The audit's fields. Where it has `issues`, the hub fills them in.
    #[cfg_attr(test, ts(type = "object"))]
    pub fields: Map<String, Value>,
    /// Each rule that was broken, with how often.
    pub rules: Vec<(String, usize)>,
    /// From the offset on: each rule's first issue, then each rule's second, and so on.
    pub issues: Vec<PlacedIssue>,
    /// What could not be checked.
    pub gaps: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "audit.ts"))]
pub struct PlacedIssue {
    pub issue: Issue,
    pub owners: Vec<Owner>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "audit.ts"))]
pub struct Issue {
    pub r#type: String,
    pub severity: Severity,
    pub selector: String,
    /// What to do.
    pub message: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "audit.ts"))]
pub enum Severity {
    Error,
    Warning,
    Info,
}
