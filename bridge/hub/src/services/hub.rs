//! All of the hub's services, and the changes that concern more than one of them.

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Weak},
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use tabwire_protocol::home::Home;
use tabwire_redact::Redactor;
use tabwire_sources::{Lookup, Page, Sources};
use tokio_util::task::AbortOnDropHandle;

use super::{
    core::Core, evaluations::Evaluations, inbox::Inbox, page_server::PageServer, pause_file, processes::Processes,
    projects::ServerProjects, proxies::Proxies, report_cursors::ReportCursors, settings_file::SettingsFile,
    snapshots::Snapshots,
};
use crate::registry::{Registry, Tab};

pub struct Hub {
    core: Arc<Core>,
    pub inbox: Arc<Inbox>,
    pub processes: Arc<Processes>,
    pub proxies: Arc<Proxies>,
    pub server_projects: Arc<ServerProjects>,
    pub evaluations: Evaluations,
    pub snapshots: Snapshots,
    pub report_cursors: ReportCursors,
    pub(super) sources: Arc<Sources>,
    /// Used only by jobs of the disk queue.
    pub(super) settings_file: Mutex<SettingsFile>,
    own_port: u16,
    page_server: Arc<dyn PageServer>,
    /// Locked after the registry.
    listeners: Mutex<BTreeMap<u16, AbortOnDropHandle<()>>>,
}

impl std::ops::Deref for Hub {
    type Target = Core;

    fn deref(&self) -> &Core {
        &self.core
    }
}

impl Hub {
    pub fn new(
        home: Home,
        own_port: u16,
        page_server: impl FnOnce(Weak<Self>) -> Arc<dyn PageServer>,
    ) -> anyhow::Result<Arc<Self>> {
        let settings_file = SettingsFile::open(&home);
        let mut registry = Registry::default();
        settings_file.copy_to(&mut registry);
        registry.paused_tabs = pause_file::read(&home);
        let core = Arc::new(Core::new(home, registry)?);
        Ok(Arc::new_cyclic(|hub| {
            let (page_server, server_projects) = (page_server(hub.clone()), Arc::<ServerProjects>::default());
            let proxies = Arc::new(Proxies::new(core.clone(), page_server.clone(), server_projects.clone()));
            Self {
                inbox: Inbox::open(&core.home, core.disk.clone()),
                processes: Arc::new(Processes::new(core.clone(), proxies.clone())),
                proxies,
                server_projects,
                evaluations: Evaluations::default(),
                snapshots: Snapshots::open(&core.home, core.disk.clone()),
                report_cursors: ReportCursors::default(),
                sources: Arc::default(),
                settings_file: settings_file.into(),
                own_port,
                page_server,
                listeners: Mutex::default(),
                core,
            }
        }))
    }

    /// Changes sessions, origins or settings, and has every port and page follow.
    pub fn change_rules<T>(&self, change: impl FnOnce(&mut Registry) -> T) -> T {
        let mut registry = self.registry();
        let result = change(&mut registry);
        self.update_ports(&mut registry);
        self.set_redaction(registry.settings.redact_secrets);
        drop(registry);
        self.rules_changed();
        result
    }

    pub fn update_ports(&self, registry: &mut Registry) {
        if self.stopping.is_cancelled() {
            return;
        }
        registry.update_ports(self.own_port, self.processes.given_ports(), &mut |port| self.listen(port));
        let open = registry.open_ports();
        self.listeners.lock().retain(|port, _| open.contains(port));
    }

    pub(super) fn listen(&self, port: u16) -> io::Result<()> {
        let listener = self.page_server.listen(port)?;
        self.listeners.lock().insert(port, listener);
        Ok(())
    }

    /// When this returns, every port is free for the next hub and every write is on disk.
    pub async fn shut_down(&self) {
        self.stopping.cancel();
        let listeners = std::mem::take(&mut *self.listeners.lock());
        let closing = join_all(listeners.into_values().inspect(AbortOnDropHandle::abort));
        tokio::join!(closing, self.proxies.stop_all(), self.processes.stop_all(), self.disk.flush());
    }

    /// Locks the registry.
    pub fn redactor_of(&self, tab: &Tab) -> Arc<Redactor> {
        let project = self.registry().project_shown_by(tab);
        self.redactor(project.as_deref())
    }

    pub(super) fn source_page(&self, tab: &Tab) -> Page {
        let skew = tab.document().map(|document| document.driver.clock_skew()).unwrap_or_default();
        Page {
            skew,
            tab: tab.id.clone(),
            url: tab.origin.url().clone(),
            project: self.registry().project_shown_by(tab),
        }
    }

    /// Finds source lines for one reply about a tab.
    pub fn lookup(&self, tab: &Tab) -> Lookup {
        let page = self.source_page(tab);
        let redactor = self.redactor(page.project.as_deref());
        Lookup::new(self.sources.clone(), page, redactor)
    }
}
