//! The key of the marks' fingerprints. It is kept in the home, so that a secret has the same mark after a restart.

use std::fs;

use anyhow::{Result, anyhow};
use tabwire_protocol::home::Home;

use super::{disk_queue::DiskQueue, files::write_atomically};

pub fn open(home: &Home, disk: &DiskQueue) -> Result<[u8; 16]> {
    let path = home.path().join("marks.key");
    if let Some(key) = fs::read(&path).ok().and_then(|bytes| bytes.try_into().ok()) {
        return Ok(key);
    }
    let mut key = [0; 16];
    getrandom::fill(&mut key).map_err(|error| anyhow!("no random numbers: {error}"))?;
    disk.push(move || {
        if let Err(error) = write_atomically(&path, &key) {
            tracing::warn!("cannot write {}: {error}", path.display());
        }
    });
    Ok(key)
}
