//! Whose tab is it? The answer is worked out afresh each time, so it follows sessions as they come and go.

use std::{path::PathBuf, sync::Arc};

use super::State;
use crate::{origin::Origin, session::Session, tab::Tab};

/// How a page reached the hub. The page itself can name none of it but the port.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The port that it dialled; behind a proxy, that of the session which started the proxy.
    pub port: u16,
    /// The project of its proxy, or of the process that serves its origin.
    pub project: Option<PathBuf>,
    pub is_demo: bool,
}

/// A session's commands go to the nearest of its tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    Other,
    Project,
    Own,
}

impl State {
    /// The project that owns an origin's tabs outright: the user's choice, else its server's if agents work there.
    fn owning_project<'a>(&'a self, origin: &Origin, route: &'a Route) -> Option<&'a PathBuf> {
        let assigned = self.settings.origin_projects.get(origin);
        assigned.or(route.project.as_ref().filter(|project| self.projects_with_sessions.contains(*project)))
    }

    fn owners(&self, origin: &Origin, route: &Route) -> (Vec<&Arc<Session>>, Nearness) {
        let of_project =
            |project| self.sessions.iter().filter(|session| session.project.as_ref() == Some(project)).collect();
        let holder = self.sessions.iter().find(|session| session.port == route.port);
        if let Some(project) = self.owning_project(origin, route) {
            return match holder.filter(|holder| holder.moved_up() && holder.project.as_ref() == Some(project)) {
                Some(holder) => (vec![holder], Nearness::Own),
                None => (of_project(project), Nearness::Project),
            };
        }
        if route.is_demo {
            return (self.sessions.iter().collect(), Nearness::Other);
        }
        if let (None, Some(project)) = (holder, self.reservation(route.port)) {
            return (of_project(project), Nearness::Project);
        }
        let oldest_that_asked = || self.sessions.iter().find(|session| session.first_choice_port == route.port);
        let nearness = if route.project.is_some() { Nearness::Other } else { Nearness::Own };
        (holder.or_else(oldest_that_asked).into_iter().collect(), nearness)
    }

    /// The sessions that a page would reach if its origin were allowed.
    pub fn would_reach(&self, origin: &Origin, route: &Route) -> Vec<&Arc<Session>> {
        self.owners(origin, route).0
    }

    /// The sessions that see a tab, oldest first.
    pub fn audience(&self, tab: &Tab) -> Vec<&Arc<Session>> {
        let mut owners = self.would_reach(&tab.origin, &tab.route());
        owners.retain(|session| self.permits(Some(session), &tab.origin));
        owners
    }

    /// The project that a tab is known to show.
    pub fn project_of(&self, tab: &Tab) -> Option<PathBuf> {
        self.settings.origin_projects.get(&tab.origin).cloned().or(tab.route().project)
    }

    fn nearness(&self, session: &Session, tab: &Tab) -> Option<Nearness> {
        let route = tab.route();
        let (owners, nearness) = self.owners(&tab.origin, &route);
        if !session.is_terminal() {
            let is_owner = owners.iter().any(|owner| owner.name == session.name);
            return (is_owner && self.permits(Some(session), &tab.origin)).then_some(nearness);
        }
        // A terminal sees the tabs of its project and those of nobody.
        let is_own = |project: Option<&PathBuf>| project.is_some() && project == session.project.as_ref();
        let project = self.owning_project(&tab.origin, &route).or(self.reservation(route.port));
        if !self.admits(&tab.origin, &route) {
            None
        } else if route.is_demo {
            Some(Nearness::Other)
        } else if is_own(self.project_of(tab).as_ref().or(project))
            || owners.iter().any(|owner| is_own(owner.project.as_ref()))
        {
            Some(Nearness::Project)
        } else {
            (owners.is_empty() && project.is_none()).then_some(Nearness::Other)
        }
    }

    /// The tabs that a session sees, the active one first and the closed ones last.
    pub fn tabs_of(&self, session: &Session) -> Vec<Arc<Tab>> {
        let addressed = session.addressed.lock().clone();
        let mut ranked: Vec<_> = (self.tabs.iter().enumerate())
            .filter_map(|(age, tab)| {
                let nearness = self.nearness(session, tab)?;
                let addressed_at = addressed.as_ref().filter(|(id, _)| *id == tab.id).map(|(_, at)| *at);
                let last_use = addressed_at.unwrap_or_default().max(tab.focused_at());
                Some(((tab.is_open(), nearness, last_use, addressed_at, age), tab))
            })
            .collect();
        ranked.sort_unstable_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        ranked.into_iter().map(|(_, tab)| tab.clone()).collect()
    }
}
