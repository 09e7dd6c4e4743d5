use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwire_protocol::{control::ProxyStatus, script_tag};

use crate::{
    hub::Hub,
    reply::Reply,
    session::Session,
    text::cut,
    tools::{Call, Effect, Scope, Tool},
};

#[derive(Deserialize, JsonSchema)]
pub struct ConnectionStatus {}

impl Tool for ConnectionStatus {
    const NAME: &str = "connection_status";
    const DESCRIPTION: &str = "This session's tabs (id, url, active), name and port. With no tab: why, and what to do.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::Session;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let Call { hub, session, .. } = call;
        call.wait_for_reconnecting_tabs().await;
        let mut tabs = hub.state().tabs_of(session);
        // With nothing else to report, a tab that may be reloading is worth the wait.
        if let Some(latest) = tabs.first().filter(|_| tabs.iter().all(|tab| tab.link().is_none())) {
            latest.settled_link().await;
        }
        tabs.retain(|tab| tab.link().is_some());

        let listed = tabs.iter().enumerate().map(|(index, tab)| {
            let url = if tab.is_paused() { tab.origin.to_string() } else { tab.presence().url };
            json!({ "id": tab.id, "url": cut(&hub.redactor.text(&url), 300), "active": index == 0 })
        });
        let listed: Vec<_> = listed.collect();
        let reply =
            Reply::json(json!({ "connected": !tabs.is_empty(), "tabs": listed, "server": super::server(session) }));
        let paused =
            tabs.iter().filter(|tab| tab.is_paused()).map(|tab| format!("The user has paused tab {}.", tab.id));
        let problem = hub.state().settings.problem.clone();
        let advice = if tabs.is_empty() { Some(why_no_tab(hub, session)) } else { pending_approval(hub, session) };
        Ok(reply.notes(paused.chain(advice).chain(problem)))
    }
}

fn pending_approval(hub: &Hub, session: &Session) -> Option<String> {
    let mut pending = hub.state().pending_origins();
    pending.retain(|pending| pending.sessions.is_empty() || pending.sessions.contains(&session.name));
    let origins: Vec<_> = pending.into_iter().map(|pending| pending.origin).collect();
    (!origins.is_empty()).then(|| {
        format!("Approval is pending for {}. Ask the user to allow it in Tabwire's window, or with `tabwire origins allow`.", origins.join(", "))
    })
}

pub fn why_no_tab(hub: &Hub, session: &Session) -> String {
    if let Some(pending) = pending_approval(hub, session) {
        return format!("No tab is connected. {pending}");
    }
    let is_own = |proxy: &&ProxyStatus| proxy.project.is_some() && proxy.project == session.project;
    if let Some(ProxyStatus { url, target, .. }) = hub.proxies.statuses().iter().rfind(is_own) {
        return format!("No tab is connected. This project's proxy for {target} is running: navigate to {url}");
    }
    let port = session.port;
    let mut advice = format!(
        "No tab is connected. Start the app with the proc tool or put the proxy tool before it, then navigate to the proxy's URL; or add {} to the page.",
        script_tag(port)
    );
    if session.moved_up() {
        let first = session.first_choice_port;
        advice += &format!(
            " Port {first} was taken: for a dev server outside this project, set TABWIRE_PORT={port} (or FEEDTHROUGH_PORT)."
        );
    }
    advice
}
