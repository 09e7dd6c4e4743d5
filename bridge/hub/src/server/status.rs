//! The hub's state as the window and `tabwire status` show it.

use std::sync::Arc;

use tabwire_protocol::{VERSION, control::*, script_tag};

use crate::{
    registry::{Registry, Session, Tab},
    services::Hub,
};

pub fn status(hub: &Hub) -> Status {
    let registry = hub.registry();
    let (settings, ports) = (&registry.settings, registry.open_ports());
    Status {
        pid: std::process::id(),
        version: VERSION.into(),
        script_tag: registry.sessions.first().map(|session| session.port).or(ports.first().copied()).map(script_tag),
        ports,
        sessions: registry.sessions.iter().map(|session| session_status(&registry, session)).collect(),
        tabs: registry.tabs.iter().filter(|tab| is_connected(tab)).map(|tab| tab_status(hub, &registry, tab)).collect(),
        pending_origins: registry.pending_origins(),
        postponed_origins: registry.postponed_origins(),
        origins: registry.known_origins(),
        assignments: (settings.origin_projects.iter())
            .map(|(origin, project)| Assignment { origin: origin.to_string(), project: project.clone() })
            .collect(),
        settings: SettingsStatus {
            readable: registry.settings_are_readable,
            host_suffixes: settings.host_suffixes.clone(),
            redact_secrets: settings.redact_secrets,
            show_panel: settings.show_panel,
        },
        processes: hub.processes.statuses(),
        proxies: hub.proxies.statuses(),
        problems: registry.settings_problem.iter().cloned().chain(hub.proxies.problems()).collect(),
    }
}

fn is_connected(tab: &Arc<Tab>) -> bool {
    tab.document().is_some()
}

fn session_status(registry: &Registry, session: &Session) -> SessionStatus {
    let tabs: Vec<_> = registry.tabs_of(session).into_iter().filter(is_connected).map(|tab| tab.id.clone()).collect();
    SessionStatus {
        name: session.name.clone(),
        client: session.client.get().cloned(),
        project: session.project.clone(),
        port: session.port,
        active_tab: tabs.first().cloned(),
        tabs,
        calls: session.latest_calls(),
    }
}

fn tab_status(hub: &Hub, registry: &Registry, tab: &Tab) -> TabStatus {
    let presence = tab.presence();
    let redactor = hub.redactor(registry.project_shown_by(tab).as_deref());
    let shown = |text: &str| redactor.cut(text, 500);
    TabStatus {
        id: tab.id.clone(),
        title: shown(&presence.title),
        url: shown(&presence.url),
        origin: tab.origin.to_string(),
        browser: tab.browser().into(),
        port: tab.route().port,
        project: registry.project_of(tab),
        sessions: registry.sessions_seeing(tab).iter().map(|session| session.name.clone()).collect(),
        errors: hub.journal.error_count(&tab.source()),
        hidden: presence.hidden,
        paused: tab.is_paused(),
    }
}
