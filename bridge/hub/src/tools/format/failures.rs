//! The report's lines on what the journal gained: errors, failed requests, and requests that went well.

use std::sync::Arc;

use serde_json::Value;
use tabwire_journal::Entry;
use tabwire_protocol::wire::events::{ConsoleEvent, ConsoleMethod, Event, WebsocketEvent};
use tabwire_redact::text::{cut, quote};
use tabwire_sources::Lookup;

use super::{
    network_cause::{NetworkCause, NetworkCauses},
    place,
    report::short_url,
    requests,
};

const MAX_FAILURES: usize = 4;
const MAX_SUCCESSES: usize = 3;
const MESSAGE_BYTES: usize = 240;
const COMPONENT_BYTES: usize = 300;

pub fn negative(has_unfinished_work: bool) -> String {
    format!("no errors logged{}", if has_unfinished_work { " yet" } else { "" })
}

/// For failures that came after the last report and before this action.
pub async fn earlier_lines(
    lookup: &mut Lookup,
    origin: &str,
    entries: &[Arc<Entry>],
    causes: &NetworkCauses,
) -> Vec<String> {
    let is_detail = |line: &str| line.starts_with(' ');
    let lines = lines(lookup, origin, entries, causes).await.into_iter();
    lines.map(|line| if is_detail(&line) { line } else { format!("before this action: {line}") }).collect()
}

pub fn outdated_line(count: usize) -> Option<String> {
    let errors = if count == 1 { "error" } else { "errors" };
    (count > 0).then(|| format!("left out: {count} {errors} from before the code was loaded anew; see get_timeline"))
}

/// The first few failures, each once.
pub async fn lines(lookup: &mut Lookup, origin: &str, entries: &[Arc<Entry>], causes: &NetworkCauses) -> Vec<String> {
    let mut distinct: Vec<(String, &Entry, usize)> = Vec::new();
    let mut left_out = 0;
    for entry in entries.iter().filter(|entry| entry.is_failure() && !is_told_by_proxy(&entry.event, entries)) {
        let Some(headline) = headline(origin, &entry.event) else { continue };
        match distinct.iter().position(|(known, ..)| *known == headline) {
            Some(index) => distinct[index].2 += 1,
            None if distinct.iter().any(|(_, earlier, _)| logs_again(&entry.event, &earlier.event)) => {}
            None if distinct.len() < MAX_FAILURES => distinct.push((headline, entry, 1)),
            None => left_out += 1,
        }
    }

    let mut lines = Vec::new();
    for (headline, entry, count) in distinct {
        let times = if count > 1 { format!(" ({count} times)") } else { String::new() };
        let request = if let Event::Http(request) = &entry.event { Some(&**request) } else { None };
        let cause = request.and_then(|request| causes.of(request));
        let place = if cause.is_some_and(NetworkCause::is_cors) {
            None
        } else {
            place::made_by(lookup, entry, place::with_text).await
        };
        let from = place.map(|place| format!("  from {place}"));
        lines.push(format!("{headline}{times}{}", from.unwrap_or_default()));
        if let Event::Console(ConsoleEvent { component: Some(component), .. }) = &entry.event {
            lines.push(format!("  in {}", cut(component, COMPONENT_BYTES)));
        }
        if let Some(request) = request {
            lines.extend(cause.and_then(|cause| cause.line(&request.method)).map(|line| format!("  {line}")));
            lines.extend(requests::body_lines(request));
        }
    }
    if left_out > 0 {
        lines.push(format!("{left_out} more errors and failed requests; get_timeline has them"));
    }
    lines
}

/// The requests that changed something on a server or set a cookie. When the page shows nothing for them, also those
/// that only read, and those that the app aborted.
pub fn successes(origin: &str, entries: &[Arc<Entry>], with_reads: bool) -> Option<String> {
    let mut requests = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.is_failure()) {
        let Event::Http(request) = &entry.event else { continue };
        let has_outcome = request.status.is_some() || request.duration.is_some();
        if has_outcome && (with_reads || request.method != "GET" || request.response_headers.contains_key("set-cookie"))
        {
            requests.push(requests::line(origin, request));
        }
    }
    let mut shown: Vec<_> = requests.iter().take(MAX_SUCCESSES).cloned().collect();
    if requests.len() > MAX_SUCCESSES {
        shown.push(format!("{} more requests", requests.len() - MAX_SUCCESSES));
    }
    (!shown.is_empty()).then(|| shown.join(", "))
}

/// Routers and error boundaries log an error that they caught once more, after words of their own.
fn logs_again(later: &Event, earlier: &Event) -> bool {
    let (Event::Console(later), Event::Console(earlier)) = (later, earlier) else { return false };
    later.stack.is_some() && later.stack == earlier.stack && gist(later).ends_with(&gist(earlier))
}

fn headline(origin: &str, event: &Event) -> Option<String> {
    match event {
        Event::Console(error) => Some(error_line(error)),
        Event::Http(request) => Some(requests::line(origin, request)),
        Event::Websocket(event) => websocket_line(origin, event),
        _ => None,
    }
}

fn error_line(error: &ConsoleEvent) -> String {
    let kind = match error.method {
        Some(ConsoleMethod::Uncaught) => "uncaught",
        Some(ConsoleMethod::UnhandledRejection) => "unhandled rejection",
        Some(ConsoleMethod::Worker) => "worker error",
        _ => "error",
    };
    format!("{kind} {}", quote(&gist(error), MESSAGE_BYTES))
}

fn gist(error: &ConsoleEvent) -> String {
    let word = |argument: &Value| {
        let text = argument.as_str().map_or_else(|| argument.to_string(), Into::into);
        // An HTTP client's error carries its whole configuration.
        let bare_error = argument["error"].as_str().filter(|_| error.stack.is_some() && text.len() > MESSAGE_BYTES);
        bare_error.map_or(text, Into::into)
    };
    let message = error.args.iter().map(word).collect::<Vec<_>>().join(" ");
    // Frameworks go on, after an empty line, with the components around it and with advice.
    if error.stack.is_some() { message.trim().split("\n\n").next().unwrap_or_default().into() } else { message }
}

fn websocket_line(origin: &str, event: &WebsocketEvent) -> Option<String> {
    let (url, what) = match event {
        WebsocketEvent::Opened { .. } => return None,
        WebsocketEvent::Frame { url, rpc_errors, .. } => {
            (url, format!("received an error: {}", requests::rpc_errors(rpc_errors)?))
        }
        WebsocketEvent::Closed { url, was_open: false, .. } => (url, "could not connect".into()),
        WebsocketEvent::Closed { url, code, reason, .. } if reason.is_empty() => (url, format!("closed with {code}")),
        WebsocketEvent::Closed { url, code, reason, .. } => {
            (url, format!("closed with {code} {}", quote(reason, MESSAGE_BYTES)))
        }
    };
    Some(format!("websocket {} {what}", short_url(origin, url)))
}

/// A page tells of a file that failed to load, and a proxy tells of its request, with the answer.
fn is_told_by_proxy(event: &Event, entries: &[Arc<Entry>]) -> bool {
    let Event::Console(error @ ConsoleEvent { method: Some(ConsoleMethod::Resource), .. }) = event else {
        return false;
    };
    let message = gist(error);
    entries.iter().any(|entry| {
        matches!(&entry.event, Event::Http(request) if entry.is_failure() && message.split(' ').any(|word| word == request.url))
    })
}
