use schemars::JsonSchema;
use serde::Deserialize;
use tabwire_protocol::wire::reading::{self, JsonObject};

use crate::tools::{
    context::Call,
    definition::Tool,
    format::tabs::server,
    info::{Effect, Scope},
    reply::Reply,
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
        let JsonObject(mut info) = call.read(&tab, &reading::GetPageInfo).await?;
        info.insert("server".into(), server(&call.session));
        Ok(Reply::json(info.into()))
    }
}
