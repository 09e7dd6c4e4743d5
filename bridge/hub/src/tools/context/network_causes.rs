//! Finds the causes of network errors. A browser tells a page only that a request failed.

use std::{collections::HashMap, sync::LazyLock, time::Duration};

use futures_util::future::join_all;
use regex::Regex;
use tabwire_journal::{Entry, Kind};
use tabwire_protocol::{
    host,
    wire::{
        events::{ConsoleMethod, Event, HttpEvent},
        network::Reach,
    },
};
use tabwire_proxy::{
    Client,
    cors::{FailedRequest, Verdict},
};
use tabwire_sources::may_fetch;
use tokio::time::timeout;
use url::Url;

use super::call::Call;
use crate::{
    registry::Tab,
    tools::format::network_cause::{Finding, NetworkCause, NetworkCauses},
};

const MAX_PROBES: usize = 4;
const PROBE_TIME: Duration = Duration::from_secs(3);

/// The words of Chromium, Firefox and WebKit for a fetch, and those of the page script for the rest.
static NETWORK_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^(TypeError: (Failed to fetch|NetworkError|Load failed)|NetworkError|network error|the EventSource)")
        .expect("valid")
});

impl Call {
    /// For the first few of `entries` that are network errors.
    pub async fn network_causes(&self, tab: &Tab, entries: Vec<&Entry>) -> NetworkCauses {
        let mut requests = HashMap::new();
        for entry in entries {
            if let Event::Http(http) = &entry.event
                && is_network_error(http)
                && requests.len() < MAX_PROBES
            {
                requests.entry(NetworkCauses::key(http)).or_insert((entry.ts, http));
            }
        }
        let probes = requests.into_iter().map(|(key, (ts, http))| async move {
            let cause = timeout(PROBE_TIME.min(self.time_left()), self.network_cause(tab, ts, http)).await;
            Some((key, cause.ok()??))
        });
        NetworkCauses(join_all(probes).await.into_iter().flatten().collect())
    }

    async fn network_cause(&self, tab: &Tab, ts: u64, http: &HttpEvent) -> Option<NetworkCause> {
        let (page, url) = (Url::parse(tab.origin.as_str()).ok()?, Url::parse(&http.url).ok()?);
        let server = url.origin().ascii_serialization();
        if !matches!(url.scheme(), "http" | "https") || self.was_blocked_by_policy(tab, ts, &server) {
            return None;
        }
        let proxy = self.proxies().all().into_iter().find(|proxy| proxy.origin == tab.origin);
        let dev_server = proxy.map(|proxy| proxy.target.to_string());
        let finding = if may_fetch(&page, &url) {
            probe(http, &url, tab.origin.as_str(), dev_server.as_deref()).await
        } else if self.ask(tab, &Reach { origin: server.clone() }).await.ok()? {
            Finding::Reachable
        } else {
            Finding::NotReachable
        };
        Some(NetworkCause { server, page: tab.origin.to_string(), dev_server, finding })
    }

    /// The page's Content Security Policy has an error of its own then, which names the cause.
    fn was_blocked_by_policy(&self, tab: &Tab, since: u64, server: &str) -> bool {
        let errors = self.journal().read(&tab.source(), |ring| ring.kind == Kind::Error);
        errors.iter().any(|entry| match &entry.event {
            Event::Console(error) if error.method == Some(ConsoleMethod::Csp) && entry.ts >= since => {
                error.args.iter().any(|text| text.as_str().is_some_and(|text| text.contains(server)))
            }
            _ => false,
        })
    }
}

fn is_network_error(http: &HttpEvent) -> bool {
    http.status.is_none() && http.mocked.is_none() && http.error.as_ref().is_some_and(|it| NETWORK_ERROR.is_match(it))
}

async fn probe(http: &HttpEvent, url: &Url, page: &str, dev_server: Option<&str>) -> Finding {
    // Dev servers sign their own certificates.
    let client = if host::is_development(url) { Client::accepting_any_certificate() } else { Client::new() };
    let with_credentials = http.with_credentials == Some(true);
    let request = FailedRequest { method: &http.method, url, headers: &http.request_headers, with_credentials };
    let verdict = request.check(&client, page).await;
    if let Some(dev_server) = dev_server
        && verdict.is_refusal()
        && request.check(&client, dev_server).await == Verdict::Allowed
    {
        return Finding::OnlyProxyRefused;
    }
    Finding::Checked { verdict, is_certain: request.can_be_checked() }
}
