//! Starts and stops proxies: whose they are, which targets they may have, and when they end.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use tabwire_journal::{Entry, Source};
use tabwire_protocol::control::ProxyStatus;
use tabwire_proxy::{Options, Proxy, Target};
use tabwire_redact::text::quote;

use super::{owner::ProxyOwner, running::RunningProxy, traffic::TrafficLog};
use crate::{
    registry::{Origin, Route, Session},
    services::{core::Core, page_server::PageServer, project_scripts::named_proxy, projects::ServerProjects},
};

const MAX_PROXIES: usize = 64;

pub struct Proxies {
    core: Arc<Core>,
    page_server: Arc<dyn PageServer>,
    server_projects: Arc<ServerProjects>,
    /// Oldest first.
    running: Mutex<Vec<Arc<RunningProxy>>>,
    /// Why proxies ended unasked, by id, until each is started again.
    failures: Mutex<BTreeMap<String, String>>,
    /// Two starts for one target must yield one proxy.
    starting: tokio::sync::Mutex<()>,
}

impl Proxies {
    pub fn new(core: Arc<Core>, page_server: Arc<dyn PageServer>, server_projects: Arc<ServerProjects>) -> Self {
        let (running, failures, starting) = Default::default();
        Self { core, page_server, server_projects, running, failures, starting }
    }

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
    pub fn page_reported(&self, tab: &Source, entries: &[Arc<Entry>]) {
        for proxy in self.all() {
            proxy.owner.traffic.prefer_page_reports(&proxy.origin, tab, entries);
        }
    }

    /// Starts a proxy for the session's project, or returns the one that it already has for this target.
    ///
    /// It runs until [`Self::stop`], the hub's end, or the user's withdrawal of the target's origin.
    pub async fn start(
        self: &Arc<Self>,
        session: &Arc<Session>,
        target: &str,
        mut options: Options,
    ) -> Result<Arc<RunningProxy>> {
        let named = named_proxy(session, target).await?;
        options.port = options.port.or(named.as_ref().and_then(|named| named.port));
        let target: Target = named.as_ref().map_or(target, |named| &named.target).parse()?;
        let origin = Origin::parse(target.url().as_str()).map_err(anyhow::Error::msg)?;
        // A port that a session fell back to would keep the tabs from the project's other sessions.
        let port = if session.project.is_some() { session.first_choice_port } else { session.port };
        let (served_project, folder) = self.server_projects.of(&origin).await.unzip();
        let project =
            if session.is_terminal() { session.project.clone().or(served_project) } else { session.project.clone() };
        let route = Route { port, project, folder, is_demo: false };

        let _starting = self.starting.lock().await;
        let is_same = |it: &Arc<RunningProxy>| it.serves(&route) && (it.target == origin || it.origin == origin);
        let earlier = self.all().into_iter().find(is_same);
        if let Some(earlier) = earlier {
            if earlier.satisfies(&options) {
                return Ok(earlier);
            }
            // The user may change options. An agent might stop a proxy that another is using.
            let may_replace = session.is_terminal() && earlier.target == origin;
            ensure!(
                may_replace,
                "proxy {} already runs at {} with other options; stop it first",
                earlier.id,
                earlier.origin
            );
            options.port.get_or_insert(earlier.origin.port());
            self.stop(&earlier).await;
        }
        let running = self.all();
        if let Some(other) = running.iter().find(|it| it.origin == origin) {
            bail!("{origin} is another project's proxy; give the dev server's own URL, {}", other.target);
        }
        ensure!(running.len() < MAX_PROXIES, "{MAX_PROXIES} proxies are running; stop one first");
        ensure!(!self.core.stopping.is_cancelled(), "Tabwire is shutting down; try again in a moment");
        self.check_policy(session, &origin, &route)?;

        let traffic = TrafficLog::new(self.core.clone(), route);
        let owner = Arc::new(ProxyOwner { traffic, starter: session.clone(), page_server: self.page_server.clone() });
        let proxy = Proxy::start(&target, &options, owner.clone()).await?;
        let started = Arc::new(RunningProxy {
            id: free_id(&running, &target, &origin),
            target: origin,
            origin: Origin::parse(proxy.origin()).map_err(anyhow::Error::msg)?,
            options,
            owner,
            proxy,
        });
        self.failures.lock().remove(&started.id);
        self.running.lock().push(started.clone());
        tokio::spawn(self.clone().supervise(started.clone()));
        self.core.status_changed();
        Ok(started)
    }

    /// The port is free when this returns.
    pub async fn stop_by_id(&self, id: &str) -> Result<()> {
        let proxy = self.all().into_iter().find(|proxy| proxy.id == id);
        self.stop(
            &*proxy.with_context(|| format!("there is no proxy {}; `tabwire status` lists them", quote(id, 60)))?,
        )
        .await;
        Ok(())
    }

    pub async fn stop_all(&self) {
        for proxy in self.all() {
            self.stop(&proxy).await;
        }
    }

    pub async fn stop(&self, proxy: &RunningProxy) {
        proxy.proxy.stop().await;
        self.running.lock().retain(|other| !std::ptr::eq(&**other, proxy));
        // Its tabs' sockets are the hub's by now, and would outlive it.
        let registry = self.core.registry();
        let tabs = registry.tabs.iter().filter(|tab| tab.origin == proxy.origin);
        tabs.filter_map(|tab| tab.document()).for_each(|document| document.closed.cancel());
        self.core.status_changed();
    }

    async fn supervise(self: Arc<Self>, proxy: Arc<RunningProxy>) {
        let _alive = self.core.keep_alive();
        let mut rules = self.core.rule_changes();
        let withdrawn = async {
            while self.core.registry().permits(Some(&proxy.owner.starter), &proxy.target)
                && rules.changed().await.is_ok()
            {}
        };
        tokio::select! {
            failure = proxy.proxy.ended() => {
                let Some(cause) = failure else { return };
                let problem = format!("The proxy for {} stopped: {cause}. Start it again.", proxy.target);
                self.failures.lock().insert(proxy.id.clone(), problem);
                self.stop(&proxy).await;
            }
            () = withdrawn => {
                self.stop(&proxy).await;
                proxy.owner.traffic.forget(&proxy.origin);
            }
        }
    }

    /// A target passes the same policy as a page, and raises the same prompt.
    fn check_policy(&self, session: &Session, target: &Origin, route: &Route) -> Result<()> {
        let mut registry = self.core.registry();
        if registry.permits(Some(session), target) {
            return Ok(());
        }
        let standing = if registry.denies(target) { "was denied by the user" } else { "needs the user's approval" };
        registry.ask_about(target, route);
        self.core.status_changed();
        bail!("{target} {standing}; they can allow it in Tabwire's window, or with `tabwire origins allow {target}`")
    }
}

/// Such as `localhost-5173`.
fn free_id(running: &[Arc<RunningProxy>], target: &Target, origin: &Origin) -> String {
    let plain = format!("{}-{}", target.url().host_str().unwrap_or_default(), origin.port());
    let mut ids = std::iter::once(plain.clone()).chain((2..).map(|count| format!("{plain}-{count}")));
    ids.find(|id| running.iter().all(|proxy| proxy.id != *id)).expect("the ids never end")
}
