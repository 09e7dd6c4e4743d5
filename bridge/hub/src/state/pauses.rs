//! The tabs that the user has paused. They are on disk, since a tab outlives the hub and its pause must too.

use std::{io, path::PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tabwire_protocol::home::Home;

use super::State;
use crate::{files::write_atomically, origin::Origin, tab::Tab, text::quote};

const FORMAT_VERSION: u32 = 1;
/// A tab that closed while paused cannot be told from one that will return, so only age removes it.
const PAUSES_KEPT: usize = 500;

pub struct Pauses {
    path: PathBuf,
    stored: Stored,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// Oldest first.
    tabs: Vec<(String, Origin)>,
}

impl Pauses {
    pub fn open(home: &Home) -> Self {
        let path = home.path().join("paused.json");
        let stored = std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let tabs = stored.filter(|stored| stored.version == FORMAT_VERSION).map(|stored| stored.tabs);
        Self { path, stored: Stored { version: FORMAT_VERSION, tabs: tabs.unwrap_or_default() } }
    }

    pub fn holds(&self, tab: &Tab) -> bool {
        self.stored.tabs.iter().any(|(id, origin)| *id == tab.id && *origin == tab.origin)
    }

    fn note(&mut self, tab: &Tab) -> io::Result<()> {
        let tabs = &mut self.stored.tabs;
        tabs.retain(|(id, _)| *id != tab.id);
        tabs.extend(tab.is_paused().then(|| (tab.id.clone(), tab.origin.clone())));
        tabs.drain(..tabs.len().saturating_sub(PAUSES_KEPT));
        write_atomically(&self.path, &serde_json::to_vec(&self.stored)?)
    }
}

impl State {
    pub fn set_paused(&mut self, id: &str, paused: bool) -> anyhow::Result<()> {
        let tab = self.tab(id).with_context(|| format!("there is no tab {}", quote(id, 20)))?.clone();
        tab.set_paused(paused);
        let written = self.pauses.note(&tab);
        written.with_context(|| {
            format!("this lasts only until the hub stops: cannot write {}", self.pauses.path.display())
        })
    }
}
