//! How a session outlives its hub.
//!
//! The hub writes a file per session, and the launcher holds a shared lock on it. The next hub takes every file that is
//! still locked as a live session, so no other agent gets its name or port in between.

use std::{fs::File, io, path::PathBuf};

use crate::home::Home;

pub fn claims_folder(home: &Home) -> io::Result<PathBuf> {
    home.folder("sessions")
}

/// Keeps the session's claim until the file is dropped.
pub fn hold_claim(home: &Home, session: &str) -> io::Result<File> {
    let file = File::open(claims_folder(home)?.join(session))?;
    file.lock_shared()?;
    Ok(file)
}
