//! A command's processes on Unix: its process group, all that carry its mark, and their descendants.
//! Shared programs among them are spared.

use std::{
    collections::HashMap,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal as OsSignal, kill},
    unistd,
};
use parking_lot::Mutex;
use portable_pty::Child;
use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use super::{
    launch::{Launch, MARK_VARIABLE, Placement, Signal},
    shared_programs::{SharedProgram, TERMINAL_VARIABLES},
    state::Members,
};
use crate::table;

const RECORD_VERSION: u32 = 1;
/// A process in an uninterruptible wait outlasts SIGKILL.
const KILL_LIMIT: Duration = Duration::from_secs(2);

/// A script opens its windows right after it starts a multiplexer. Later ones are the user's.
const SCRIPT_WINDOW_SECONDS: u64 = 5;

/// Start times by pid. A pid alone proves nothing, since pids are reused.
type StartTimes = HashMap<u32, u64>;

pub(super) struct Tree {
    record: Mutex<Record>,
    /// Set in the foreground, where signals stay inside one process group, as a shell's do.
    only_group: Option<u32>,
    /// Whether this program started the tree, and so knows that the leader's group is still the same one.
    was_started_here: bool,
    file: Option<PathBuf>,
}

/// What identifies a tree. It is saved for the next supervisor, should this one be killed.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    mark: String,
    leader: u32,
    known: StartTimes,
    /// The first process of each multiplexer window in which the script runs a server.
    #[serde(default)]
    server_windows: StartTimes,
    /// The terminal variables that the command itself was given, as `NAME=value`.
    #[serde(default)]
    terminal: Vec<String>,
}

impl Tree {
    pub fn track(child: &dyn Child, mark: &str, launch: &Launch) -> io::Result<Self> {
        let leader = child.process_id().unwrap_or_default();
        let variables =
            launch.environment.iter().map(|(name, value)| format!("{}={}", name.display(), value.display()));
        let record = Record {
            version: RECORD_VERSION,
            mark: mark.into(),
            leader,
            known: living(&[leader]),
            server_windows: StartTimes::new(),
            terminal: variables.filter(|variable| is_terminal_variable(variable)).collect(),
        };
        let (only_group, file) = match &launch.placement {
            Placement::Foreground => (group_of(leader), None),
            Placement::Background { records, .. } => (None, Some(records.join(mark))),
        };
        let tree = Self { record: record.into(), only_group, was_started_here: file.is_some(), file };
        tree.save()?;
        Ok(tree)
    }

    fn save(&self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        fs::write(file, serde_json::to_vec(&*self.record.lock())?)
    }

    pub fn members(&self) -> Members {
        let mut members = Members::default();
        let Some(system) = all_processes() else { return members };
        let mut record = self.record.lock();
        record.refresh(&system, self.was_started_here);
        for &pid in record.known.keys() {
            if !system.process(Pid::from_u32(pid)).is_some_and(runs) {
                continue;
            }
            if record.is_shared(&system, pid) {
                members.shared.push(pid);
            } else {
                members.own.push(pid);
            }
        }
        members
    }

    /// Takes the multiplexer windows that hold these listening processes as the script's own, if the script opened them.
    pub fn include_servers(&self, listening: &[u32]) {
        let mut shared = self.members().shared;
        shared.retain(|pid| listening.contains(pid));
        if shared.is_empty() {
            return;
        }
        let Some(system) = all_processes() else { return };
        for pid in shared {
            for (window, host) in table::lineage(&system, pid).zip(table::lineage(&system, pid).skip(1)) {
                if SharedProgram::of(host) != Some(SharedProgram::Multiplexer) {
                    continue;
                }
                if window.start_time() <= host.start_time() + SCRIPT_WINDOW_SECONDS {
                    self.record.lock().server_windows.insert(window.pid().as_u32(), window.start_time());
                    let _ = self.save();
                }
                break;
            }
        }
    }

    pub fn signal(&self, signal: Signal) {
        self.send(match signal {
            Signal::Hangup => &[OsSignal::SIGHUP],
            Signal::Interrupt => &[OsSignal::SIGINT],
            Signal::Quit => &[OsSignal::SIGQUIT],
            Signal::Terminate => &[OsSignal::SIGTERM],
            Signal::User1 => &[OsSignal::SIGUSR1],
            Signal::User2 => &[OsSignal::SIGUSR2],
        });
    }

    /// Blocks until the tree is gone.
    pub fn end(&self, grace: Duration) {
        let began = Instant::now();
        if !grace.is_zero() {
            // A stopped process handles no signal until it continues.
            let mut remaining = self.send(&[OsSignal::SIGTERM, OsSignal::SIGCONT]);
            while !remaining.is_empty() && began.elapsed() < grace {
                wait_for_end(&remaining, began + grace);
                remaining = self.send(&[]);
            }
        }
        let limit = Instant::now() + KILL_LIMIT;
        while let remaining @ [_, ..] = &self.send(&[OsSignal::SIGKILL])[..]
            && Instant::now() < limit
        {
            wait_for_end(remaining, limit);
        }
        if let Some(file) = &self.file {
            let _ = fs::remove_file(file);
        }
    }

    /// Returns the processes that signals go to.
    fn send(&self, signals: &[OsSignal]) -> Vec<u32> {
        let mut pids = self.members().own;
        pids.retain(|&pid| {
            pid != std::process::id() && self.only_group.is_none_or(|group| group_of(pid) == Some(group))
        });
        for (&signal, pid) in signals.iter().flat_map(|signal| pids.iter().map(move |&pid| (signal, pid))) {
            let _ = os_pid(pid).map(|pid| kill(pid, signal));
        }
        pids
    }
}

impl Record {
    fn refresh(&mut self, system: &System, was_started_here: bool) {
        let mark = OsString::from(format!("{MARK_VARIABLE}={}", self.mark));
        let mut others: Vec<_> = system.processes().values().collect();
        let mut members = StartTimes::new();
        loop {
            // An orphaned group's number could have been reused, unless a proven member is in it.
            let group_is_ours = was_started_here || members.keys().any(|&pid| self.is_in_group(pid));
            let belongs = |process: &mut &sysinfo::Process| {
                is_among(process, &self.known)
                    || process.environ().contains(&mark)
                    || process.parent().is_some_and(|parent| members.contains_key(&parent.as_u32()))
                    || (group_is_ours && self.is_in_group(process.pid().as_u32()))
            };
            let found: Vec<_> = others.extract_if(.., belongs).collect();
            if found.is_empty() {
                break;
            }
            members.extend(found.iter().map(|process| (process.pid().as_u32(), process.start_time())));
        }
        self.known = members;
    }

    /// Whether a member is a shared program, or was started through one.
    fn is_shared(&self, system: &System, pid: u32) -> bool {
        let mut eldest = None;
        for process in table::lineage(system, pid).take_while(|process| is_among(process, &self.known)) {
            let pid = process.pid().as_u32();
            if pid == self.leader || is_among(process, &self.server_windows) {
                return false;
            }
            match SharedProgram::of(process) {
                Some(SharedProgram::Desktop) => return true,
                // One that has not left the script's group is a client, or runs in the foreground for this script.
                Some(_) if !self.is_in_group(pid) => return true,
                _ => eldest = Some(process),
            }
        }
        // Its parent is gone, so only its variables show whether it came from another terminal.
        let mut variables = eldest.iter().flat_map(|process| process.environ()).map(|entry| entry.to_string_lossy());
        variables.any(|variable| is_terminal_variable(&variable) && !self.terminal.iter().any(|own| *own == variable))
    }

    fn is_in_group(&self, pid: u32) -> bool {
        group_of(pid) == Some(self.leader)
    }
}

/// Kills the trees that a supervisor left behind when it was itself killed. Call it before starting any.
pub fn end_orphans(records: &Path) {
    for file in records.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        match fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok()) {
            Some(record) if record.version == RECORD_VERSION => {
                let tree = Tree { record: record.into(), only_group: None, was_started_here: false, file: Some(file) };
                tree.end(Duration::ZERO);
            }
            Some(_) => {}
            None => drop(fs::remove_file(file)),
        }
    }
}

/// Only a parent is told of a process's end, so this polls.
fn wait_for_end(pids: &[u32], limit: Instant) {
    let began = Instant::now();
    while !living(pids).is_empty() && Instant::now() < limit {
        thread::sleep((began.elapsed() / 4).clamp(Duration::from_millis(2), Duration::from_millis(100)));
    }
}

fn all_processes() -> Option<System> {
    let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always).with_cmd(UpdateKind::Always);
    table::snapshot(ProcessesToUpdate::All, details)
}

fn is_among(process: &sysinfo::Process, start_times: &StartTimes) -> bool {
    start_times.get(&process.pid().as_u32()) == Some(&process.start_time())
}

fn is_terminal_variable(variable: &str) -> bool {
    TERMINAL_VARIABLES.iter().any(|prefix| variable.starts_with(prefix))
}

fn living(pids: &[u32]) -> StartTimes {
    let start = |process: &sysinfo::Process| runs(process).then(|| (process.pid().as_u32(), process.start_time()));
    table::of(pids.iter().copied(), ProcessRefreshKind::nothing(), start).into_iter().flatten().collect()
}

fn runs(process: &sysinfo::Process) -> bool {
    !matches!(process.status(), ProcessStatus::Zombie | ProcessStatus::Dead)
}

fn group_of(pid: u32) -> Option<u32> {
    unistd::getpgid(Some(os_pid(pid)?)).ok().map(|group| group.as_raw().cast_unsigned())
}

fn os_pid(pid: u32) -> Option<unistd::Pid> {
    pid.try_into().ok().filter(|&pid| pid > 0).map(unistd::Pid::from_raw)
}
