//! The running and the recently ended processes.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::join_all;
use parking_lot::Mutex;
use tabwire_protocol::control::ProcessStatus;
use tabwire_redact::text::quote;
use tabwire_supervisor::GRACE;

use super::{process::DevProcess, process_proxies::ProcessProxies};
use crate::{
    registry::Session,
    services::{core::Core, proxies::Proxies},
};

const MAX_RUNNING: usize = 32;
const ENDED_KEPT: usize = 16;
/// Success, SIGHUP, SIGINT, SIGTERM, and Ctrl+C on Windows. Other signals are how a server runs out of memory or faults.
const REQUESTED_EXITS: [i32; 5] = [0, 129, 130, 143, 0xC000_013A_u32.cast_signed()];

pub struct Processes {
    pub(super) core: Arc<Core>,
    /// Held from choosing an id until the process is listed, so that neither a second start nor the shutdown comes between.
    pub(super) starting: tokio::sync::Mutex<()>,
    /// Oldest first.
    all: Mutex<Vec<Arc<DevProcess>>>,
    proxies: Arc<ProcessProxies>,
}

impl Processes {
    pub fn new(core: Arc<Core>, proxies: Arc<Proxies>) -> Self {
        Self {
            core,
            starting: Default::default(),
            all: Mutex::default(),
            proxies: Arc::new(ProcessProxies::new(proxies)),
        }
    }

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

    /// The whole tree is gone when this returns.
    pub async fn stop(&self, process: &DevProcess) -> Result<()> {
        process.stop_asked.cancel();
        self.core.status_changed();
        process.end().await?;
        self.proxies.close(process).await;
        Ok(())
    }

    pub async fn stop_by_id(&self, project: Option<&PathBuf>, id: &str) -> Result<()> {
        let process = self.all().into_iter().find(|process| process.is(project, id));
        let missing = || format!("there is no process {}; `tabwire status` lists them", quote(id, 80));
        self.stop(&*process.with_context(missing)?).await
    }

    /// Call once the hub is stopping, when nothing more can start. Commands in terminals run on.
    pub async fn stop_all(&self) {
        // A start that is under way ends first. A later one is refused, and must not wait for these.
        drop(self.starting.lock().await);
        let all = self.all();
        join_all(all.iter().filter_map(|process| Some(process.owned.as_ref()?.0.stop(GRACE)))).await;
    }

    /// The first of `ids` that no running process of the project has, if another process may start.
    pub(super) fn free_id(&self, starter: &Session, ids: impl IntoIterator<Item = String>) -> Result<String> {
        ensure!(!self.core.stopping.is_cancelled(), "Tabwire is shutting down. Try again in a moment.");
        let mut running = self.all();
        running.retain(|process| process.is_running());
        let mut holder = None;
        for id in ids {
            holder = running.iter().find(|process| process.is(starter.project.as_ref(), &id));
            if holder.is_none() {
                ensure!(running.len() < MAX_RUNNING, "{MAX_RUNNING} processes are running. Stop one first.");
                return Ok(id);
            }
        }
        let holder = holder.context("A process needs an id.")?;
        let view = holder.view();
        let at = view.proxy.and_then(Result::ok).or(view.url).map(|url| format!(" at {url}")).unwrap_or_default();
        bail!("Process {} is already running{at}. Use it, restart it, or give another id.", quote(&holder.id, 80))
    }

    pub(super) fn add(&self, added: DevProcess) -> Arc<DevProcess> {
        let added = Arc::new(added);
        let mut all = self.all.lock();
        all.retain(|process| !process.is(added.project(), &added.id));
        if all.iter().filter(|process| !process.is_running()).count() >= ENDED_KEPT {
            all.extract_if(.., |process| !process.is_running()).next();
        }
        all.push(added.clone());
        self.core.status_changed();
        added
    }

    /// Notes what a process serves, and keeps a proxy in front of it.
    pub(super) async fn set_urls(
        &self,
        process: &Arc<DevProcess>,
        url: Option<String>,
        other_urls: Vec<String>,
        healthy: bool,
    ) {
        let earlier = process.view();
        if (&earlier.url, &earlier.other_urls, earlier.healthy) == (&url, &other_urls, healthy) {
            return;
        }
        let proxy = match &url {
            Some(new) if url != earlier.url => Some(self.proxies.open(process, new).await),
            _ => earlier.proxy,
        };
        process.view.send_modify(|view| {
            (view.url, view.other_urls, view.healthy, view.proxy) = (url, other_urls, healthy, proxy)
        });
        self.core.status_changed();
    }

    pub(super) fn set_ended(&self, process: &Arc<DevProcess>, exit_code: Option<i32>) {
        let was_stopped = process.stop_asked.is_cancelled();
        let crashed = exit_code.is_some_and(|code| !REQUESTED_EXITS.contains(&code)) && !was_stopped;
        process
            .view
            .send_modify(|view| (view.has_ended, view.exit_code, view.has_crashed) = (true, exit_code, crashed));
        process.log.ended(exit_code, crashed);
        self.proxies.close_later(process, crashed || (process.owned.is_some() && was_stopped));
        self.core.status_changed();
    }
}
