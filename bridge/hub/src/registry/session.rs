//! Who is asking: an agent's launcher, or a command in a terminal.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Instant,
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabwire_protocol::{control::CallStatus, variables::Environment};

const CALLS_KEPT: usize = 20;

/// What decides which tabs a session sees. The next hub restores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Registration {
    pub name: String,
    pub project: Option<PathBuf>,
    pub port: u16,
    pub first_choice_port: u16,
    /// `None` follows the user's setting.
    pub host_suffixes: Option<Vec<String>>,
}

impl Registration {
    /// Whether its first choice was taken, so that it got a higher port.
    pub fn has_fallback_port(&self) -> bool {
        self.port != self.first_choice_port
    }
}

/// The id of the tab that a session last used, and when.
pub type LastTab = Arc<Mutex<Option<(String, u64)>>>;

pub struct Session {
    pub registration: Registration,
    pub directory: PathBuf,
    pub environment: Environment,
    pub client: OnceLock<String>,
    pub last_tab: LastTab,
    /// Until then, tabs that an earlier hub served may still be reconnecting.
    pub awaiting_tabs_until: Option<Instant>,
    calls: Mutex<VecDeque<CallStatus>>,
}

impl std::ops::Deref for Session {
    type Target = Registration;
    fn deref(&self) -> &Registration {
        &self.registration
    }
}

impl Session {
    /// The name of a caller that holds no name or port. No generated name equals it.
    pub const TERMINAL: &str = "terminal";

    pub fn new(registration: Registration, directory: PathBuf, environment: Environment) -> Self {
        let (client, last_tab, calls) = Default::default();
        Self { registration, directory, environment, client, last_tab, awaiting_tabs_until: None, calls }
    }

    /// A caller as it arrives. A launcher then gets a name and a port of its own.
    pub fn terminal(directory: PathBuf, project: Option<PathBuf>, environment: Environment) -> Result<Self, String> {
        let port = environment.port()?;
        let registration = Registration {
            name: Self::TERMINAL.into(),
            project,
            port,
            first_choice_port: port,
            host_suffixes: environment.host_suffixes()?,
        };
        Ok(Self::new(registration, directory, environment))
    }

    pub fn is_terminal(&self) -> bool {
        self.name == Self::TERMINAL
    }

    /// Whether an earlier hub gave it its name and port.
    pub fn was_restored(&self) -> bool {
        self.awaiting_tabs_until.is_some()
    }

    pub fn remember_call(&self, call: CallStatus) {
        let mut calls = self.calls.lock();
        if calls.len() == CALLS_KEPT {
            calls.pop_front();
        }
        calls.push_back(call);
    }

    pub fn latest_calls(&self) -> Vec<CallStatus> {
        self.calls.lock().iter().cloned().collect()
    }
}

pub fn random_name() -> String {
    const WORDS: [&str; 3] = [
        "bold brisk calm clever eager fair gentle glad hardy jolly keen kind lively merry nimble plucky proud quick quiet snug spry steady swift witty",
        "amber azure coral crimson golden hazel indigo ivory jade lilac lime maroon mint ochre olive pearl plum rose ruby rust sage silver teal umber",
        "badger beaver bison crane falcon ferret finch fox gecko hare heron ibis koala lemur lynx marten newt otter owl panda quail robin seal wren",
    ];
    WORDS.map(|words| fastrand::choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default()).join("-")
}
