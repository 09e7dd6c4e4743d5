use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::tools::{
    context::Call,
    definition::Tool,
    format::tabs::{pending_approval, server},
    info::{Effect, Scope},
    reply::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct ConnectionStatus {}

impl Tool for ConnectionStatus {
    const NAME: &str = "connection_status";
    const DESCRIPTION: &str = "This session's tabs (id, url, active), name and port. With no tab: why, and what to do.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::Session;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        call.wait_for_reconnecting_tabs().await;
        let mut tabs = call.tabs();
        // With nothing else to report, a tab that may be reloading is worth the wait.
        if let Some(latest) = tabs.first().filter(|_| tabs.iter().all(|tab| tab.document().is_none())) {
            latest.settled_document().await;
        }
        tabs.retain(|tab| tab.document().is_some());

        let listed = tabs.iter().enumerate().map(|(index, tab)| {
            let url = if tab.is_paused() { tab.origin.to_string() } else { tab.presence().url };
            json!({ "id": tab.id, "url": call.redactor_of(tab).cut(&url, 300), "active": index == 0 })
        });
        let listed: Vec<_> = listed.collect();
        let reply =
            Reply::json(json!({ "connected": !tabs.is_empty(), "tabs": listed, "server": server(&call.session) }));
        let paused =
            tabs.iter().filter(|tab| tab.is_paused()).map(|tab| format!("The user has paused tab {}.", tab.id));
        let problem = call.settings_problem();
        let advice = if tabs.is_empty() { Some(call.why_no_tab()) } else { pending_approval(&call.pending_origins()) };
        let others = tabs.iter().filter_map(|tab| Some(format!("Tab {}'s {}", tab.id, call.whose_app(tab)?)));
        let acting = call.action_tab(&tabs).filter(|tab| tab.id != tabs[0].id);
        let acting = acting.map(|tab| format!("Actions go to tab {}, which this session last used.", tab.id));
        Ok(reply.notes(acting).notes(others).notes(paused.chain(advice).chain(problem)))
    }
}
