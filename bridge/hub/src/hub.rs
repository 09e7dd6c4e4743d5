//! The one value that every connection and tool shares.

use std::{sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tabwire_protocol::home::Home;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    demo::Demo, effects, inbox::Inbox, journal::Journal, processes::Processes, project::ServerProjects,
    proxies::Proxies, redact::Redactor, settings::SettingsFile, sources::Sources, state::State, tools::reading,
};

pub struct Hub {
    pub home: Home,
    pub inbox: Inbox,
    pub journal: Journal,
    pub redactor: Arc<Redactor>,
    pub server_projects: ServerProjects,
    pub sources: Arc<Sources>,
    pub told: effects::Told,
    pub demo: Demo,
    pub evaluated_code: reading::EvaluatedCode,
    pub snapshots: reading::Snapshots,
    pub processes: Processes,
    pub proxies: Proxies,
    /// Cancelled when the hub begins to shut down.
    pub stopping: CancellationToken,
    state: Mutex<State>,
    status_changes: watch::Sender<()>,
    rule_changes: watch::Sender<()>,
    users: watch::Sender<usize>,
}

/// While one of these lives, a hub that was started on demand keeps running.
pub struct KeepAlive(watch::Sender<usize>);

impl Hub {
    pub fn new(home: Home, own_port: u16) -> anyhow::Result<Arc<Self>> {
        let mut key = [0; 16];
        getrandom::fill(&mut key).map_err(|error| anyhow::anyhow!("no random numbers: {error}"))?;
        let redactor = Arc::new(Redactor::new(key));
        let state = State::new(SettingsFile::open(&home), own_port);
        Ok(Arc::new(Self {
            inbox: Inbox::open(&home),
            home,
            journal: Journal::new(redactor.clone()),
            redactor,
            server_projects: ServerProjects::default(),
            sources: Arc::default(),
            told: Default::default(),
            demo: Demo::default(),
            evaluated_code: Default::default(),
            snapshots: Default::default(),
            processes: Processes::default(),
            proxies: Proxies::default(),
            stopping: CancellationToken::new(),
            state: Mutex::new(state),
            status_changes: watch::Sender::default(),
            rule_changes: watch::Sender::default(),
            users: watch::Sender::default(),
        }))
    }

    /// For reading. Never held across an await.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// Changes sessions, origins or settings, and has every port and page follow.
    pub fn change_rules<T>(self: &Arc<Self>, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        state.tend_ports(self);
        self.redactor.set_enabled(state.settings.redact_secrets);
        drop(state);
        self.rule_changes.send_replace(());
        self.status_changed();
        result
    }

    pub fn rule_changes(&self) -> watch::Receiver<()> {
        self.rule_changes.subscribe()
    }

    /// Call after changing anything that a `Status` shows.
    pub fn status_changed(&self) {
        self.status_changes.send_replace(());
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_idle_period_starts_when_the_last_user_goes() {
        let folder = tempfile::tempdir().unwrap();
        let hub = Hub::new(Home::open(folder.path()).unwrap(), 1).unwrap();
        let (first, second) = (hub.keep_alive(), hub.keep_alive());
        let mut idle = Box::pin(hub.idle_for(Duration::ZERO));
        drop(first);
        assert!(tokio::time::timeout(Duration::from_millis(20), &mut idle).await.is_err());
        drop(second);
        assert!(tokio::time::timeout(Duration::from_secs(30), idle).await.is_ok());
    }
}
