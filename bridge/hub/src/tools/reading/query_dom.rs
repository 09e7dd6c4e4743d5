use schemars::JsonSchema;
use serde::Deserialize;
use tabwire_protocol::wire::reading::{self, Matches};

use crate::tools::{
    context::Call,
    definition::Tool,
    format::fields::{TEXT_SHOWN, shorten},
    info::{Effect, Scope},
    reply::{Part, Reply},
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
        let query = reading::QueryDom { selector: self.selector, offset: call.offset };
        let Matches { total, mut elements } = call.read(&tab, &query).await?;
        let redactor = call.redactor();
        for element in &mut elements {
            shorten(&redactor, element.get_mut("textContent"), TEXT_SHOWN);
        }
        Ok(Reply::items(elements, Part { first: call.offset, total }))
    }
}
