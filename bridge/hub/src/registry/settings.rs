//! The user's stored choices.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use tabwire_protocol::control::Decision;

use super::origin::Origin;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Settings {
    version: u64,
    pub host_suffixes: Vec<String>,
    pub redact_secrets: bool,
    pub show_panel: bool,
    pub allowed_origins: BTreeSet<Origin>,
    pub denied_origins: BTreeSet<Origin>,
    /// The approved origins that may also send messages from the panel.
    pub message_origins: BTreeSet<Origin>,
    pub origin_projects: BTreeMap<Origin, PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::FORMAT_VERSION,
            host_suffixes: vec![".test".into()],
            redact_secrets: true,
            show_panel: true,
            allowed_origins: BTreeSet::new(),
            denied_origins: BTreeSet::new(),
            message_origins: BTreeSet::new(),
            origin_projects: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub const FORMAT_VERSION: u64 = 1;

    /// Stores a decision. Allowing once is not stored.
    pub fn decide(&mut self, origin: &Origin, decision: Decision) {
        self.allowed_origins.remove(origin);
        self.denied_origins.remove(origin);
        match decision {
            Decision::Allow => drop(self.allowed_origins.insert(origin.clone())),
            Decision::Deny => drop(self.denied_origins.insert(origin.clone())),
            Decision::AllowOnce | Decision::Forget | Decision::NotNow => {}
        }
        if decision != Decision::Allow {
            self.message_origins.remove(origin);
        }
    }
}
