use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    reply::Reply,
    tools::{Call, Effect, Scope, Tool},
};

#[derive(Deserialize, JsonSchema)]
pub struct GetPageInfo {}

impl Tool for GetPageInfo {
    const NAME: &str = "get_page_info";
    const DESCRIPTION: &str = "The tab's URL, title, ready state, viewport, scroll position and user agent.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::AnyTab;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let tab = call.tab().await?;
        let mut info: Map<String, Value> = call.read(&tab, Self::NAME, &()).await?;
        info.insert("server".into(), super::server(&call.session));
        Ok(Reply::json(info.into()))
    }
}
