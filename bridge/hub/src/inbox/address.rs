//! Whom a message is for. It is fixed when the message is sent, since the tab may be gone when an agent comes.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{
    origin::Origin,
    session::Session,
    state::{Route, State},
    tab::Tab,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Address {
    pub origin: Origin,
    /// That of the tab's agent, else that of its dev server.
    project: Option<PathBuf>,
    port: u16,
    is_demo: bool,
    /// The session that had the tab to itself, among others of its project.
    sole_session: Option<String>,
}

impl Address {
    pub fn of(state: &State, tab: &Tab) -> Self {
        let (route, audience) = (tab.route(), state.audience(tab));
        let project = audience.first().map_or_else(|| state.project_of(tab), |session| session.project.clone());
        let sole = audience.iter().find(|session| session.moved_up() && session.port == route.port);
        Self {
            origin: tab.origin.clone(),
            project: project.filter(|_| !route.is_demo),
            port: route.port,
            is_demo: route.is_demo,
            sole_session: sole.filter(|_| audience.len() == 1).map(|session| session.name.clone()),
        }
    }

    pub fn reaches(&self, state: &State, session: &Session) -> bool {
        if !state.permits(Some(session), &self.origin) {
            return false;
        }
        if let Some(sole) = self.sole_session.as_deref().and_then(|name| state.session(name))
            && !session.is_terminal()
        {
            return sole.name == session.name;
        }
        let route = Route { port: self.port, project: self.project.clone(), is_demo: self.is_demo };
        let owners = state.would_reach(&self.origin, &route);
        let sees_page = owners.iter().any(|owner| owner.name == session.name);
        match (&self.project, &session.project) {
            // An agent of another project may hold the port by now. One that works in a folder above is no stranger.
            (Some(project), Some(own)) => project == own || (sees_page && project.starts_with(own)),
            (None, own) if session.is_terminal() => {
                owners.is_empty() || owners.iter().any(|owner| owner.project == *own)
            }
            _ => sees_page,
        }
    }

    /// Projects take turns on ports such as 3000, so an origin alone does not make a thread.
    pub fn shares_thread_with(&self, other: &Self) -> bool {
        let projects = self.project.as_ref().zip(other.project.as_ref());
        self.origin == other.origin && projects.is_none_or(|(own, other)| own == other)
    }
}
