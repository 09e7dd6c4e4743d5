//! Sessions, ports, tabs and origins. They decide about each other, so one lock guards them all.

pub mod claims;
mod origins;
mod pairing;
mod pauses;
mod ports;
mod sessions;
mod tabs;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::PathBuf,
    sync::Arc,
};

use tabwire_protocol::home::Home;

pub use self::pairing::Route;
use crate::{origin::Origin, session::Session, settings::SettingsFile, tab::Tab};

pub struct State {
    pub settings: SettingsFile,
    /// Oldest first.
    pub sessions: Vec<Arc<Session>>,
    /// Oldest first, with the closed ones whose history is kept.
    pub tabs: Vec<Arc<Tab>>,
    projects_with_sessions: HashSet<PathBuf>,
    own_port: u16,
    ports: BTreeMap<u16, ports::Port>,
    allowed_once: BTreeSet<Origin>,
    asking: Vec<origins::Asking>,
    pauses: pauses::Pauses,
}

impl State {
    pub fn new(home: &Home, own_port: u16) -> Self {
        let (settings, pauses) = (SettingsFile::open(home), pauses::Pauses::open(home));
        let (sessions, tabs, projects_with_sessions, ports, allowed_once, asking) = Default::default();
        Self { settings, sessions, tabs, projects_with_sessions, own_port, ports, allowed_once, asking, pauses }
    }
}
