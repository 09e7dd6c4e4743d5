//! How a command is started and signalled.

use std::{ffi::OsString, path::PathBuf};

/// Every process of a tree inherits this variable, with a value that no other tree has.
pub(super) const MARK_VARIABLE: &str = "TABWIRE_TREE";

/// A value for that variable. It starts with this program's pid.
pub(super) fn new_mark() -> String {
    format!("{}-{:032x}", std::process::id(), fastrand::u128(..))
}

pub(super) fn supervisor_in(mark: &str) -> Option<u32> {
    mark.split_once('-')?.0.parse().ok()
}

#[derive(Clone, Debug)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    pub directory: PathBuf,
    /// The whole environment: nothing is inherited.
    pub environment: Vec<(OsString, OsString)>,
    pub placement: Placement,
}

#[derive(Clone, Debug)]
pub enum Placement {
    /// With no terminal that the user sees. The whole tree ends with the command.
    /// `records` is the folder in which `end_orphans` will find it.
    Background { pty: bool, records: PathBuf },
    /// With this program's own input and output, as if a shell had started it.
    Foreground,
}

/// The signals that a wrapper passes on. Windows has none of them.
#[derive(Clone, Copy, Debug)]
pub enum Signal {
    Hangup,
    Interrupt,
    Quit,
    Terminate,
    User1,
    User2,
}
