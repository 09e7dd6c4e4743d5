//! The report's lines on what the journal gained: errors, failed requests, and requests that went well.

use std::sync::Arc;

use serde_json::Value;
use tabwire_journal::Entry;
use tabwire_protocol::wire::events::{ConsoleEvent, ConsoleMethod, Event, HttpEvent};
use tabwire_redact::text::{cut, quote};
use tabwire_sources::Lookup;

use super::{place, report::short_url};

const MAX_FAILURES: usize = 4;
const MAX_SUCCESSES: usize = 3;
const MESSAGE_BYTES: usize = 240;
const BODY_BYTES: usize = 240;
const COMPONENT_BYTES: usize = 300;

pub fn negative(entries: &[Arc<Entry>]) -> Option<String> {
    let is_error = |entry: &Arc<Entry>| entry.is_failure() && matches!(entry.event, Event::Console(_));
    (!entries.iter().any(is_error)).then(|| "no errors logged".into())
}

/// The first few failures, each once.
pub async fn lines(lookup: &mut Lookup, origin: &str, entries: &[Arc<Entry>]) -> Vec<String> {
    let mut distinct: Vec<(String, &Entry, usize)> = Vec::new();
    let mut left_out = 0;
    for entry in entries.iter().filter(|entry| entry.is_failure()) {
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
        let from = lookup.blame(entry).await.map(|place| format!("  from {}", place::with_text(&place)));
        lines.push(format!("{headline}{times}{}", from.unwrap_or_default()));
        if let Event::Console(ConsoleEvent { component: Some(component), .. }) = &entry.event {
            lines.push(format!("  in {}", cut(component, COMPONENT_BYTES)));
        }
        if let Event::Http(request) = &entry.event {
            lines.extend(body_line("sent", &request.request_body));
            lines.extend(body_line("got ", &request.response_body));
        }
    }
    if left_out > 0 {
        lines.push(format!("{left_out} more errors and failed requests; get_timeline has them"));
    }
    lines
}

/// The requests that changed something on a server. When the page shows nothing for them, also those that only read.
pub fn successes(origin: &str, entries: &[Arc<Entry>], with_reads: bool) -> Option<String> {
    let requests = entries.iter().filter(|entry| !entry.is_failure()).filter_map(|entry| match &entry.event {
        Event::Http(request) if request.status.is_some() && (with_reads || request.method != "GET") => Some(request),
        _ => None,
    });
    let requests: Vec<_> = requests.collect();
    let mut shown: Vec<_> = requests.iter().take(MAX_SUCCESSES).map(|request| request_line(origin, request)).collect();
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
        Event::Http(request) => Some(request_line(origin, request)),
        _ => None,
    }
}

fn error_line(error: &ConsoleEvent) -> String {
    let kind = match error.method {
        Some(ConsoleMethod::Uncaught) => "uncaught",
        Some(ConsoleMethod::UnhandledRejection) => "unhandled rejection",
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

fn request_line(origin: &str, request: &HttpEvent) -> String {
    let status = request.status.map(|status| format!(" {status}")).unwrap_or_default();
    let error = request.error.as_ref().map(|error| format!(" failed: {}", quote(error, 120))).unwrap_or_default();
    format!("{} {}{status}{error}", cut(&request.method, 20), short_url(origin, &request.url))
}

/// JSON is shown compact and bare, since it quotes its own text.
fn body_line(label: &str, body: &Option<String>) -> Option<String> {
    let body = body.as_deref().filter(|body| !body.is_empty())?;
    let shown = match serde_json::from_str::<Value>(body) {
        Ok(json) => cut(&json.to_string(), BODY_BYTES).into_owned(),
        Err(_) => quote(body, BODY_BYTES),
    };
    Some(format!("  {label} {shown}"))
}
