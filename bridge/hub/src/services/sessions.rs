//! Starts, ends and restores sessions, and keeps their claim files in step.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tabwire_protocol::clock;

use super::{
    claims::{self, HeldClaim},
    hub::Hub,
};
use crate::registry::{Session, Tab};

/// Longer than the page script's longest pause between retries, plus a hidden tab's timer delay.
const RECONNECT_TIME: Duration = Duration::from_secs(5);

impl Hub {
    /// Its claim is on disk when this returns, for the launcher to lock.
    pub async fn start_session(&self, caller: Session, resume: Option<&str>) -> anyhow::Result<Arc<Session>> {
        let session = self.change_rules(|registry| registry.register(caller, resume, &mut |port| self.listen(port)))?;
        if !session.was_restored() {
            tracing::info!("session {} is on port {}", session.name, session.port);
            let (home, registration) = (self.home.clone(), session.registration.clone());
            self.disk.push(move || claims::write(&home, &registration));
            self.disk.flush().await;
        }
        Ok(session)
    }

    pub fn end_session(&self, session: &Arc<Session>) {
        // A hub that stops leaves the claims for the next one.
        if self.change_rules(|registry| registry.remove_session(session)) && !self.stopping.is_cancelled() {
            tracing::info!("session {} ended", session.name);
            let (home, name) = (self.home.clone(), session.name.clone());
            self.disk.push(move || claims::remove(&home, &name));
        }
    }

    /// Restores the names and ports of running launchers. Call it before any new one can take them.
    pub fn restore_sessions(self: &Arc<Self>) {
        for HeldClaim { registration, last_tab, file } in claims::read_held(&self.home) {
            tracing::info!("session {} is on port {}", registration.name, registration.port);
            let mut session = Session::new(registration, Default::default(), Default::default());
            session.awaiting_tabs_until = Some(Instant::now() + RECONNECT_TIME);
            *session.last_tab.lock() = last_tab.map(|tab| (tab, clock::now()));
            let session = self.registry().add_session(session);
            // A launcher reconnects only with its next call, so until then only its lock shows that it runs.
            let (alive, hub, runtime) = (self.keep_alive(), Arc::downgrade(self), tokio::runtime::Handle::current());
            std::thread::spawn(move || {
                let _ = file.lock();
                drop((file, alive));
                if let Some(hub) = hub.upgrade() {
                    runtime.spawn(async move { hub.end_session(&session) });
                }
            });
        }
        self.change_rules(|_| {});
    }

    /// Returns the id of the tab that the session used before, if that was another.
    pub fn set_last_tab(&self, session: &Session, tab: &Tab) -> Option<String> {
        let earlier = session.last_tab.lock().replace((tab.id.clone(), clock::now())).map(|(id, _)| id);
        if earlier.as_ref() != Some(&tab.id) && !session.is_terminal() {
            let (home, name, tab) = (self.home.clone(), session.name.clone(), tab.id.clone());
            self.disk.push(move || claims::write_last_tab(&home, &name, &tab));
        }
        earlier.filter(|id| *id != tab.id)
    }
}
