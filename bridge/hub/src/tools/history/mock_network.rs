use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use hyper::{
    Method,
    header::{HeaderName, HeaderValue},
};
use schemars::JsonSchema;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use tabwire_protocol::wire::mocks::{Mock, MockCount, Outcome, Stub};
use tabwire_redact::text::quote;

use crate::tools::{context::Call, definition::Tool, info::Effect, reply::Reply};

const LONGEST_URL: usize = 2000;
const LONGEST_DELAY_MS: u32 = 120_000;
/// A tab's mocks must fit in its sessionStorage during a reload.
const MAX_STUB_BYTES: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
pub struct MockNetwork {
    /// Part of the URL; * matches anything
    url: String,
    method: Option<String>,
    status: Option<u16>,
    #[schemars(with = "Option<String>")]
    body: Option<Value>,
    headers: Option<BTreeMap<String, String>>,
    /// ms; alone, it delays the real request
    delay: Option<u32>,
    /// Network error
    fail: Option<bool>,
    /// Only the next N
    times: Option<u32>,
}

impl Tool for MockNetwork {
    const NAME: &str = "mock_network";
    const DESCRIPTION: &str =
        "Stub, delay or fail matching fetch and XHR calls, across reloads, until reset_overrides.";
    const EFFECT: Effect = Effect::Previews;

    async fn run(self, call: &Call) -> Result<Reply> {
        let mock = self.checked()?;
        let tab = call.tab().await?;
        let MockCount { active } = call.ask(&tab, &mock).await?;
        Ok(Reply::json(json!({ "active": active })))
    }
}

impl MockNetwork {
    fn checked(self) -> Result<Mock> {
        let Self { url, method, status, body, headers, delay, fail, times } = self;
        ensure!(
            (1..=LONGEST_URL).contains(&url.len()),
            "url must have 1 to {LONGEST_URL} bytes. Give part of a URL, or * for all."
        );
        ensure!(delay <= Some(LONGEST_DELAY_MS), "delay is over {LONGEST_DELAY_MS} ms. Give a shorter one.");
        ensure!(times != Some(0), "times is 0. Give 1 or more, or leave it out to mock every match.");
        let method = method.filter(|method| !method.is_empty() && method != "*").map(|method| method.to_uppercase());
        if let Some(method) = &method {
            let is_valid = method.len() <= 32 && Method::from_bytes(method.as_bytes()).is_ok();
            ensure!(is_valid, "{} is no HTTP method. Give one such as GET, or leave it out.", quote(method, 40));
        }

        let is_stub = status.is_some() || body.is_some() || headers.is_some();
        let outcome = if fail == Some(true) {
            ensure!(!is_stub, "A request that fails has no response. Give either fail, or status, body and headers.");
            Outcome::Fail
        } else if is_stub {
            Outcome::Stub(stub(status.unwrap_or(200), body, headers.unwrap_or_default())?)
        } else {
            ensure!(delay.is_some(), "This mock would change nothing. Give status or body, delay, or fail.");
            Outcome::Pass
        };
        Ok(Mock { url, method, delay: delay.unwrap_or_default(), times, outcome })
    }
}

fn stub(status: u16, body: Option<Value>, headers: BTreeMap<String, String>) -> Result<Stub> {
    ensure!((200..600).contains(&status), "status must be from 200 to 599. For a network error, give fail instead.");
    let body = body.map(|body| body.as_str().map_or_else(|| body.to_string(), str::to_owned)).unwrap_or_default();
    ensure!(body.is_empty() || ![204, 205, 304].contains(&status), "A {status} response has no body. Leave body out.");
    let bytes = body.len() + headers.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>();
    ensure!(bytes <= MAX_STUB_BYTES, "body and headers are over {MAX_STUB_BYTES} bytes. Give a shorter response.");

    let checked = headers.into_iter().map(|(name, value)| {
        let is_valid = value.is_ascii() && HeaderValue::from_str(&value).is_ok();
        let lower_case = HeaderName::from_bytes(name.as_bytes()).ok().filter(|_| is_valid);
        let lower_case = lower_case.with_context(|| {
            format!(
                "The header {} is not valid in HTTP. Give a name with no spaces, and one line of ASCII.",
                quote(&name, 60)
            )
        })?;
        Ok((lower_case.to_string(), value))
    });
    let mut headers: BTreeMap<_, _> = checked.collect::<Result<_>>()?;
    let is_json = serde_json::from_str::<IgnoredAny>(&body).is_ok();
    headers.entry("content-type".into()).or_insert(if is_json { "application/json" } else { "text/plain" }.into());
    Ok(Stub { status, headers, body })
}
