use schemars::JsonSchema;
use serde::Deserialize;

use crate::tools::{
    context::Call,
    definition::Tool,
    info::{Effect, Scope},
    reply::Reply,
};

/// Also the server's `instructions`. Clients cut those at 2 KB, and some weigh only the first 512 characters.
pub const GUIDE: &str = include_str!("guide.md");

#[derive(Deserialize, JsonSchema)]
pub struct GetInstructions {}

impl Tool for GetInstructions {
    const NAME: &str = "get_instructions";
    const DESCRIPTION: &str = "How to debug with Tabwire in the fewest calls.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::Session;

    async fn run(self, _: &Call) -> anyhow::Result<Reply> {
        Ok(Reply::prepared(GUIDE.into()))
    }
}
