//! An entry as one short line, which starts with its type.

use serde_json::Value;
use tabwire_journal::{Entry, Kind, RING_SIZE};
use tabwire_protocol::wire::events::{ConsoleEvent, Event, HttpEvent, Level, is_failed_request};
use tabwire_redact::text::{cut, one_line, path_at, quote};

use super::{
    event_text::{self, name_of},
    requests,
};

const TEXT_BYTES: usize = 300;
const DETAIL_BYTES: usize = 160;

/// URLs at `origin` are shown as paths.
pub fn of(entry: &Entry, origin: &str) -> String {
    let kind = entry.ring().kind;
    let mut words = vec![name_of(kind)];
    match &entry.event {
        Event::Console(log) => console(log, &mut words),
        Event::Http(http) => request(http, origin, &mut words),
        Event::Navigation(navigation) => words.extend([name_of(navigation.how), address(&navigation.url, origin)]),
        _ => {}
    }
    if let Some(text) = event_text::text(&entry.event) {
        words.extend(
            event_text::level(&entry.event).filter(|level| matches!(level, Level::Warn | Level::Error)).map(name_of),
        );
        words.push(quote(&text, TEXT_BYTES));
        words.extend(
            event_text::data(&entry.event).filter(|_| kind == Kind::Custom).map(|data| json(&data, DETAIL_BYTES)),
        );
    }
    words.join(" ")
}

/// What `match` looks in: the line, and the whole of what it shortens.
pub fn searchable(entry: &Entry) -> String {
    let whole = match &entry.event {
        Event::Console(log) => printed(&log.args),
        Event::Http(http) => {
            let bodies = [&http.request_body, &http.response_body].map(|body| body.as_deref().unwrap_or_default());
            format!("{} {}", http.url, bodies.join(" "))
        }
        Event::Navigation(navigation) => navigation.url.clone(),
        _ => event_text::text(&entry.event).unwrap_or_default(),
    };
    format!("{} {whole}", of(entry, ""))
}

fn console(log: &ConsoleEvent, words: &mut Vec<String>) {
    words.extend((!matches!(log.level, Level::Log | Level::Error)).then(|| name_of(log.level)));
    words.extend(log.method.map(name_of));
    let mut room = TEXT_BYTES;
    for arg in &log.args {
        if room == 0 {
            return words.push("…".into());
        }
        let shown = json(arg, room.max(20));
        room = room.saturating_sub(shown.len() + 1);
        words.push(shown);
    }
}

/// Like `POST /api/orders`.
pub fn target(http: &HttpEvent, origin: &str) -> String {
    format!("{} {}", word(&http.method), address(&http.url, origin))
}

fn address(url: &str, origin: &str) -> String {
    word(path_at(url, origin).unwrap_or(url))
}

fn request(http: &HttpEvent, origin: &str, words: &mut Vec<String>) {
    words.push(target(http, origin));
    words.extend(http.final_url.as_ref().map(|url| format!("→ {}", address(url, origin))));
    words.extend(http.status.map(|status| status.to_string()));
    words.extend(http.error.as_deref().map(|error| quote(error, DETAIL_BYTES)));
    words.extend(requests::rpc_errors(&http.rpc_errors));
    match http.duration {
        Some(duration) => words.push(format!("{duration:.0}ms")),
        None if http.error.is_none() => words.push("pending".into()),
        None => {}
    }
    words.extend(http.mocked.map(|_| "mocked".into()));
    if is_failed_request(http.status, None) && http.rpc_errors.is_empty() {
        words.extend(requests::response_body(http, DETAIL_BYTES).map(|body| format!("got {body}")));
    }
}

/// Text that should be one word, such as a URL, needs quotes only if it is not.
fn word(text: &str) -> String {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        cut(text, DETAIL_BYTES).into()
    } else {
        quote(text, DETAIL_BYTES)
    }
}

fn json(value: &Value, max: usize) -> String {
    value.as_str().map_or_else(|| one_line(&cut(&value.to_string(), max)).into(), |text| quote(text, max))
}

/// Logged values as a console shows them: strings bare, the rest as JSON.
pub fn printed(args: &[Value]) -> String {
    let parts: Vec<_> = args.iter().map(|arg| arg.as_str().map_or_else(|| arg.to_string(), str::to_owned)).collect();
    parts.join(" ")
}

pub fn dropped_notice(count: u64, unit: &str) -> Option<String> {
    (count > 0).then(|| {
        format!(
            "{count} older {unit} were dropped: the journal keeps at most {RING_SIZE} of a kind, and failures apart."
        )
    })
}
