//! `paused.json` in the home.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use tabwire_protocol::home::Home;

use super::files::write_atomically;
use crate::registry::PausedTabs;

const FILE: &str = "paused.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    tabs: PausedTabs,
}

pub fn read(home: &Home) -> PausedTabs {
    let bytes = std::fs::read(home.path().join(FILE)).unwrap_or_default();
    match serde_json::from_slice(&bytes) {
        Ok(Stored { version: FORMAT_VERSION, tabs }) => tabs,
        _ => PausedTabs::default(),
    }
}

pub fn write(home: &Home, tabs: PausedTabs) -> anyhow::Result<()> {
    let path = home.path().join(FILE);
    write_atomically(&path, &serde_json::to_vec(&Stored { version: FORMAT_VERSION, tabs })?)
        .with_context(|| format!("this lasts only until the hub stops: cannot write {}", path.display()))
}
