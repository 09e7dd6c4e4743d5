//! The tabs that the user has paused. A tab outlives the hub, so the list is stored.

use serde::{Deserialize, Serialize};

use super::{origin::Origin, tab::Tab};

/// A tab that closed while paused cannot be told from one that will return, so only age removes it.
const PAUSES_KEPT: usize = 500;

/// Each tab's id and origin, oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PausedTabs(Vec<(String, Origin)>);

impl PausedTabs {
    pub fn contains(&self, tab: &Tab) -> bool {
        self.0.iter().any(|(id, origin)| *id == tab.id && *origin == tab.origin)
    }

    pub fn update(&mut self, tab: &Tab) {
        self.0.retain(|(id, _)| *id != tab.id);
        if tab.is_paused() {
            self.0.push((tab.id.clone(), tab.origin.clone()));
        }
        self.0.drain(..self.0.len().saturating_sub(PAUSES_KEPT));
    }
}
