//! A command's processes on Unix: its process group, all that carry its mark, and their descendants.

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
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, UpdateKind};

use super::launch::{MARK_VARIABLE, Placement, Signal};
use crate::table;

const RECORD_VERSION: u32 = 1;
/// A process in an uninterruptible wait outlasts SIGKILL.
const KILL_LIMIT: Duration = Duration::from_secs(2);

/// Start times by pid. A pid alone proves nothing, since pids are reused.
type Members = HashMap<u32, u64>;

pub(super) struct Tree {
    mark: OsString,
    leader: u32,
    /// Set in the foreground, where signals stay inside one process group, as a shell's do. That spares a browser or
    /// an editor that the command opened.
    only_group: Option<u32>,
    /// Whether this program started the tree, and so knows that the leader's group is still the same one.
    was_started_here: bool,
    known: Mutex<Members>,
    record: Option<PathBuf>,
}

/// What the next supervisor needs to find a tree, should this one be killed.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    mark: String,
    leader: u32,
    known: Members,
}

impl Tree {
    pub fn track(child: &dyn Child, mark: &str, placement: &Placement) -> io::Result<Self> {
        let leader = child.process_id().unwrap_or_default();
        let known = living(&[leader]);
        let record = Record { version: RECORD_VERSION, mark: mark.into(), leader, known };
        match placement {
            Placement::Foreground => Ok(Self { only_group: group_of(leader), ..Self::from_record(record, None) }),
            Placement::Background { records, .. } => {
                let file = records.join(mark);
                fs::write(&file, serde_json::to_vec(&record)?)?;
                Ok(Self { was_started_here: true, ..Self::from_record(record, Some(file)) })
            }
        }
    }

    fn from_record(Record { mark, leader, known, .. }: Record, record: Option<PathBuf>) -> Self {
        Self {
            mark: format!("{MARK_VARIABLE}={mark}").into(),
            leader,
            only_group: None,
            was_started_here: false,
            known: known.into(),
            record,
        }
    }

    pub fn pids(&self) -> Vec<u32> {
        let system =
            table::snapshot(ProcessesToUpdate::All, ProcessRefreshKind::nothing().with_environ(UpdateKind::Always));
        let mut others: Vec<_> = system.iter().flat_map(|system| system.processes().values()).collect();
        let mut known = self.known.lock();
        let mut members = Members::new();
        loop {
            // An orphaned group's number could have been reused, unless a proven member is in it.
            let group_is_ours = self.was_started_here || members.keys().any(|&pid| group_of(pid) == Some(self.leader));
            let belongs = |process: &mut &sysinfo::Process| {
                let pid = process.pid().as_u32();
                known.get(&pid) == Some(&process.start_time())
                    || process.environ().contains(&self.mark)
                    || process.parent().is_some_and(|parent| members.contains_key(&parent.as_u32()))
                    || (group_is_ours && group_of(pid) == Some(self.leader))
            };
            let found: Vec<_> = others.extract_if(.., belongs).collect();
            if found.is_empty() {
                break;
            }
            members.extend(found.iter().map(|process| (process.pid().as_u32(), process.start_time())));
        }
        *known = members;
        let is_alive =
            |pid: &u32| system.as_ref().and_then(|system| system.process(Pid::from_u32(*pid))).is_some_and(runs);
        known.keys().copied().filter(is_alive).collect()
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
        if let Some(record) = &self.record {
            let _ = fs::remove_file(record);
        }
    }

    /// Returns the processes that signals go to.
    fn send(&self, signals: &[OsSignal]) -> Vec<u32> {
        let mut pids = self.pids();
        pids.retain(|&pid| {
            pid != std::process::id() && self.only_group.is_none_or(|group| group_of(pid) == Some(group))
        });
        for (&signal, pid) in signals.iter().flat_map(|signal| pids.iter().map(move |&pid| (signal, pid))) {
            let _ = os_pid(pid).map(|pid| kill(pid, signal));
        }
        pids
    }
}

/// Kills the trees that a supervisor left behind when it was itself killed. Call it before starting any.
pub fn end_orphans(records: &Path) {
    for file in records.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        match fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok()) {
            Some(record) if record.version == RECORD_VERSION => {
                Tree::from_record(record, Some(file)).end(Duration::ZERO)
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

fn living(pids: &[u32]) -> Members {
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
