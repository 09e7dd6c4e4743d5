//! A page at the door: its origin and route, the wait for approval, and the tab that it becomes.

use std::{path::PathBuf, sync::Arc};

use hyper::header;
use tabwire_protocol::wire::{
    events::PageEvent,
    link::{Batch, Beacon, Identity},
};

use super::{Request, header_text};
use crate::{
    hub::Hub,
    origin::Origin,
    sources,
    state::{Route, State},
    tab::Tab,
    text,
};

/// The listener through which a request came.
#[derive(Clone, Debug)]
pub enum Entrance {
    /// One of the hub's own ports, which pages of any origin may dial.
    Port(u16),
    /// A proxy or the demo. They vouch for a route, so only their own pages may come through.
    Own(Route),
}

pub struct Arrival {
    pub hub: Arc<Hub>,
    pub origin: Origin,
    route: Route,
    /// Whether the project is to be found from the process that serves the origin.
    seeks_project: bool,
    user_agent: String,
}

impl Arrival {
    /// `None` for a missing, opaque, denied or misplaced origin.
    pub fn of(hub: &Arc<Hub>, entrance: &Entrance, request: &Request) -> Option<Self> {
        let origin = Origin::parse(header_text(request, header::ORIGIN)).ok()?;
        let is_same_origin = || {
            let scheme = origin.as_str().split(':').next().unwrap_or_default();
            Origin::parse(&format!("{scheme}://{}", header_text(request, header::HOST))).is_ok_and(|own| own == origin)
        };
        let (route, seeks_project) = match entrance {
            Entrance::Port(port) => (Route { port: *port, ..Route::default() }, true),
            Entrance::Own(route) => (is_same_origin().then(|| route.clone())?, false),
        };
        let user_agent = text::cut(header_text(request, header::USER_AGENT), 300).into_owned();
        (!hub.state().denies(&origin)).then(|| Self { hub: hub.clone(), origin, route, seeks_project, user_agent })
    }

    /// Completes the route. The search takes milliseconds, so a reloading tab goes on with what is known meanwhile.
    async fn find_project(&mut self, identity: Option<&Identity>) {
        if !self.seeks_project {
            return;
        }
        let known = identity.and_then(|identity| self.hub.state().continued_tab(&self.origin, identity));
        let Some(tab) = known else {
            self.route.project = self.hub.server_projects.of(&self.origin).await;
            return;
        };
        self.route.project = tab.route().project;
        let (hub, arrived) = (self.hub.clone(), self.hub.journal.cursor());
        tokio::spawn(async move {
            let project: Option<PathBuf> = hub.server_projects.of(&tab.origin).await;
            if project.is_some() && project != tab.route().project {
                hub.change_rules(|_| reroute(&hub, &tab, Route { project, ..tab.route() }, arrived));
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
                let mut state = self.hub.state();
                if state.admits(&self.origin, &self.route) {
                    return true;
                }
                drop(place);
                place = state.ask_about(&self.origin, &self.route);
            }
            self.hub.status_changed();
            if place.is_none() || rules.changed().await.is_err() {
                return false;
            }
        }
    }

    /// The tab that the document continues, else a new one.
    pub fn tab(&self, state: &mut State, identity: Option<&Identity>) -> Option<Arc<Tab>> {
        match identity.and_then(|identity| state.continued_tab(&self.origin, identity)) {
            Some(tab) => {
                reroute(&self.hub, &tab, self.route.clone(), self.hub.journal.cursor());
                Some(tab)
            }
            None => {
                state.add_tab(&self.hub, identity, self.origin.clone(), self.route.clone(), self.user_agent.clone())
            }
        }
    }

    pub async fn take_beacon(mut self, Beacon { identity, batches }: Beacon) -> bool {
        self.find_project(Some(&identity)).await;
        let tab = {
            let mut state = self.hub.state();
            if !state.admits(&self.origin, &self.route) {
                return false;
            }
            // The next document may have connected first.
            let successor = state.tab(&identity.tab).filter(|tab| tab.origin == self.origin).cloned();
            successor.or_else(|| self.tab(&mut state, Some(&identity)))
        };
        let Some(tab) = tab else { return false };
        tab.set_presence_if_away(identity.presence);
        batches.into_iter().for_each(|batch| record(&self.hub, &tab, batch));
        true
    }
}

/// Projects take turns on ports such as 3000. What a tab logged up to `cursor`, for one, is not for the next one's agents.
fn reroute(hub: &Hub, tab: &Tab, route: Route, cursor: u64) {
    if tab.route().project.zip(route.project.as_ref()).is_some_and(|(earlier, later)| earlier != *later) {
        hub.journal.withdraw(&tab.source(), |entry| entry.first_cursor <= cursor);
        tab.last_project.lock().take();
    }
    tab.set_route(route);
}

pub fn record(hub: &Arc<Hub>, tab: &Arc<Tab>, mut batch: Batch) {
    if tab.is_paused() {
        return;
    }
    let pause = tab.latest_pause();
    if !pause.is_empty() {
        batch
            .events
            .retain(|raw| serde_json::from_str(raw.get()).is_ok_and(|PageEvent { ts, .. }| !pause.contains(&ts)));
    }
    let source = tab.source();
    let errors = hub.journal.error_count(&source);
    let document = batch.document.clone();
    let entries = hub.journal.record_batch(&source, batch);
    hub.proxies.page_reported(&entries);
    sources::note_entries(hub, tab, document, &entries);
    if hub.journal.error_count(&source) != errors {
        hub.status_changed();
    }
}
