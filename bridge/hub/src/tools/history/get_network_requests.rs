use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwire_browser::HistoryKind;
use tabwire_journal::{Entry, Kind, Ring};
use tabwire_protocol::wire::events::{Event, HttpEvent};

use super::{
    filter::Filter,
    ranked_page::{RankedPage, own_history},
};
use crate::services::proxies::seen_only_by_proxy;
use crate::tools::{
    context::Call,
    definition::Tool,
    format::{
        network_cause::NetworkCause,
        place,
        timeline::{self, dropped_notice},
    },
    info::{Effect, Scope},
    reply::Reply,
};

const ADVICE: &str = "filter and since narrow the list; get_timeline gives one line for each.";

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct GetNetworkRequests {
    /// Part of "METHOD URL"
    filter: Option<String>,
    /// ms timestamp
    since: Option<f64>,
}

impl Tool for GetNetworkRequests {
    const NAME: &str = "get_network_requests";
    const DESCRIPTION: &str =
        "Requests with status, timing, headers and bodies (10 KB each), oldest first. Kept across reloads.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::AnyTab;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let filter = Filter::new(self.since, self.filter.as_deref())?;
        let tab = call.history_tab(filter.since).await?;
        if let Some(page) = own_history(call, &tab, HistoryKind::Network, &self, &filter).await? {
            return Ok(page.into_reply(ADVICE));
        }

        let is_wanted = |ring: Ring| ring.kind == Kind::Http;
        let mut entries = call.journal().read(&tab.source(), is_wanted);
        entries.extend(seen_only_by_proxy(call.journal(), &tab, 0));
        entries.sort_by_key(|entry| entry.position());
        let requests: Vec<(&Entry, &HttpEvent)> = (entries.iter())
            .filter_map(|entry| {
                let Event::Http(http) = &entry.event else { return None };
                filter.admits(entry, || format!("{} {}", http.method, http.url)).then_some((&**entry, &**http))
            })
            .collect();
        let dropped = call.journal().dropped(&tab.source(), filter.since, is_wanted);

        let (mut page, order) = RankedPage::of(call, &requests, |(entry, _)| entry.is_failure());
        let mut lookup = call.lookup(&tab);
        let causes = call.network_causes(&tab, order.iter().map(|index| requests[*index].0).collect()).await;
        let mut notes = Vec::new();
        for index in order {
            let (entry, http) = requests[index];
            if !page.offer(index, render(entry.ts, http)) {
                break;
            }
            let cause = causes.of(http);
            if let Some(line) = cause.and_then(|cause| cause.line(&http.method)) {
                let note = format!("{}: {line}", timeline::target(http, tab.origin.as_str()));
                notes.extend((!notes.contains(&note)).then_some(note));
            }
            if page.wants_place(entry.is_failure())
                && !cause.is_some_and(NetworkCause::is_cors)
                && let Some(place) = place::made_by(&mut lookup, entry, place::with_text).await
            {
                let note = format!("{} from {place}", timeline::target(http, tab.origin.as_str()));
                notes.extend((!notes.contains(&note)).then_some(note));
            }
        }
        Ok(page.into_reply(ADVICE).notes(notes.into_iter().rev()).notes(dropped_notice(dropped, "requests")))
    }
}

fn render(ts: u64, http: &HttpEvent) -> Value {
    let mut shown =
        json!({ "ts": ts, "method": http.method, "url": http.url, "status": http.status, "duration": http.duration });
    if let Some(error) = &http.error {
        shown["error"] = error.as_str().into();
    }
    if !http.rpc_errors.is_empty() {
        shown["errors"] = json!(http.rpc_errors);
    }
    if let Some(url) = &http.final_url {
        shown["finalUrl"] = url.as_str().into();
    }
    if let Some(mocked) = http.mocked {
        shown["mocked"] = mocked.into();
    }
    shown["requestHeaders"] = json!(http.request_headers);
    shown["requestBody"] = json!(http.request_body);
    shown["responseHeaders"] = json!(http.response_headers);
    shown["responseBody"] = json!(http.response_body);
    shown
}
