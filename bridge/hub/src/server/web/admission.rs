//! Admits a page: its origin and route, the wait for approval, and the tab that it becomes.

use std::sync::Arc;

use hyper::header;
use tabwire_browser::Capabilities;
use tabwire_protocol::{
    clock::ClockSkew,
    wire::link::{Batch, Beacon, Identity},
};
use tabwire_redact::text;

use super::http::{Request, header_text};
use crate::{
    registry::{NewTab, Origin, RELOAD_TIME, Registry, Route, Tab},
    services::Hub,
};

/// The listener through which a request came.
#[derive(Clone, Debug)]
pub enum Endpoint {
    /// One of the hub's own ports, which pages of any origin may dial.
    Port(u16),
    /// A proxy or the demo. They vouch for a route, so only their own pages may come through.
    Own(Route),
}

pub struct PageAdmission {
    pub hub: Arc<Hub>,
    pub origin: Origin,
    route: Route,
    /// Whether the project is to be found from the process that serves the origin.
    seeks_project: bool,
    user_agent: String,
}

impl PageAdmission {
    /// `None` for a missing, opaque, denied or misplaced origin.
    pub fn of(hub: &Arc<Hub>, endpoint: &Endpoint, request: &Request) -> Option<Self> {
        let origin = Origin::parse(header_text(request, header::ORIGIN)).ok()?;
        let is_same_origin = || {
            let scheme = origin.as_str().split(':').next().unwrap_or_default();
            Origin::parse(&format!("{scheme}://{}", header_text(request, header::HOST))).is_ok_and(|own| own == origin)
        };
        let (route, seeks_project) = match endpoint {
            Endpoint::Port(port) => (Route { port: *port, ..Route::default() }, true),
            Endpoint::Own(route) => (is_same_origin().then(|| route.clone())?, false),
        };
        let user_agent = text::cut(header_text(request, header::USER_AGENT), 300).into_owned();
        (!hub.registry().denies(&origin)).then(|| Self { hub: hub.clone(), origin, route, seeks_project, user_agent })
    }

    /// Completes the route. The search takes milliseconds, so a reloading tab goes on with what is known meanwhile.
    async fn find_project(&mut self, identity: Option<&Identity>) {
        if !self.seeks_project {
            return;
        }
        let known = identity.and_then(|identity| self.hub.registry().continued_tab(&self.origin, identity));
        let Some(tab) = known else {
            (self.route.project, self.route.folder) = self.hub.server_projects.of(&self.origin).await.unzip();
            return;
        };
        self.route = Route { port: self.route.port, ..tab.route() };
        let (hub, arrived) = (self.hub.clone(), self.hub.journal.cursor());
        tokio::spawn(async move {
            let Some((project, folder)) = hub.server_projects.of(&tab.origin).await else { return };
            let route = Route { project: Some(project), folder: Some(folder), ..tab.route() };
            if route != tab.route() {
                hub.change_rules(|_| hub.reroute(&tab, route, arrived));
            }
        });
    }

    /// Waits until the origin may connect. `false` when it is denied, or too many are waiting.
    pub async fn wait_for_approval(&mut self, identity: Option<&Identity>) -> bool {
        self.find_project(identity).await;
        let mut rules = self.hub.rule_changes();
        let mut place = None;
        loop {
            {
                let mut registry = self.hub.registry();
                if registry.admits(&self.origin, &self.route) {
                    return true;
                }
                drop(place);
                place = registry.ask_about(&self.origin, &self.route);
            }
            self.hub.status_changed();
            if place.is_none() || rules.changed().await.is_err() {
                return false;
            }
        }
    }

    /// For a page that went while it waited. The user's prompt goes with it.
    pub fn withdraw(&self) {
        self.hub.registry().stop_asking_soon(&self.origin);
        self.hub.status_changed();
        let hub = self.hub.clone();
        tokio::spawn(async move {
            tokio::time::sleep(RELOAD_TIME).await;
            hub.status_changed();
        });
    }

    /// The tab that the document continues, else a new one.
    pub fn tab(
        &self,
        registry: &mut Registry,
        identity: Option<&Identity>,
        capabilities: Capabilities,
    ) -> Option<Arc<Tab>> {
        let continued = identity.and_then(|identity| registry.continued_tab(&self.origin, identity));
        let last_seen = continued.as_ref().map(|tab| tab.last_seen());
        let tab = match continued {
            Some(tab) => {
                self.hub.reroute(&tab, self.route.clone(), self.hub.journal.cursor());
                tab
            }
            None => {
                for closed in registry.remove_oldest_closed_tabs() {
                    self.hub.journal.forget(&closed.source());
                }
                registry.add_tab(NewTab {
                    wanted_id: identity.map(|identity| &*identity.tab),
                    origin: self.origin.clone(),
                    route: self.route.clone(),
                    capabilities,
                    had_hub: identity.is_some_and(|identity| identity.had_hub),
                    user_agent: self.user_agent.clone(),
                })?
            }
        };
        if registry.inherit_pause(&tab, last_seen, identity.is_some_and(|identity| identity.is_first_in_tab)) {
            self.hub.store_pauses_later();
        }
        Some(tab)
    }

    pub async fn take_beacon(mut self, Beacon { mut identity, batches }: Beacon) -> bool {
        let skew = to_hub_time(&mut identity);
        self.find_project(Some(&identity)).await;
        let tab = {
            let mut registry = self.hub.registry();
            if !registry.admits(&self.origin, &self.route) {
                return false;
            }
            // The next document may have connected first.
            let successor = registry.tab(&identity.tab).filter(|tab| tab.origin == self.origin).cloned();
            successor.or_else(|| self.tab(&mut registry, Some(&identity), Capabilities::FULL))
        };
        let Some(tab) = tab else { return false };
        tab.set_presence_if_away(identity.presence);
        batches.into_iter().for_each(|batch| self.hub.record_batch(&tab, Batch { skew, ..batch }));
        true
    }
}

/// Measures the page's clock from an identity that has just arrived, and converts the time in it.
pub fn to_hub_time(identity: &mut Identity) -> ClockSkew {
    let skew = identity.clock.map(ClockSkew::measure).unwrap_or_default();
    identity.presence.focused_at = skew.hub_time(identity.presence.focused_at);
    skew
}
