//! One redactor for each project, so that one project's secrets never change another's text.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;

use super::redactor::Redactor;

pub struct Redactors {
    /// Shared, so that a secret has the same mark in every project.
    key: [u8; 16],
    on_learned: Arc<dyn Fn() + Send + Sync>,
    state: Mutex<State>,
}

struct State {
    by_project: HashMap<Option<PathBuf>, Arc<Redactor>>,
    is_enabled: bool,
}

impl Redactors {
    /// `on_learned` hears of each new secret, and must not use a redactor.
    pub fn new(key: [u8; 16], on_learned: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            key,
            on_learned: Arc::new(on_learned),
            state: Mutex::new(State { by_project: HashMap::new(), is_enabled: true }),
        }
    }

    /// All that has no project shares one redactor.
    pub fn of(&self, project: Option<&Path>) -> Arc<Redactor> {
        let State { by_project, is_enabled } = &mut *self.state.lock();
        let create = || {
            let mut redactor = Redactor::new(self.key);
            redactor.marker.on_learned = Some(self.on_learned.clone());
            redactor.set_enabled(*is_enabled);
            Arc::new(redactor)
        };
        by_project.entry(project.map(Path::to_owned)).or_insert_with(create).clone()
    }

    pub fn set_enabled(&self, enabled: bool) {
        let mut state = self.state.lock();
        state.is_enabled = enabled;
        state.by_project.values().for_each(|redactor| redactor.set_enabled(enabled));
    }

    /// Those that have learned a secret since their project's stored text was last rewritten.
    pub fn needing_rewrite(&self) -> Vec<(Option<PathBuf>, Arc<Redactor>)> {
        let state = self.state.lock();
        let due = state.by_project.iter().filter(|(_, redactor)| redactor.needs_rewrite());
        due.map(|(project, redactor)| (project.clone(), redactor.clone())).collect()
    }
}
