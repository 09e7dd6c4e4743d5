//! Sessions come and go.

use std::sync::Arc;

use anyhow::ensure;

use super::{State, claims};
use crate::{
    hub::Hub,
    session::{Session, random_name},
};

const MAX_SESSIONS: usize = 100;

impl State {
    pub fn session(&self, name: &str) -> Option<&Arc<Session>> {
        self.sessions.iter().find(|session| session.name == name)
    }

    /// Gives a launcher its name and port: those that it had under an earlier hub, else new ones.
    pub fn seat(&mut self, hub: &Arc<Hub>, mut session: Session, resume: Option<&str>) -> anyhow::Result<Arc<Session>> {
        let was_restored = |held: &&mut Arc<Session>| held.awaiting_tabs_until.is_some();
        if let Some(held) = self.sessions.iter_mut().filter(was_restored).find(|held| Some(&*held.name) == resume) {
            session.seat = held.seat.clone();
            session.awaiting_tabs_until = held.awaiting_tabs_until;
            *session.addressed.get_mut() = held.addressed.lock().clone();
            *held = Arc::new(session);
            return Ok(held.clone());
        }
        ensure!(self.sessions.len() < MAX_SESSIONS, "{MAX_SESSIONS} sessions are running, which is the limit; end one");
        session.seat.port = self.find_port(hub, &session)?;
        session.seat.name =
            std::iter::repeat_with(random_name).find(|name| self.session(name).is_none()).unwrap_or_default();
        claims::write(&hub.home, &session);
        Ok(self.add_session(session))
    }

    pub(super) fn add_session(&mut self, session: Session) -> Arc<Session> {
        tracing::info!("session {} is on port {}", session.name, session.port);
        self.projects_with_sessions.extend(session.project.clone());
        self.reserve_port(&session);
        let session = Arc::new(session);
        self.sessions.push(session.clone());
        session
    }

    pub fn end_session(&mut self, hub: &Hub, session: &Arc<Session>) {
        let Some(index) = self.sessions.iter().position(|held| Arc::ptr_eq(held, session)) else { return };
        self.sessions.remove(index);
        // A hub that stops leaves the claims for the next one.
        if !hub.stopping.is_cancelled() {
            claims::remove(&hub.home, &session.name);
            tracing::info!("session {} ended", session.name);
        }
    }
}
