use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tabwire_browser::{CommandError, open_in_browser};
use tabwire_protocol::wire::acting;
use tabwire_redact::text::quote;
use url::Url;

use crate::registry::{Origin, Tab};
use crate::tools::{
    actions::{ActionOptions, DialogAnswer, Run, timeout_of},
    context::Call,
    definition::Tool,
    info::Effect,
    reply::Reply,
};

/// A dev server may compile a page when it is first asked for.
pub const NAVIGATION_TIME: Duration = Duration::from_secs(15);
const MAX_URL_BYTES: usize = 8000;
const MOVES: [&str; 3] = ["back", "forward", "reload"];

#[derive(Deserialize, JsonSchema)]
pub struct Navigate {
    url: String,
    timeout: Option<u32>,
    dialog: Option<DialogAnswer>,
}

impl Tool for Navigate {
    const NAME: &str = "navigate";
    const DESCRIPTION: &str = "Go to a URL or path, or back, forward or reload, and report the new page's errors. With no tab, opens the URL in the user's browser.";
    const EFFECT: Effect = Effect::Acts;

    async fn run(self, call: &Call) -> Result<Reply> {
        let wanted = self.url.trim();
        ensure!(wanted.len() <= MAX_URL_BYTES, "The URL is over {MAX_URL_BYTES} bytes. Give a shorter one.");
        let mut options = ActionOptions::new(self.timeout, self.dialog, None)?;
        options.timeouts.navigation = timeout_of(self.timeout, NAVIGATION_TIME)?;
        let named_move = MOVES.into_iter().find(|name| name.eq_ignore_ascii_case(wanted));
        if named_move.is_none() {
            match call.available_tab().await? {
                None => return open(call, web_url(wanted, None)?, options, "No tab is connected").await,
                // Another agent may be using that app's tab.
                Some(tab)
                    if call.is_other_app(&tab)
                        && let Ok(url) = web_url(wanted, None)
                        && url.origin() != tab.origin.url().origin() =>
                {
                    return open(call, url, options, "The connected tab shows another app").await;
                }
                Some(_) => {}
            }
        }

        let tab = call.tab().await?;
        let to = match named_move {
            Some(name) => name.into(),
            None => web_url(wanted, Url::parse(&tab.presence().url).ok().as_ref())?.into(),
        };
        let mut run = Run::begin(call, tab);
        let performed = match run.navigate(to, options).await {
            // Going away is what the page was asked to do.
            Err(CommandError::PageGone) => acting::Performed::default(),
            answer => answer?,
        };
        if let Some(refusal) = performed.refusal {
            return Ok(run.refuse("The browser refused: ", refusal).await);
        }
        if let Some(way @ ("back" | "forward")) = named_move.filter(|_| !run.has_changed_page()) {
            bail!("The tab's history has no page to go {way} to. Give a URL.");
        }
        Ok(reply_of(run).await)
    }
}

async fn reply_of(run: Run<'_>) -> Reply {
    if run.is_between_pages() {
        return run.fail("The new page has not connected. If it is only slow, use wait_for.".into()).await;
    }
    let presence = run.tab().presence();
    run.report(Reply::json(json!({ "url": presence.url, "title": presence.title }))).await
}

/// Reads a URL as an address bar would, and a path against the tab's URL.
fn web_url(text: &str, base: Option<&Url>) -> Result<Url> {
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port = authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let parsed = if has_port || authority == "localhost" {
        Url::parse(&format!("http://{text}"))
    } else {
        Url::options().base_url(base).parse(text)
    };
    let forms = "Give an http or https URL, back, forward or reload; or a path, once a tab is connected.";
    let url = parsed.ok().filter(|_| !text.is_empty()).ok_or_else(|| anyhow!("That is not a URL. {forms}"))?;
    ensure!(
        matches!(url.scheme(), "http" | "https"),
        "navigate does not open {} URLs. {forms}",
        quote(url.scheme(), 20)
    );
    Ok(url)
}

async fn open(call: &Call, url: Url, options: ActionOptions, why: &str) -> Result<Reply> {
    let origin = Origin::parse(url.as_str()).map_err(anyhow::Error::msg)?;
    ensure!(
        call.permits(&origin),
        "{why}, and {origin} is not an allowed origin. The user can allow it with `tabwire origins allow {origin}`."
    );
    let cursor = call.journal().cursor();
    let mut changes = call.tab_changes();
    let earlier: Vec<_> = call.tabs().iter().filter(|tab| tab.document().is_some()).map(|tab| tab.id.clone()).collect();
    open_in_browser(url.as_str(), &call.session.environment)
        .await
        .with_context(|| format!("{why}, so ask the user to open the URL. Their browser could not be started"))?;

    let arrival = async {
        loop {
            let is_new = |tab: &Arc<Tab>| tab.document().is_some() && !earlier.contains(&tab.id);
            if let Some(tab) = call.tabs().into_iter().find(is_new) {
                return tab;
            }
            let _ = changes.changed().await;
        }
    };
    let opened = tokio::time::timeout(options.timeouts.navigation, arrival).await.ok().context(
        "The browser was asked to open the URL, but no tab has connected. Check that the server runs, and that the page carries Tabwire's script; the proxy tool adds it.",
    )?;
    call.use_tab(&opened);
    let mut run = Run::since(call, call.tab().await?, cursor);
    run.watch_new_tab(options).await;
    Ok(reply_of(run).await)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_read_as_people_write_them() {
        let base = Url::parse("http://app.test/a/b?c").unwrap();
        for (text, url) in [
            ("localhost:3000/x", "http://localhost:3000/x"),
            ("localhost", "http://localhost/"),
            ("[::1]:80", "http://[::1]/"),
            ("HTTPS://App.test:8443", "https://app.test:8443/"),
            ("/x?t=1:2", "http://app.test/x?t=1:2"),
            ("x", "http://app.test/a/x"),
            ("#top", "http://app.test/a/b?c#top"),
        ] {
            assert_eq!(web_url(text, Some(&base)).unwrap().as_str(), url);
        }
    }

    #[test]
    fn only_web_urls_are_opened() {
        let base = Url::parse("http://app.test/").unwrap();
        for text in
            ["javascript:void(0)", "JaVa\tScript:void(0)", "file:///notes.txt", "data:text/html,x", "blob:x", ""]
        {
            assert!(web_url(text, Some(&base)).is_err(), "{text}");
        }
        assert!(web_url("/path", None).is_err());
    }
}
