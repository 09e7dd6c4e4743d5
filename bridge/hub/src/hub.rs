//! The one value that every connection and tool shares.

use std::{sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tabwire_protocol::home::Home;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    demo::Demo, effects, inbox::Inbox, journal::Journal, processes::Processes, project::ServerProjects,
    proxies::Proxies, redact::Redactor, sources::Sources, state::State, tools::reading,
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
        let state = State::new(&home, own_port);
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

    /// Never take the state inside `wait_for`: it holds a lock that those who hold the state may need.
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

/// A hub that listens nowhere, and a caller whose project is the hub's own folder.
#[cfg(test)]
pub fn scratch() -> (tempfile::TempDir, Arc<Hub>, Arc<crate::session::Session>) {
    let folder = tempfile::tempdir().unwrap();
    let hub = Hub::new(Home::open(folder.path()).unwrap(), 1).unwrap();
    let environment = tabwire_protocol::variables::Environment::current();
    let session = crate::session::Session::terminal(folder.path().into(), environment).unwrap();
    (folder, hub, Arc::new(session))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{local, tools};

    async fn is_held(hub: &Hub) -> bool {
        tokio::time::timeout(Duration::from_millis(20), hub.idle_for(Duration::ZERO)).await.is_err()
    }

    async fn becomes_idle(hub: &Hub) -> bool {
        tokio::time::timeout(Duration::from_secs(30), hub.idle_for(Duration::ZERO)).await.is_ok()
    }

    #[tokio::test]
    async fn the_idle_period_starts_when_the_last_client_goes() {
        let (_folder, hub, _) = scratch();
        let listener = tabwire_protocol::socket::listen(&hub.home).unwrap();
        let clients = async {
            let connect = async || tabwire_protocol::client::Client::connect(&hub.home).await.unwrap();
            let (first, second) = (connect().await, connect().await);
            drop(first);
            assert!(is_held(&hub).await);
            drop(second);
            assert!(becomes_idle(&hub).await);
        };
        tokio::select! {
            () = local::accept_clients(&hub, &listener) => unreachable!("it never ends"),
            () = clients => {}
        }
    }

    #[tokio::test]
    async fn a_proxy_or_a_process_holds_off_the_idle_exit() {
        let (folder, hub, session) = scratch();
        let server = "require('http').createServer().listen(0, '127.0.0.1')";
        std::fs::write(folder.path().join("server.cjs"), server).unwrap();
        std::fs::write(folder.path().join("tabwire.kdl"), r#"script "watch" "node server.cjs""#).unwrap();
        for (tool, mut arguments) in [("proxy", json!({ "target": "1" })), ("proc", json!({ "script": "watch" }))] {
            for action in ["start", "stop"] {
                arguments["action"] = action.into();
                let Value::Object(arguments) = arguments.clone() else { unreachable!("it is an object") };
                let (output, _) = tools::call(&hub, &session, tools::named(tool).unwrap(), arguments).await;
                assert!(!output.is_error, "{output:?}");
                tokio::task::yield_now().await;
                assert!(if action == "start" { is_held(&hub).await } else { becomes_idle(&hub).await }, "{tool}");
            }
        }
    }
}
