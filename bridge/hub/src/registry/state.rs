//! Sessions, ports, tabs and origins. They decide about each other, so one lock guards them all.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use super::{
    approval::ApprovalRequest,
    origin::Origin,
    pauses::PausedTabs,
    session::{LastTab, Session},
    settings::Settings,
    tab::Tab,
};

#[derive(Default)]
pub struct Registry {
    pub settings: Settings,
    /// What the user must mend in the settings file.
    pub settings_problem: Option<String>,
    pub settings_are_readable: bool,
    pub paused_tabs: PausedTabs,
    /// Oldest first.
    pub sessions: Vec<Arc<Session>>,
    /// Oldest first, with the closed ones whose history is kept.
    pub tabs: Vec<Arc<Tab>>,
    /// By project.
    pub(super) terminal_tabs: HashMap<Option<PathBuf>, LastTab>,
    /// Each tab that started paused because it may be a paused one that had left, after the id of that one.
    pub(super) inherited_pauses: Vec<(String, String)>,
    pub(super) projects_with_sessions: HashSet<PathBuf>,
    /// The open ports. One that a session fell back to names its project, so that its tabs wait for the project's next session.
    pub(super) ports: BTreeMap<u16, Option<PathBuf>>,
    pub(super) allowed_once: BTreeSet<Origin>,
    /// Those of `allowed_once` that may also send messages.
    pub(super) messages_once: BTreeSet<Origin>,
    /// Denials that the settings file could not take.
    pub(super) denied_unstored: BTreeSet<Origin>,
    pub(super) approval_requests: Vec<ApprovalRequest>,
}
