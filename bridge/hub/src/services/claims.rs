//! The files through which sessions outlive a hub; `tabwire_protocol::control::hold_claim` is the launcher's half.
//! Everything here blocks.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use serde::{Deserialize, Serialize};
use tabwire_protocol::{control::claims_folder, home::Home};

use crate::registry::Registration;

const FORMAT_VERSION: u32 = 1;
/// Beside each claim: the id of the tab that its session last used.
const TAB_EXTENSION: &str = "tab";

#[derive(Serialize, Deserialize)]
struct Claim {
    version: u32,
    #[serde(rename = "seat")]
    registration: Registration,
}

/// The claim of a launcher that is still running.
pub struct HeldClaim {
    pub registration: Registration,
    pub last_tab: Option<String>,
    /// It can be locked once the launcher has gone.
    pub file: File,
}

pub fn write(home: &Home, registration: &Registration) {
    let write = || {
        let claim = serde_json::to_vec(&Claim { version: FORMAT_VERSION, registration: registration.clone() })?;
        fs::write(claims_folder(home)?.join(&registration.name), claim)
    };
    if let Err(error) = write() {
        tracing::warn!("session {} will not keep its name and port if the hub restarts: {error}", registration.name);
    }
}

pub fn write_last_tab(home: &Home, session: &str, tab: &str) {
    let _ = claims_folder(home).and_then(|folder| fs::write(folder.join(session).with_extension(TAB_EXTENSION), tab));
}

pub fn remove(home: &Home, session: &str) {
    if let Ok(folder) = claims_folder(home) {
        remove_at(&folder.join(session));
    }
}

/// Oldest first. The claims that nobody holds are removed.
pub fn read_held(home: &Home) -> Vec<HeldClaim> {
    let Ok(entries) = claims_folder(home).and_then(fs::read_dir) else { return Vec::new() };
    let mut entries: Vec<_> = entries.flatten().filter(|entry| entry.path().extension().is_none()).collect();
    entries.sort_by_cached_key(|entry| entry.metadata().and_then(|metadata| metadata.modified()).ok());
    let mut held = Vec::new();
    for path in entries.iter().map(fs::DirEntry::path) {
        match read_if_held(&path) {
            Ok(claim) => held.push(claim),
            Err(_) => remove_at(&path),
        }
    }
    held
}

fn read_if_held(path: &Path) -> anyhow::Result<HeldClaim> {
    let file = File::open(path)?;
    anyhow::ensure!(file.try_lock().is_err(), "its launcher is gone");
    let Claim { version, registration } = serde_json::from_reader(io::BufReader::new(&file))?;
    anyhow::ensure!(version == FORMAT_VERSION, "another version wrote it");
    Ok(HeldClaim { registration, last_tab: fs::read_to_string(path.with_extension(TAB_EXTENSION)).ok(), file })
}

fn remove_at(path: &Path) {
    let _ = fs::remove_file(path);
    let _ = fs::remove_file(path.with_extension(TAB_EXTENSION));
}
