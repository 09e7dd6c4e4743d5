//! Runs a project's own scripts for a session.

use std::{ffi::OsString, sync::Arc};

use anyhow::{Context, Result};
use tabwire_protocol::home::Home;
use tabwire_redact::text::quote;
use tabwire_supervisor::{Exit, GRACE, Launch, Placement, Process, Script};

use super::{list::Processes, log::Log, process::DevProcess};
use crate::{registry::Session, services::project_scripts::folder_in_project};

/// The folder in the home that lists the running trees.
const RECORDS: &str = "processes";

/// Ends the trees that a killed hub left behind.
pub fn end_orphans(home: &Home) {
    tabwire_supervisor::end_orphans(&home.path().join(RECORDS));
}

impl Processes {
    pub async fn start(
        self: &Arc<Self>,
        session: &Arc<Session>,
        id: String,
        script: Script,
    ) -> Result<Arc<DevProcess>> {
        let (processes, session) = (self.clone(), session.clone());
        tokio::task::spawn_blocking(move || processes.start_blocking(session, id, script)).await?
    }

    fn start_blocking(self: Arc<Self>, starter: Arc<Session>, id: String, script: Script) -> Result<Arc<DevProcess>> {
        let launch = Launch {
            command: script.command.iter().map(Into::into).collect(),
            directory: folder_in_project(&starter, &script.directory)?,
            environment: environment(&starter, &script),
            placement: Placement::Background { pty: script.pty, records: self.core.home.folder(RECORDS)? },
        };
        let _starting = self.starting.blocking_lock();
        let id = self.free_id(&starter, [id])?;
        let log = Log::new(&self.core, &starter, &id);
        let printer = log.clone();
        let running = Process::start(&launch, move |lines| printer.print(lines))
            .with_context(|| format!("Script {} did not start", quote(&script.name, 80)))?;
        let (pid, command) = (running.pid, self.core.redactor(starter.project.as_deref()).cut(&script.text, 300));
        let (view, stop_asked) = Default::default();
        let owned = Some((running, script));
        let process = self.add(DevProcess { id, pid, command, starter, owned, log, view, stop_asked });
        tokio::spawn(self.clone().supervise(process.clone()));
        Ok(process)
    }

    async fn supervise(self: Arc<Self>, process: Arc<DevProcess>) {
        let Some((running, _)) = &process.owned else { return };
        let _alive = self.core.keep_alive();
        let following = async {
            let mut state = running.state();
            loop {
                let now = state.borrow_and_update().clone();
                if now.exit.is_some() {
                    return now.exit;
                }
                self.set_urls(&process, now.url, now.other_urls, now.healthy).await;
                state.changed().await.ok()?;
            }
        };
        let stopping = async {
            process.stop_asked.cancelled().await;
            running.stop(GRACE).await;
            std::future::pending().await
        };
        let exit = tokio::select! {
            exit = following => exit,
            never = stopping => never,
        };
        self.set_ended(&process, exit.map(Exit::code));
    }
}

/// Later entries win.
fn environment(session: &Session, script: &Script) -> Vec<(OsString, OsString)> {
    let port = session.port.to_string();
    // Python holds its output back when it goes to a pipe.
    let defaults = [("PYTHONUNBUFFERED", "1")];
    // A browser that the script opened would show the app's own URL, and not the proxy's.
    let fixed = [("TABWIRE_PORT", port.as_str()), ("FEEDTHROUGH_PORT", port.as_str()), ("BROWSER", "none")];
    let inherited = session.environment.0.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let own = script.environment.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    defaults
        .into_iter()
        .chain(inherited)
        .chain(fixed)
        .chain(own)
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}
