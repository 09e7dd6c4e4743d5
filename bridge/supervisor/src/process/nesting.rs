//! A supervisor that another one started, as when a project's dev script is itself `tabwire run`.

use std::{io, process::Command};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, UpdateKind};

use super::{
    launch::{Launch, MARK_VARIABLE, supervisor_in},
    shared_programs::SharedProgram,
    spawn::find_program,
};
use crate::table;

/// Whether a supervisor already watches this program.
///
/// The variable alone does not show it: a terminal in a tmux or an editor that a script started inherits it too.
pub fn is_supervised() -> bool {
    let Some(supervisor) = std::env::var(MARK_VARIABLE).ok().as_deref().and_then(supervisor_in) else { return false };
    let details = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    let Some(system) = table::snapshot(ProcessesToUpdate::All, details) else { return false };
    for process in table::lineage(&system, std::process::id()) {
        if process.pid() == Pid::from_u32(supervisor) {
            return true;
        }
        if SharedProgram::of(process).is_some() {
            return false;
        }
    }
    false
}

/// Runs the command in this program's place, and returns only if it cannot start.
pub fn replace_with(launch: &Launch) -> io::Result<std::convert::Infallible> {
    let mut command = Command::new(find_program(launch)?);
    command.args(&launch.command[1..]);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(windows)]
    std::process::exit(command.status()?.code().unwrap_or(1))
}
