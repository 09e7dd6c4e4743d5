use std::sync::Arc;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tabwire_proxy::Target;
use tabwire_redact::text::quote;

use crate::services::{
    project_scripts::named_proxy,
    proxies::{Options, RunningProxy},
};
use crate::tools::{
    context::Call,
    definition::Tool,
    info::{Effect, Scope},
    reply::{Part, Reply},
};

#[derive(Deserialize, JsonSchema)]
pub struct ProxyTool {
    action: Action,
    /// Dev server URL; to stop, also an id
    #[serde(alias = "id")]
    target: Option<String>,
    port: Option<u16>,
    /// All projects
    #[serde(default)]
    global: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Action {
    Start,
    Stop,
    List,
}

impl Tool for ProxyTool {
    const NAME: &str = "proxy";
    const DESCRIPTION: &str = "Connects a running dev server's app with no code change. start returns the URL to open; its traffic is logged.";
    const EFFECT: Effect = Effect::Acts;
    const SCOPE: Scope = Scope::Session;

    async fn run(self, call: &Call) -> Result<Reply> {
        match self.action {
            Action::Start => self.start(call).await,
            Action::Stop => self.stop(call).await,
            Action::List => {
                let proxies: Vec<_> = self.in_view(call).iter().map(|proxy| self.listed(proxy)).collect();
                let part = Part { first: 0, total: proxies.len() };
                Ok(Reply::items(proxies, part).notes(call.proxies().problems()))
            }
        }
    }
}

impl ProxyTool {
    async fn start(&self, call: &Call) -> Result<Reply> {
        let target = self
            .target
            .as_deref()
            .context("start needs a target: the dev server's URL, such as http://localhost:3000.")?;
        let options = Options { port: self.port, ..Options::default() };
        let proxy = call.proxies().start(&call.session, target, options).await?;
        if let Some(taken) = self.port.filter(|&port| port != 0 && port != proxy.origin.port()) {
            call.note(format!("Port {taken} was not free, so the proxy took the next."));
        }
        if !call.permits(&proxy.origin) {
            call.note(format!("The user will be asked to allow {} when it is opened.", proxy.origin));
        }
        let address = proxy.address();
        Ok(Reply::json(json!({ "id": proxy.id, "url": proxy.url_for(target), "listen_addr": address })))
    }

    async fn stop(&self, call: &Call) -> Result<Reply> {
        let wanted = self.target.as_deref().context("stop needs a target: an id or URL that list shows.")?;
        let named = named_proxy(&call.session, wanted).await.ok().flatten();
        let origin = named
            .as_ref()
            .map_or(wanted, |named| &named.target)
            .parse::<Target>()
            .map(|target| target.to_string())
            .unwrap_or_default();
        let is_wanted = |proxy: &Arc<RunningProxy>| {
            proxy.id == wanted || [&proxy.target, &proxy.origin].iter().any(|own| own.as_str() == origin)
        };
        // Two projects may have proxies for one target.
        let proxies = self.in_view(call).into_iter().filter(is_wanted);
        let proxy = proxies.min_by_key(|proxy| !proxy.belongs_to(&call.session)).with_context(|| {
            format!(
                "This project has no proxy {}. list shows its proxies; global reaches those of others.",
                quote(wanted, 200)
            )
        })?;
        call.proxies().stop(&proxy).await;
        Ok(Reply::json(json!({ "id": proxy.id, "stopped": true })))
    }

    fn in_view(&self, call: &Call) -> Vec<Arc<RunningProxy>> {
        let mut proxies = call.proxies().all();
        proxies.retain(|proxy| self.global || proxy.belongs_to(&call.session));
        proxies
    }

    fn listed(&self, proxy: &RunningProxy) -> Value {
        let address = proxy.address();
        let mut listed = json!({ "id": proxy.id, "url": proxy.origin, "listen_addr": address, "target": proxy.target });
        if self.global {
            listed["project"] = proxy.project().map(|project| project.to_string_lossy()).into();
        }
        listed
    }
}
