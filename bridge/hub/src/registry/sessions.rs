//! Adds and removes sessions.

use std::sync::Arc;

use anyhow::ensure;

use super::{
    ports::Listen,
    session::{Session, random_name},
    state::Registry,
};

const MAX_SESSIONS: usize = 100;

impl Registry {
    pub fn session(&self, name: &str) -> Option<&Arc<Session>> {
        self.sessions.iter().find(|session| session.name == name)
    }

    /// Gives a launcher its name and port: those that it had under an earlier hub, else new ones.
    pub fn register(
        &mut self,
        mut session: Session,
        resume: Option<&str>,
        listen: Listen,
    ) -> anyhow::Result<Arc<Session>> {
        if let Some(restored) = self.sessions.iter_mut().find(|held| held.was_restored() && Some(&*held.name) == resume)
        {
            session.registration = restored.registration.clone();
            session.awaiting_tabs_until = restored.awaiting_tabs_until;
            session.last_tab = restored.last_tab.clone();
            *restored = Arc::new(session);
            return Ok(restored.clone());
        }
        ensure!(self.sessions.len() < MAX_SESSIONS, "{MAX_SESSIONS} sessions are running, which is the limit; end one");
        session.registration.port = self.find_port(&session, listen)?;
        session.registration.name =
            std::iter::repeat_with(random_name).find(|name| self.session(name).is_none()).unwrap_or_default();
        Ok(self.add_session(session))
    }

    /// Each `tabwire call` is a caller of its own, but those of one project go on in the same tab.
    pub fn continue_terminal(&mut self, mut caller: Session) -> Arc<Session> {
        self.terminal_tabs.retain(|_, last_tab| last_tab.lock().is_some() || Arc::strong_count(last_tab) > 1);
        caller.last_tab = self.terminal_tabs.entry(caller.project.clone()).or_default().clone();
        Arc::new(caller)
    }

    pub fn add_session(&mut self, session: Session) -> Arc<Session> {
        self.projects_with_sessions.extend(session.project.clone());
        self.reserve_port(&session);
        let session = Arc::new(session);
        self.sessions.push(session.clone());
        session
    }

    /// False if it had already gone, or was replaced when its launcher reconnected.
    pub fn remove_session(&mut self, session: &Arc<Session>) -> bool {
        self.sessions.extract_if(.., |held| Arc::ptr_eq(held, session)).count() > 0
    }
}
