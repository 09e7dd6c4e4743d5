//! One dev process, and what it serves.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, ensure};
use tabwire_protocol::control::{Crash, ProcessStatus};
use tabwire_redact::text::quote;
use tabwire_supervisor::{Process, Script};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::log::Log;
use crate::registry::Session;

/// A terminal's command gets the same grace, and then needs time to say that it has ended.
const STOP_LIMIT: Duration = Duration::from_secs(20);
const CRASH_LINES: usize = 8;

pub struct DevProcess {
    pub id: String,
    pub pid: u32,
    pub command: String,
    /// It need not be connected any more.
    pub starter: Arc<Session>,
    /// `None` where a terminal owns the process.
    pub owned: Option<(Process, Script)>,
    pub log: Arc<Log>,
    pub view: watch::Sender<View>,
    pub(super) stop_asked: CancellationToken,
}

#[derive(Clone, Default)]
pub struct View {
    pub url: Option<String>,
    pub other_urls: Vec<String>,
    pub healthy: bool,
    /// The URL on the proxy, or why there is none.
    pub proxy: Option<Result<String, String>>,
    pub has_ended: bool,
    pub exit_code: Option<i32>,
    /// It ended with a failure that nobody had asked for.
    pub has_crashed: bool,
}

impl DevProcess {
    pub fn project(&self) -> Option<&PathBuf> {
        self.starter.project.as_ref()
    }

    /// Where its script is defined, or where the terminal was.
    pub fn folder(&self) -> &Path {
        self.owned.as_ref().map_or(&self.starter.directory, |(_, script)| &script.defined_in)
    }

    pub(super) fn is(&self, project: Option<&PathBuf>, id: &str) -> bool {
        self.project() == project && self.id == id
    }

    pub fn view(&self) -> View {
        self.view.borrow().clone()
    }

    pub(super) fn is_running(&self) -> bool {
        !self.view.borrow().has_ended
    }

    pub(super) fn status(&self) -> ProcessStatus {
        let view = self.view();
        ProcessStatus {
            id: self.id.clone(),
            project: self.project().cloned(),
            command: self.command.clone(),
            pid: self.pid,
            running: !view.has_ended,
            stopping: !view.has_ended && self.stop_asked.is_cancelled(),
            crash: view
                .exit_code
                .filter(|_| view.has_crashed)
                .map(|exit_code| Crash { exit_code, last_lines: self.log.last_lines(CRASH_LINES) }),
            url: view.url,
            in_terminal: self.owned.is_none(),
        }
    }

    /// Leaves the proxy for a successor.
    pub async fn end(&self) -> Result<()> {
        self.stop_asked.cancel();
        let mut view = self.view.subscribe();
        let in_time = tokio::time::timeout(STOP_LIMIT, view.wait_for(|view| view.has_ended)).await.is_ok();
        ensure!(in_time, "Process {} has not ended. It may be suspended in its terminal.", quote(&self.id, 80));
        Ok(())
    }
}
