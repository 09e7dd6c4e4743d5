//! Which sessions see which tabs. It is worked out each time, so it follows sessions as they come and go.

use std::{path::PathBuf, sync::Arc};

use super::{origin::Origin, route::Route, session::Session, state::Registry, tab::Tab};

/// How closely a tab belongs to a session. Its commands go to the closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Affinity {
    Other,
    /// Of its project, but served from another folder than the one that it works in.
    Sibling,
    Project,
    Own,
}

impl Registry {
    /// The project that owns an origin's tabs outright: the user's choice, else the innermost one around its
    /// server in which agents work.
    fn owning_project<'a>(&'a self, origin: &Origin, route: &'a Route) -> Option<&'a PathBuf> {
        let assigned = self.settings.origin_projects.get(origin);
        assigned
            .or_else(|| route.project.as_ref()?.ancestors().find_map(|folder| self.projects_with_sessions.get(folder)))
    }

    fn owners(&self, origin: &Origin, route: &Route) -> (Vec<&Arc<Session>>, Affinity) {
        let of_project =
            |project| self.sessions.iter().filter(|session| session.project.as_ref() == Some(project)).collect();
        let holder = self.sessions.iter().find(|session| session.port == route.port);
        if let Some(project) = self.owning_project(origin, route) {
            return match holder.filter(|holder| holder.has_fallback_port() && holder.project.as_ref() == Some(project))
            {
                Some(holder) => (vec![holder], Affinity::Own),
                None => (of_project(project), Affinity::Project),
            };
        }
        if route.is_demo {
            return (self.sessions.iter().collect(), Affinity::Other);
        }
        if let (None, Some(project)) = (holder, self.reservation(route.port)) {
            return (of_project(project), Affinity::Project);
        }
        let oldest_that_asked = || self.sessions.iter().find(|session| session.first_choice_port == route.port);
        let affinity = if route.project.is_some() { Affinity::Other } else { Affinity::Project };
        (holder.or_else(oldest_that_asked).into_iter().collect(), affinity)
    }

    /// The sessions that a page would reach if its origin were allowed.
    pub fn would_reach(&self, origin: &Origin, route: &Route) -> Vec<&Arc<Session>> {
        self.owners(origin, route).0
    }

    /// The sessions that see a tab, oldest first.
    pub fn sessions_seeing(&self, tab: &Tab) -> Vec<&Arc<Session>> {
        let mut owners = self.would_reach(&tab.origin, &tab.route());
        owners.retain(|session| self.permits(Some(session), &tab.origin));
        owners
    }

    /// The project that a tab is known to show.
    pub fn project_of(&self, tab: &Tab) -> Option<PathBuf> {
        self.settings.origin_projects.get(&tab.origin).cloned().or(tab.route().project)
    }

    /// The project whose code a tab is taken to run: its server's, else its agents'.
    pub fn project_shown_by(&self, tab: &Tab) -> Option<PathBuf> {
        let of_sessions = || self.sessions_seeing(tab).iter().find_map(|session| session.project.clone());
        self.project_of(tab).or_else(of_sessions).filter(|_| !tab.route().is_demo)
    }

    /// The one session that a tab is meant for, among others of its project: by its port, or by its server's folder.
    pub fn sole_session(&self, tab: &Tab) -> Option<&Arc<Session>> {
        let sessions = self.sessions_seeing(tab);
        let has = |session: &Session, affinity| self.affinity(session, tab) == Some(affinity);
        let closest: Vec<_> = sessions.iter().filter(|session| !has(session, Affinity::Sibling)).collect();
        match closest[..] {
            [&only] if sessions.len() > 1 || has(only, Affinity::Own) => Some(only),
            _ => None,
        }
    }

    /// `None` for a tab that the session does not see.
    fn affinity(&self, session: &Session, tab: &Tab) -> Option<Affinity> {
        match self.affinity_by_project(session, tab)? {
            Affinity::Project if tab.route().is_served_apart_from(&session.directory) => Some(Affinity::Sibling),
            affinity => Some(affinity),
        }
    }

    fn affinity_by_project(&self, session: &Session, tab: &Tab) -> Option<Affinity> {
        let route = tab.route();
        let (owners, affinity) = self.owners(&tab.origin, &route);
        if !session.is_terminal() {
            let is_owner = owners.iter().any(|owner| owner.name == session.name);
            return (is_owner && self.permits(Some(session), &tab.origin)).then_some(affinity);
        }
        // A terminal sees the tabs of its project and those of nobody.
        let is_own = |project: Option<&PathBuf>| project.is_some() && project == session.project.as_ref();
        let project = self.owning_project(&tab.origin, &route).or(self.reservation(route.port));
        let encloses_server =
            route.project.as_ref().zip(session.project.as_ref()).is_some_and(|(inner, own)| inner.starts_with(own));
        if !self.admits(&tab.origin, &route) {
            None
        } else if route.is_demo {
            Some(Affinity::Other)
        } else if is_own(self.project_of(tab).as_ref().or(project))
            || (project.is_none() && encloses_server)
            || owners.iter().any(|owner| is_own(owner.project.as_ref()))
        {
            Some(Affinity::Project)
        } else {
            (owners.is_empty() && project.is_none()).then_some(Affinity::Other)
        }
    }

    /// The tabs that a session sees, the active one first and the closed ones last. The tab that it last used stays
    /// active until the user turns to one that belongs to the session at least as closely.
    pub fn tabs_of(&self, session: &Session) -> Vec<Arc<Tab>> {
        let (last_id, used_at) = session.last_tab.lock().clone().unwrap_or_default();
        let last_affinity = self.tab(&last_id).filter(|tab| tab.is_open()).and_then(|tab| self.affinity(session, tab));
        let mut ranked = Vec::new();
        for (age, tab) in self.tabs.iter().enumerate() {
            let Some(affinity) = self.affinity(session, tab) else { continue };
            let is_last = tab.id == last_id;
            let is_current =
                is_last || last_affinity.is_some_and(|last| affinity >= last && tab.focused_at() > used_at);
            let last_use = if is_last { used_at.max(tab.focused_at()) } else { tab.focused_at() };
            ranked.push(((tab.is_open(), is_current, affinity, last_use, is_last, age), tab));
        }
        ranked.sort_unstable_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        ranked.into_iter().map(|(_, tab)| tab.clone()).collect()
    }
}
