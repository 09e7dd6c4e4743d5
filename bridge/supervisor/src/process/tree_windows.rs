//! A command's processes on Windows: a Job Object, which kills them when its last handle closes.

use std::{io, path::Path, time::Duration};

use parking_lot::Mutex;
use portable_pty::Child;
use win32job::{ExtendedLimitInfo, Job};

use super::{
    launch::{Launch, Placement, Signal},
    state::Members,
};

pub(super) struct Tree(Mutex<Option<Job>>);

impl Tree {
    pub fn track(child: &dyn Child, _mark: &str, launch: &Launch) -> io::Result<Self> {
        let job = match launch.placement {
            Placement::Background { .. } => {
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?
            }
            // A browser that the command opened must not end with this program.
            Placement::Foreground => Job::create()?,
        };
        let handle = child.as_raw_handle().ok_or_else(|| io::Error::other("the process has no handle"))?;
        job.assign_process(handle as isize)?;
        Ok(Self(Mutex::new(Some(job))))
    }

    pub fn members(&self) -> Members {
        let pids = self.0.lock().as_ref().and_then(|job| job.query_process_id_list().ok());
        let own = pids.into_iter().flatten().filter_map(|pid| pid.try_into().ok()).collect();
        Members { own, shared: Vec::new() }
    }

    /// Every process of a job is its own already.
    pub fn include_servers(&self, _listening: &[u32]) {}

    /// The console itself delivers Ctrl-C to the command.
    pub fn signal(&self, _signal: Signal) {}

    /// There is no SIGTERM to wait out.
    pub fn end(&self, _grace: Duration) {
        if let Some(job) = self.0.lock().take() {
            let _ = job.set_extended_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close());
        }
    }
}

/// A killed supervisor's handles close with it, so no tree is ever left behind.
pub fn end_orphans(_records: &Path) {}
