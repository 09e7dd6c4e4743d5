//! A proxy's exchanges, as entries of its project's journal.

use std::{collections::BTreeMap, sync::Arc, time::UNIX_EPOCH};

use hyper::header::{CONTENT_ENCODING, SET_COOKIE, UPGRADE_INSECURE_REQUESTS};
use tabwire_journal::{BODY_BYTES, CUT, Entry, Journal, Source};
use tabwire_protocol::wire::events::{Event, HttpEvent};
use tabwire_proxy::{Exchange, Message};
use tabwire_redact::text::path_at;

use super::{
    hidden_details::HiddenDetails,
    request_dedup::{RequestDedup, SeenRequest},
};
use crate::{
    registry::{Origin, Registry, Route, Tab},
    services::core::Core,
};

pub struct TrafficLog {
    pub core: Arc<Core>,
    pub route: Route,
    dedup: RequestDedup,
}

impl TrafficLog {
    pub fn new(core: Arc<Core>, route: Route) -> Self {
        Self { core, route, dedup: RequestDedup::default() }
    }

    fn source(&self) -> Source {
        Source::of_traffic(self.route.project.clone(), self.route.port)
    }

    pub fn record(&self, exchange: Exchange) {
        let core = &self.core;
        if is_hidden(&core.registry(), &exchange.url) {
            return;
        }
        let ts = exchange.started.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64);
        let id = format!("proxy-{}", exchange.id);
        let is_navigation = exchange.request.headers.contains_key(UPGRADE_INSECURE_REQUESTS);
        if is_navigation || !exchange.is_from_page() {
            core.journal.record(&self.source(), ts, Event::Http(http_event(id, exchange, is_navigation).into()));
            return;
        }
        let (redactor, http) = (core.redactor(self.route.project.as_deref()), http_event(id.clone(), exchange, false));
        let details = HiddenDetails::of(&http, &redactor);
        let seen =
            SeenRequest::new(id, ts, Some(&http.method), &redactor.recording(&[]).text(&http.url), details.clone());
        let record = || drop(core.journal.record(&self.source(), ts, Event::Http(http.into())));
        if let Some((id, tab)) = self.dedup.proxy_saw(seen, record) {
            self.add_details(&tab, &id, &details);
        }
    }

    fn add_details(&self, tab: &Source, id: &str, details: &HiddenDetails) {
        if !details.is_empty() {
            self.core.journal.amend_request(tab, id, |http| details.add_to(http));
        }
    }

    /// For a target whose approval was withdrawn. Its pages and requests are kept under the proxy's origin, not its own.
    pub fn forget(&self, origin: &Origin) {
        let journal = &self.core.journal;
        journal.withdraw(&self.source(), |entry| matches!(&entry.event, Event::Http(http) if is_at(&http.url, origin)));
        for tab in self.core.registry().tabs.iter().filter(|tab| tab.origin == *origin) {
            journal.withdraw(&tab.source(), |_| true);
        }
    }

    /// The page's entry is the one to keep, since it knows the caller and the tab.
    pub fn prefer_page_reports(&self, origin: &Origin, tab: &Source, entries: &[Arc<Entry>]) {
        for entry in entries {
            let Event::Http(http) = &entry.event else { continue };
            // The page's one entry also stands for the request that a redirect led to, whose method may differ.
            let requests = [(Some(http.method.as_str()), Some(&http.url)), (None, http.final_url.as_ref())];
            for (method, url) in requests {
                let Some(url) = url.filter(|url| is_at(url, origin)) else { continue };
                let seen = SeenRequest::new(http.id.clone(), entry.ts, method, url, tab.clone());
                if let Some((duplicate, details)) = self.dedup.page_saw(seen) {
                    self.core.journal.withdraw_request(&self.source(), &duplicate);
                    self.add_details(tab, &http.id, &details);
                }
            }
        }
    }
}

/// Pausing a tab or denying an origin hides what it does, by this way too.
pub fn is_hidden(registry: &Registry, url: &str) -> bool {
    registry.tabs.iter().any(|tab| registry.is_pause_active(tab) && is_at(url, &tab.origin))
        || registry.settings.denied_origins.iter().any(|origin| is_at(url, origin) && registry.denies(origin))
}

/// What only a proxy saw at a tab's origin after `cursor`, such as form posts. Pages that loaded well and set
/// no cookie are left out.
pub fn seen_only_by_proxy(journal: &Journal, tab: &Tab, cursor: u64) -> Vec<Arc<Entry>> {
    let route = tab.route();
    let mut entries = journal.since(&Source::of_traffic(route.project, route.port), cursor);
    entries.retain(|entry| {
        let Event::Http(http) = &entry.event else { return false };
        let is_page_load =
            http.method == "GET" && http.request_headers.contains_key(UPGRADE_INSECURE_REQUESTS.as_str());
        is_at(&http.url, &tab.origin)
            && (entry.is_failure() || !is_page_load || http.response_headers.contains_key(SET_COOKIE.as_str()))
    });
    entries
}

fn is_at(url: &str, origin: &Origin) -> bool {
    path_at(url, origin.as_str()).is_some()
}

fn http_event(id: String, exchange: Exchange, is_navigation: bool) -> HttpEvent {
    let Exchange { method, url, request, response, duration, error, .. } = exchange;
    let (status, response) = response.unzip();
    let response = response.unwrap_or_default();
    // Each reload would cost an agent thousands of tokens for what `get_html` shows better.
    let is_shown_page = is_navigation && status.is_some_and(|status| status.is_success()) && response.size > 0;
    HttpEvent {
        id,
        method: method.to_string(),
        url,
        status: status.map(|status| status.as_u16()),
        duration: duration.map(|duration| (duration.as_secs_f64() * 1e4).round() / 10.0),
        error,
        request_headers: headers(&request),
        request_body: body(&request),
        response_headers: headers(&response),
        response_body: if is_shown_page {
            Some(format!("[document, {} bytes]", response.size))
        } else {
            body(&response)
        },
        request_size: request.plain_size(),
        response_size: response.plain_size(),
        ..HttpEvent::default()
    }
}

fn headers(message: &Message) -> BTreeMap<String, String> {
    let joined = |name| {
        let values = message.headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<Vec<_>>().join(", ")
    };
    // A browser's hints about itself are the same on every request.
    let names = message.headers.keys().filter(|name| !name.as_str().starts_with("sec-ch-"));
    names.map(|name| (name.to_string(), joined(name))).collect()
}

fn body(Message { headers, sample, size }: &Message) -> Option<String> {
    let unit = if headers.contains_key(CONTENT_ENCODING) { "compressed" } else { "bytes" };
    match String::from_utf8_lossy(sample) {
        _ if *size == 0 => None,
        _ if sample.contains(&0) => Some(format!("[binary, {size} bytes]")),
        text if text.len() > BODY_BYTES => Some(format!("{text}{CUT}{size} {unit}]")),
        text => Some(text.into_owned()),
    }
}
