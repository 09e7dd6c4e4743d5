//! What every service shares.

use std::{path::Path, sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tabwire_journal::Journal;
use tabwire_protocol::home::Home;
use tabwire_redact::{Redactor, Redactors};
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use super::{disk_queue::DiskQueue, mark_key};
use crate::registry::Registry;

pub struct Core {
    pub home: Home,
    pub journal: Journal,
    pub disk: DiskQueue,
    /// Cancelled when the hub begins to shut down.
    pub stopping: CancellationToken,
    pub(super) redactors: Arc<Redactors>,
    pub(super) secret_learned: Arc<Notify>,
    registry: Mutex<Registry>,
    status_changes: watch::Sender<()>,
    rule_changes: watch::Sender<()>,
    users: watch::Sender<usize>,
}

/// While one of these lives, a hub that was started on demand keeps running.
pub struct KeepAlive(watch::Sender<usize>);

impl Core {
    pub fn new(home: Home, registry: Registry) -> anyhow::Result<Self> {
        let (disk, secret_learned) = (DiskQueue::default(), Arc::new(Notify::new()));
        let learned = secret_learned.clone();
        let redactors = Arc::new(Redactors::new(mark_key::open(&home, &disk)?, move || learned.notify_one()));
        Ok(Self {
            home,
            journal: Journal::new(redactors.clone()),
            disk,
            stopping: CancellationToken::new(),
            redactors,
            secret_learned,
            registry: Mutex::new(registry),
            status_changes: watch::Sender::default(),
            rule_changes: watch::Sender::default(),
            users: watch::Sender::default(),
        })
    }

    /// Never held across an await, a disk write or the start of a process.
    pub fn registry(&self) -> MutexGuard<'_, Registry> {
        self.registry.lock()
    }

    /// For the text of a project's tabs and processes.
    pub fn redactor(&self, project: Option<&Path>) -> Arc<Redactor> {
        self.redactors.of(project)
    }

    pub(super) fn set_redaction(&self, enabled: bool) {
        self.redactors.set_enabled(enabled);
    }

    pub(super) fn rules_changed(&self) {
        self.rule_changes.send_replace(());
        self.status_changed();
    }

    /// Fires after each change of sessions, origins, pauses or settings.
    pub fn rule_changes(&self) -> watch::Receiver<()> {
        self.rule_changes.subscribe()
    }

    /// Call after changing anything that a `Status` shows.
    pub fn status_changed(&self) {
        self.status_changes.send_replace(());
    }

    /// Never lock the registry inside `wait_for`: it holds a lock that those who hold the registry may need.
    pub fn status_changes(&self) -> watch::Receiver<()> {
        self.status_changes.subscribe()
    }

    pub fn keep_alive(&self) -> KeepAlive {
        self.users.send_modify(|count| *count += 1);
        KeepAlive(self.users.clone())
    }

    /// Resolves once nothing has kept the hub alive for `period`.
    pub async fn idle_for(&self, period: Duration) {
        let mut users = self.users.subscribe();
        loop {
            let _ = users.wait_for(|&count| count == 0).await;
            if tokio::time::timeout(period, users.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for KeepAlive {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
