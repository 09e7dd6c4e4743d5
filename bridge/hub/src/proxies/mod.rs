//! The running proxies: whose they are, what they may stand before, and when they end.

mod owner;
mod traffic;
mod twins;

use std::{collections::BTreeMap, net::SocketAddr, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use tabwire_protocol::control::ProxyStatus;
pub use tabwire_proxy::{Identity, Options};
use tabwire_proxy::{Proxy, Target};

pub use self::traffic::{is_hidden, unseen_by};
use self::{owner::HubSide, twins::Twins};
use crate::{hub::Hub, journal::Entry, origin::Origin, processes, session::Session, state::Route, text::quote};

const MAX_PROXIES: usize = 64;

#[derive(Default)]
pub struct Proxies {
    /// Oldest first.
    running: Mutex<Vec<Arc<RunningProxy>>>,
    /// Why proxies ended unasked, by id, until each is started again.
    failures: Mutex<BTreeMap<String, String>>,
    /// Two starts for one target must yield one proxy.
    starting: tokio::sync::Mutex<()>,
}

pub struct RunningProxy {
    pub id: String,
    pub target: Origin,
    /// Where the browser finds the app.
    pub origin: Origin,
    options: Options,
    side: Arc<HubSide>,
    proxy: Proxy,
}

/// Starts a proxy for the session's project, or returns the one that it already has for this target.
///
/// It runs until [`stop`], the hub's end, or the user's withdrawal of the target's origin.
pub async fn start(
    hub: &Arc<Hub>,
    session: &Arc<Session>,
    target: &str,
    mut options: Options,
) -> Result<Arc<RunningProxy>> {
    let named = processes::named_proxy(session, target)?;
    options.port = options.port.or(named.as_ref().and_then(|named| named.port));
    let target: Target = named.as_ref().map_or(target, |named| &named.target).parse()?;
    let origin = Origin::parse(target.url().as_str()).map_err(anyhow::Error::msg)?;
    // A port that a session moved up to would keep the tabs from the project's other sessions.
    let port = if session.project.is_some() { session.first_choice_port } else { session.port };
    let project = match &session.project {
        None if session.is_terminal() => hub.server_projects.of(&origin).await,
        own => own.clone(),
    };
    let route = Route { port, project, is_demo: false };

    let _turn = hub.proxies.starting.lock().await;
    let is_same = |it: &Arc<RunningProxy>| it.serves(&route) && (it.target == origin || it.origin == origin);
    let earlier = hub.proxies.all().into_iter().find(is_same);
    if let Some(earlier) = earlier {
        if earlier.satisfies(&options) {
            return Ok(earlier);
        }
        // The user may change options. An agent might pull the proxy from under another.
        let may_replace = session.is_terminal() && earlier.target == origin;
        ensure!(
            may_replace,
            "proxy {} already runs at {} with other options; stop it first",
            earlier.id,
            earlier.origin
        );
        options.port.get_or_insert(earlier.origin.port());
        end(hub, &earlier).await;
    }
    let running = hub.proxies.all();
    if let Some(other) = running.iter().find(|it| it.origin == origin) {
        bail!("{origin} is another project's proxy; give the dev server's own URL, {}", other.target);
    }
    ensure!(running.len() < MAX_PROXIES, "{MAX_PROXIES} proxies are running; stop one first");
    ensure!(!hub.stopping.is_cancelled(), "Tabwire is shutting down; try again in a moment");
    check_policy(hub, session, &origin, &route)?;

    let side = Arc::new(HubSide { hub: hub.clone(), starter: session.clone(), route, twins: Twins::default() });
    let proxy = Proxy::start(&target, &options, side.clone()).await?;
    let started = Arc::new(RunningProxy {
        id: free_id(&running, &target, &origin),
        target: origin,
        origin: Origin::parse(proxy.origin()).map_err(anyhow::Error::msg)?,
        options,
        side,
        proxy,
    });
    hub.proxies.failures.lock().remove(&started.id);
    hub.proxies.running.lock().push(started.clone());
    tokio::spawn(tend(hub.clone(), started.clone()));
    hub.status_changed();
    Ok(started)
}

/// The port is free when this returns.
pub async fn stop(hub: &Hub, id: &str) -> Result<()> {
    let proxy = hub.proxies.all().into_iter().find(|proxy| proxy.id == id);
    end(hub, &*proxy.with_context(|| format!("there is no proxy {}; `tabwire status` lists them", quote(id, 60)))?)
        .await;
    Ok(())
}

pub async fn stop_all(hub: &Hub) {
    for proxy in hub.proxies.all() {
        end(hub, &proxy).await;
    }
}

pub async fn end(hub: &Hub, proxy: &RunningProxy) {
    proxy.proxy.stop().await;
    hub.proxies.running.lock().retain(|other| !std::ptr::eq(&**other, proxy));
    // Its tabs' sockets are the hub's by now, and would outlive it.
    let state = hub.state();
    let tabs = state.tabs.iter().filter(|tab| tab.origin == proxy.origin);
    tabs.filter_map(|tab| tab.link()).for_each(|link| link.closed.cancel());
    hub.status_changed();
}

async fn tend(hub: Arc<Hub>, proxy: Arc<RunningProxy>) {
    let _alive = hub.keep_alive();
    let mut rules = hub.rule_changes();
    let withdrawn = async {
        while hub.state().permits(Some(&proxy.side.starter), &proxy.target) && rules.changed().await.is_ok() {}
    };
    tokio::select! {
        failure = proxy.proxy.ended() => {
            let Some(cause) = failure else { return };
            let problem = format!("The proxy for {} stopped: {cause}. Start it again.", proxy.target);
            hub.proxies.failures.lock().insert(proxy.id.clone(), problem);
            end(&hub, &proxy).await;
        }
        () = withdrawn => {
            end(&hub, &proxy).await;
            traffic::forget(&proxy.side, &proxy.origin);
        }
    }
}

/// A target passes the same policy as a page, and raises the same prompt.
fn check_policy(hub: &Hub, session: &Session, target: &Origin, route: &Route) -> Result<()> {
    let mut state = hub.state();
    if state.permits(Some(session), target) {
        return Ok(());
    }
    let standing = if state.denies(target) { "was denied by the user" } else { "needs the user's approval" };
    state.ask_about(target, route);
    hub.status_changed();
    bail!("{target} {standing}; they can allow it in Tabwire's window, or with `tabwire origins allow {target}`")
}

/// Such as `localhost-5173`.
fn free_id(running: &[Arc<RunningProxy>], target: &Target, origin: &Origin) -> String {
    let plain = format!("{}-{}", target.url().host_str().unwrap_or_default(), origin.port());
    let mut ids = std::iter::once(plain.clone()).chain((2..).map(|count| format!("{plain}-{count}")));
    ids.find(|id| running.iter().all(|proxy| proxy.id != *id)).expect("the ids never end")
}

impl Proxies {
    pub fn all(&self) -> Vec<Arc<RunningProxy>> {
        self.running.lock().clone()
    }

    pub fn statuses(&self) -> Vec<ProxyStatus> {
        self.running.lock().iter().map(|proxy| proxy.status()).collect()
    }

    pub fn problems(&self) -> Vec<String> {
        self.failures.lock().values().cloned().collect()
    }

    /// Takes the proxies' own entries for these requests out of the journal, now or when they come.
    pub fn page_reported(&self, entries: &[Arc<Entry>]) {
        for proxy in self.all() {
            traffic::yield_to_page(&proxy.side, &proxy.origin, entries);
        }
    }
}

impl RunningProxy {
    pub fn project(&self) -> Option<&PathBuf> {
        self.side.route.project.as_ref()
    }

    /// Sessions with no project have nothing in common, so each has its own proxies.
    pub fn belongs_to(&self, session: &Session) -> bool {
        let shares_route = session.project.is_some() || session.is_terminal() || self.side.route.port == session.port;
        self.project() == session.project.as_ref() && shares_route
    }

    pub fn address(&self) -> SocketAddr {
        self.proxy.address()
    }

    pub fn status(&self) -> ProxyStatus {
        ProxyStatus {
            id: self.id.clone(),
            project: self.project().cloned(),
            target: self.target.to_string(),
            url: self.origin.to_string(),
        }
    }

    /// The URL on this proxy of the page that `target` names.
    pub fn url_for(&self, target: &str) -> String {
        format!("{}{}", self.origin, target.parse::<Target>().as_ref().map_or("", Target::page))
    }

    /// Whether its tabs reach those whom `route` reaches.
    fn serves(&self, route: &Route) -> bool {
        self.side.route.project == route.project && (route.project.is_some() || self.side.route.port == route.port)
    }

    /// An option that is not given asks for nothing.
    fn satisfies(&self, wanted: &Options) -> bool {
        wanted.port.is_none_or(|port| Some(port) == self.options.port || port == self.origin.port())
            && (wanted.identity.is_none() || wanted.identity == self.options.identity)
            && (!wanted.insecure || self.options.insecure)
    }
}
