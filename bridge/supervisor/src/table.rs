//! The system's table of processes.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// Reads only the `details` that are asked for, of the processes that are asked for.
pub fn snapshot(which: ProcessesToUpdate, details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(which, true, details.without_tasks());
    Some(system)
}

/// One fact about each of these processes that exists.
pub fn of<T>(pids: impl IntoIterator<Item = u32>, details: ProcessRefreshKind, fact: impl Fn(&Process) -> T) -> Vec<T> {
    let pids: Vec<_> = pids.into_iter().map(Pid::from_u32).collect();
    snapshot(ProcessesToUpdate::Some(&pids), details)
        .iter()
        .flat_map(|system| system.processes().values())
        .map(fact)
        .collect()
}

/// A process, then its parent, and so on up.
pub fn lineage(system: &System, pid: u32) -> impl Iterator<Item = &Process> {
    let first = system.process(Pid::from_u32(pid));
    // Windows keeps a dead parent's pid, and its reuse can make a loop.
    std::iter::successors(first, |process| system.process(process.parent()?)).take(system.processes().len())
}
