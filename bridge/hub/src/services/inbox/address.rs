//! Whom a message is for. It is fixed when the message is sent, since the tab may be gone when an agent comes.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::registry::{Origin, Registry, Route, Session, Tab};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Address {
    pub origin: Origin,
    /// That of the tab's agent, now or last.
    agent_project: Option<PathBuf>,
    /// That of its dev server, or the one that the user assigned.
    page_project: Option<PathBuf>,
    port: u16,
    is_demo: bool,
    /// The session that had the tab to itself, among others of its project.
    sole_session: Option<String>,
}

impl Address {
    /// Also notes the project of the tab's agent, for when that has gone.
    pub fn of(registry: &Registry, tab: &Tab) -> Self {
        let (route, sessions) = (tab.route(), registry.sessions_seeing(tab));
        let mut agent_project = tab.last_project.lock();
        if let Some(session) = sessions.first().filter(|_| !route.is_demo) {
            agent_project.clone_from(&session.project);
        }
        Self {
            origin: tab.origin.clone(),
            agent_project: agent_project.clone(),
            page_project: registry.project_of(tab).filter(|_| !route.is_demo),
            port: route.port,
            is_demo: route.is_demo,
            sole_session: registry.sole_session(tab).map(|session| session.name.clone()),
        }
    }

    pub fn project(&self) -> Option<&Path> {
        self.page_project.as_deref().or(self.agent_project.as_deref())
    }

    pub fn reaches(&self, registry: &Registry, session: &Session) -> bool {
        if !registry.permits(Some(session), &self.origin) {
            return false;
        }
        if let Some(sole) = self.sole_session.as_deref().and_then(|name| registry.session(name))
            && !session.is_terminal()
        {
            return sole.name == session.name;
        }
        let route = Route { port: self.port, project: self.page_project.clone(), folder: None, is_demo: self.is_demo };
        let owners = registry.would_reach(&self.origin, &route);
        let sees_page = owners.iter().any(|owner| owner.name == session.name);
        let projects: Vec<_> = self.agent_project.iter().chain(&self.page_project).collect();
        match &session.project {
            // An agent of another project may hold the port by now. One that works in a folder above still counts.
            Some(own) if !projects.is_empty() => {
                projects.iter().any(|project| *project == own || (sees_page && project.starts_with(own)))
            }
            own if session.is_terminal() => {
                projects.is_empty() && (owners.is_empty() || owners.iter().any(|owner| owner.project == *own))
            }
            _ => sees_page,
        }
    }

    /// Projects take turns on ports such as 3000, so an origin alone does not make a thread.
    pub fn shares_thread_with(&self, other: &Self) -> bool {
        let projects = self.page_project.as_ref().zip(other.page_project.as_ref());
        self.origin == other.origin && projects.is_none_or(|(own, other)| own == other)
    }
}
