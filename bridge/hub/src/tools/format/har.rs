//! Requests as an HTTP Archive, version 1.2. What a page cannot know, such as sizes on the wire, is -1 or empty.

use std::collections::BTreeMap;

use anyhow::Result;
use hyper::StatusCode;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use tabwire_protocol::{VERSION, wire::events::HttpEvent};
use time::{OffsetDateTime, format_description::well_known::Rfc3339};
use url::{Position, Url};

/// What browsers leave in a URL and RFC 3986 does not allow.
const NOT_IN_URIS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// `records` are `http` entries as JSON Lines has them.
pub fn log(records: impl Iterator<Item = Value>) -> Result<Value> {
    let entries =
        records.map(|record| Ok(entry(record["ts"].as_i64().unwrap_or_default(), serde_json::from_value(record)?)));
    let entries: Vec<Value> = entries.collect::<Result<_>>()?;
    Ok(json!({ "log": { "version": "1.2", "creator": { "name": "Tabwire", "version": VERSION }, "entries": entries } }))
}

fn entry(ts: i64, http: HttpEvent) -> Value {
    let started = OffsetDateTime::from_unix_timestamp_nanos(i128::from(ts) * 1_000_000).ok();
    let url = Url::parse(&http.url).ok();
    let time = http.duration.unwrap_or_default().max(0.0);
    let header = |headers: &BTreeMap<String, String>, name| headers.get(name).cloned().unwrap_or_default();
    let status = http.status.unwrap_or_default();
    let request_size = size(http.request_size, &http.request_body);
    let response_size = size(http.response_size, &http.response_body);
    let body = http.response_body.unwrap_or_default();

    let mut request = json!({
        "method": http.method,
        "url": url.as_ref().map_or("about:invalid".into(), uri),
        "httpVersion": "",
        "cookies": [],
        "headers": pairs(&http.request_headers),
        "queryString": pairs(url.iter().flat_map(Url::query_pairs)),
        "headersSize": -1,
        "bodySize": request_size,
    });
    if let Some(text) = http.request_body {
        request["postData"] = json!({ "mimeType": header(&http.request_headers, "content-type"), "text": text });
    }
    let mut entry = json!({
        "startedDateTime": started.unwrap_or(OffsetDateTime::UNIX_EPOCH).format(&Rfc3339).ok(),
        "time": time,
        "request": request,
        "response": {
            "status": status,
            "statusText": StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason()).unwrap_or_default(),
            "httpVersion": "",
            "cookies": [],
            "headers": pairs(&http.response_headers),
            "content": { "size": response_size, "mimeType": header(&http.response_headers, "content-type"), "text": body },
            "redirectURL": header(&http.response_headers, "location"),
            "headersSize": -1,
            "bodySize": -1,
        },
        "cache": {},
        "timings": { "send": 0, "wait": time, "receive": 0 },
    });
    let comment =
        http.error.or(http.duration.is_none().then(|| "pending".into())).or(http.mocked.map(|_| "mocked".into()));
    if let Some(comment) = comment {
        entry["comment"] = comment.into();
    }
    entry
}

/// The text that was kept may be a placeholder, cut or redacted, so its own length says nothing.
fn size(known: Option<u64>, body: &Option<String>) -> Value {
    match known {
        Some(size) => size.into(),
        None if body.as_deref().unwrap_or_default().is_empty() => 0.into(),
        None => (-1).into(),
    }
}

/// With no fragment, as HAR asks.
fn uri(url: &Url) -> String {
    let rest = &url[Position::BeforePath..Position::AfterQuery];
    format!("{}{}", &url[..Position::BeforePath], utf8_percent_encode(rest, NOT_IN_URIS))
}

fn pairs<T: AsRef<str>>(pairs: impl IntoIterator<Item = (T, T)>) -> Value {
    pairs.into_iter().map(|(name, value)| json!({ "name": name.as_ref(), "value": value.as_ref() })).collect()
}
