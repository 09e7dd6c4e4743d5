use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwire_protocol::wire::acting::Condition;

use crate::tools::{
    actions::{Run, timeout_of},
    context::Call,
    definition::Tool,
    info::Effect,
    reply::Reply,
};

pub const DEFAULT_WAIT: Duration = Duration::from_secs(10);
const MAX_TEXT_BYTES: usize = 4000;

#[derive(Deserialize, JsonSchema)]
pub struct WaitFor {
    selector: Option<String>,
    text: Option<String>,
    gone: Option<bool>,
    /// ms, default 10000
    timeout: Option<u32>,
}

impl Tool for WaitFor {
    const NAME: &str = "wait_for";
    const DESCRIPTION: &str = "Wait until an element or a text shows, or is gone, across navigations.";
    const EFFECT: Effect = Effect::Reads;
    const CONTINUES: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let condition = condition(&self.selector, &self.text, self.gone == Some(true))?;
        let timeout = timeout_of(self.timeout, DEFAULT_WAIT)?;
        let began = Instant::now();
        let mut run = Run::begin(call, call.tab().await?);
        Ok(match run.wait_for(&condition, timeout).await {
            Ok(()) => run.annotate(Reply::json(json!({ "waitedMs": began.elapsed().as_millis() as u64 }))).await,
            Err(error) => run.fail(error.to_string()).await,
        })
    }
}

pub fn condition(selector: &Option<String>, text: &Option<String>, gone: bool) -> Result<Condition> {
    let [selector, text] = [selector, text].map(|given| given.clone().filter(|given| !given.trim().is_empty()));
    ensure!(selector.is_some() || text.is_some(), "Give a selector or a text to wait for.");
    let is_short = text.as_ref().is_none_or(|text| text.len() <= MAX_TEXT_BYTES);
    ensure!(is_short, "The text is over {MAX_TEXT_BYTES} bytes. Wait for a part of it.");
    Ok(Condition { selector, text, gone })
}
