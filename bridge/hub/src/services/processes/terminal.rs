//! The hub's side of `tabwire run`, which owns its command and only reports on it.

use std::sync::Arc;

use anyhow::Result;
use tabwire_protocol::control::ProcessReport;
use tabwire_supervisor::{Line, Stream};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::{list::Processes, log::Log, process::DevProcess};
use crate::registry::Session;

/// One control connection. A command that it has reported counts as ended when it closes.
pub struct Terminal {
    processes: Arc<Processes>,
    caller: Arc<Session>,
    process: OnceCell<Arc<DevProcess>>,
    stop_asked: CancellationToken,
}

impl Terminal {
    pub fn new(processes: &Arc<Processes>, caller: &Arc<Session>) -> Self {
        Self {
            processes: processes.clone(),
            caller: caller.clone(),
            process: OnceCell::new(),
            stop_asked: CancellationToken::new(),
        }
    }

    /// Returns the URL on the proxy, or why there is none, once the command serves one.
    pub async fn report(&self, report: ProcessReport) -> Result<Option<Result<String, String>>> {
        let process = self.process.get_or_try_init(|| self.add(&report)).await?;
        let line = |(is_stderr, text)| Line { stream: if is_stderr { Stream::Stderr } else { Stream::Stdout }, text };
        let (log, lines) = (process.log.clone(), report.lines.into_iter().map(line).collect());
        log.output().truncated |= report.truncated;
        tokio::task::spawn_blocking(move || log.print(lines)).await?;
        match report.exit_code {
            Some(code) => self.processes.set_ended(process, Some(code)),
            None => self.processes.set_urls(process, report.url, report.other_urls, report.healthy).await,
        }
        Ok(process.view().proxy)
    }

    pub async fn stop_asked(&self) {
        self.stop_asked.cancelled().await;
    }

    async fn add(&self, report: &ProcessReport) -> Result<Arc<DevProcess>> {
        let _starting = self.processes.starting.lock().await;
        let ids = std::iter::once("terminal".into()).chain((2..).map(|count| format!("terminal-{count}")));
        let (core, id) = (&self.processes.core, self.processes.free_id(&self.caller, ids)?);
        Ok(self.processes.add(DevProcess {
            log: Log::new(core, &self.caller, &id),
            id,
            pid: report.pid,
            command: core.redactor(self.caller.project.as_deref()).cut(&report.command, 300),
            starter: self.caller.clone(),
            owned: None,
            view: Default::default(),
            stop_asked: self.stop_asked.clone(),
        }))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Some(process) = self.process.get().filter(|process| process.is_running()) {
            self.processes.set_ended(process, None);
        }
    }
}
