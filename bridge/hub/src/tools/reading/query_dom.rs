use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwire_protocol::wire::reading::{Matches, Query};

use super::{TEXT_SHOWN, shorten};
use crate::{
    reply::{Part, Reply},
    tab::Script,
    tools::{Call, Effect, Scope, Tool},
};

#[derive(Deserialize, JsonSchema)]
pub struct QueryDom {
    selector: String,
}

impl Tool for QueryDom {
    const NAME: &str = "query_dom";
    const DESCRIPTION: &str = r#"Tag, id, classes and text of every match. In all tools a selector is CSS, a snapshot ref (@e12), role=button[name="Save"] or text=Save, and reaches into shadow roots and frames."#;
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::AnyTab;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let tab = call.tab().await?;
        let query = Query { selector: self.selector, offset: call.offset };
        let Matches { total, mut elements } = match tab.script {
            Script::Tabwire => call.read(&tab, Self::NAME, &query).await?,
            Script::Feedthrough => {
                let all: Vec<Value> = call.read(&tab, Self::NAME, &query).await?;
                Matches { total: all.len(), elements: all.into_iter().skip(call.offset).collect() }
            }
        };
        for element in &mut elements {
            shorten(&call.hub.redactor, element.get_mut("textContent"), TEXT_SHOWN);
        }
        Ok(Reply::items(elements, Part { first: call.offset, total }))
    }
}
