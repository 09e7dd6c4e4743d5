//! Dev processes: those that the hub starts for agents, and those that `tabwire run` reports from a terminal.

mod fronting;
mod log;
pub mod scripts;
mod terminal;

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::join_all;
use parking_lot::Mutex;
use tabwire_protocol::{control::ProcessStatus, home::Home};
use tabwire_supervisor::{GRACE, Process, Script};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use self::{fronting::Fronts, log::Log};
pub use self::{scripts::named_proxy, terminal::Terminal};
use crate::{hub::Hub, session::Session, text::quote};

const MAX_RUNNING: usize = 32;
const ENDED_KEPT: usize = 16;
/// A terminal's command gets the same grace, and then needs time to say that it has ended.
const STOP_LIMIT: Duration = Duration::from_secs(20);
/// Success, SIGHUP, SIGINT, SIGTERM, and Ctrl+C on Windows. Other signals are how a server runs out of memory or faults.
const WISHED_ENDS: [i32; 5] = [0, 129, 130, 143, 0xC000_013A_u32.cast_signed()];

#[derive(Default)]
pub struct Processes {
    /// Oldest first.
    all: Mutex<Vec<Arc<DevProcess>>>,
    fronts: Fronts,
}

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
    stop_asked: CancellationToken,
}

#[derive(Clone, Default)]
pub struct View {
    pub url: Option<String>,
    pub healthy: bool,
    /// The URL on the proxy, or why there is none.
    pub proxy: Option<Result<String, String>>,
    pub has_ended: bool,
    pub exit_code: Option<i32>,
}

/// Ends the trees that a killed hub left behind.
pub fn end_orphans(home: &Home) {
    tabwire_supervisor::end_orphans(&home.path().join(scripts::RECORDS));
}

/// For the window. The whole tree is gone when this returns.
pub async fn stop(hub: &Hub, project: Option<&PathBuf>, id: &str) -> Result<()> {
    let process = hub.processes.all().into_iter().find(|process| process.is(project, id));
    process
        .with_context(|| format!("there is no process {}; `tabwire status` lists them", quote(id, 80)))?
        .stop(hub)
        .await
}

/// Call once the hub is stopping, when nothing more can start. Commands in terminals run on.
pub async fn stop_all(hub: &Hub) {
    let all = hub.processes.all();
    join_all(all.iter().filter_map(|process| Some(process.owned.as_ref()?.0.stop(GRACE)))).await;
}

impl Processes {
    pub fn all(&self) -> Vec<Arc<DevProcess>> {
        self.all.lock().clone()
    }

    pub fn statuses(&self) -> Vec<ProcessStatus> {
        self.all().iter().map(|process| process.status()).collect()
    }

    /// The ports that running scripts were told, which their pages will dial even after the session has gone.
    pub fn given_ports(&self) -> Vec<u16> {
        let scripts = self.all().into_iter().filter(|process| process.owned.is_some() && process.is_running());
        scripts.map(|process| process.starter.port).collect()
    }

    /// Holds the list while `create` runs, so that neither a twin nor the shutdown can slip in.
    fn add(
        &self,
        hub: &Hub,
        starter: &Session,
        ids: impl IntoIterator<Item = String>,
        create: impl FnOnce(String) -> Result<DevProcess>,
    ) -> Result<Arc<DevProcess>> {
        let mut all = self.all.lock();
        ensure!(!hub.stopping.is_cancelled(), "Tabwire is shutting down. Try again in a moment.");
        let project = starter.project.as_ref();
        let running: Vec<_> = all.iter().filter(|process| process.is_running()).collect();
        let mut holder = None;
        let free = ids.into_iter().find(|id| {
            holder = running.iter().find(|process| process.is(project, id));
            holder.is_none()
        });
        if let Some(holder) = holder {
            let view = holder.view();
            let at = view.proxy.and_then(Result::ok).or(view.url).map(|url| format!(" at {url}")).unwrap_or_default();
            bail!("Process {} is already running{at}. Use it, restart it, or give another id.", quote(&holder.id, 80));
        }
        ensure!(running.len() < MAX_RUNNING, "{MAX_RUNNING} processes are running. Stop one first.");

        let added = Arc::new(create(free.context("A process needs an id.")?)?);
        all.retain(|process| !process.is(project, &added.id));
        if all.iter().filter(|process| !process.is_running()).count() >= ENDED_KEPT {
            all.extract_if(.., |process| !process.is_running()).next();
        }
        all.push(added.clone());
        hub.status_changed();
        Ok(added)
    }
}

impl DevProcess {
    pub fn project(&self) -> Option<&PathBuf> {
        self.starter.project.as_ref()
    }

    fn is(&self, project: Option<&PathBuf>, id: &str) -> bool {
        self.project() == project && self.id == id
    }

    pub fn view(&self) -> View {
        self.view.borrow().clone()
    }

    fn is_running(&self) -> bool {
        !self.view.borrow().has_ended
    }

    fn status(&self) -> ProcessStatus {
        let view = self.view();
        ProcessStatus {
            id: self.id.clone(),
            project: self.project().cloned(),
            command: self.command.clone(),
            pid: self.pid,
            running: !view.has_ended,
            url: view.url,
            in_terminal: self.owned.is_none(),
        }
    }

    /// Takes note of what the process serves, and keeps a proxy before it.
    async fn serves(self: &Arc<Self>, hub: &Arc<Hub>, url: Option<String>, healthy: bool) {
        let earlier = self.view();
        if (&earlier.url, earlier.healthy) == (&url, healthy) {
            return;
        }
        let proxy = match &url {
            Some(new) if url != earlier.url => Some(hub.processes.fronts.open(hub, self, new).await),
            _ => earlier.proxy,
        };
        self.view.send_modify(|view| (view.url, view.healthy, view.proxy) = (url, healthy, proxy));
        hub.status_changed();
    }

    fn ended(self: &Arc<Self>, hub: &Arc<Hub>, exit_code: Option<i32>) {
        self.view.send_modify(|view| (view.has_ended, view.exit_code) = (true, exit_code));
        let crashed = exit_code.is_some_and(|code| !WISHED_ENDS.contains(&code)) && !self.stop_asked.is_cancelled();
        self.log.ended(exit_code, crashed);
        let may_return = crashed || (self.owned.is_some() && self.stop_asked.is_cancelled());
        fronting::close_later(hub, self, may_return);
        hub.status_changed();
    }

    pub async fn stop(self: &Arc<Self>, hub: &Hub) -> Result<()> {
        self.end().await?;
        hub.processes.fronts.close(hub, self).await;
        Ok(())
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
