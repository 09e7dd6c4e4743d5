//! The files through which sessions outlive a hub; `tabwire_protocol::control::hold_claim` is the launcher's half.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use tabwire_protocol::{control::claims_folder, home::Home};

use super::State;
use crate::{
    clock,
    hub::Hub,
    session::{Seat, Session},
};

const FORMAT_VERSION: u32 = 1;
/// Longer than the page script's longest pause between retries, plus a hidden tab's timer delay.
const RECONNECT_TIME: Duration = Duration::from_secs(5);
/// Beside each claim: the id of the tab that its session last addressed.
const TAB_EXTENSION: &str = "tab";

#[derive(Serialize, Deserialize)]
struct Claim {
    version: u32,
    seat: Seat,
}

pub fn write(home: &Home, seat: &Seat) {
    let write = || {
        let claim = serde_json::to_vec(&Claim { version: FORMAT_VERSION, seat: seat.clone() })?;
        fs::write(claims_folder(home)?.join(&seat.name), claim)
    };
    if let Err(error) = write() {
        tracing::warn!("session {} will not keep its name and port if the hub restarts: {error}", seat.name);
    }
}

pub fn write_addressed_tab(home: &Home, session: &str, tab: &str) {
    let _ = claims_folder(home).and_then(|folder| fs::write(folder.join(session).with_extension(TAB_EXTENSION), tab));
}

pub fn remove(home: &Home, session: &str) {
    if let Ok(folder) = claims_folder(home) {
        remove_at(&folder.join(session));
    }
}

fn remove_at(path: &Path) {
    let _ = fs::remove_file(path);
    let _ = fs::remove_file(path.with_extension(TAB_EXTENSION));
}

/// Seats every launcher that is still running, before any newcomer can take its port.
pub fn restore_sessions(hub: &Arc<Hub>, state: &mut State) {
    let Ok(entries) = claims_folder(&hub.home).and_then(fs::read_dir) else { return };
    let mut claims: Vec<_> = entries.flatten().filter(|entry| entry.path().extension().is_none()).collect();
    claims.sort_by_cached_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
    for path in claims.iter().map(fs::DirEntry::path) {
        if restore(hub, state, &path).is_err() {
            remove_at(&path);
        }
    }
}

fn restore(hub: &Arc<Hub>, state: &mut State, path: &Path) -> anyhow::Result<()> {
    let file = File::open(path)?;
    anyhow::ensure!(file.try_lock().is_err(), "its launcher is gone");
    let Claim { version, seat } = serde_json::from_reader(io::BufReader::new(&file))?;
    anyhow::ensure!(version == FORMAT_VERSION, "another version wrote it");
    let mut session = Session::new(seat, Default::default(), Default::default());
    session.awaiting_tabs_until = Some(Instant::now() + RECONNECT_TIME);
    let addressed = fs::read_to_string(path.with_extension(TAB_EXTENSION)).ok();
    *session.addressed.get_mut() = addressed.map(|tab| (tab, clock::now()));
    let session = state.add_session(session);

    // A launcher reconnects only with its next call, so until then its lock is the one sign of life.
    let (alive, hub, runtime) = (hub.keep_alive(), Arc::downgrade(hub), tokio::runtime::Handle::current());
    std::thread::spawn(move || {
        let _ = file.lock();
        drop((file, alive));
        if let Some(hub) = hub.upgrade() {
            runtime.spawn(async move { hub.change_rules(|state| state.end_session(&hub, &session)) });
        }
    });
    Ok(())
}
