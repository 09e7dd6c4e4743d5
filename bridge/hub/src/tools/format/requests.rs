//! A request's line in a report, and its bodies.

use std::sync::LazyLock;

use dom_query::Document;
use regex::Regex;
use serde_json::Value;
use tabwire_protocol::wire::events::{ABORTED, HttpEvent, RpcError};
use tabwire_redact::text::{cut, one_line, quote};

use super::report::short_url;

const BODY_BYTES: usize = 240;
const MESSAGE_BYTES: usize = 160;
const MAX_RPC_ERRORS: usize = 3;
const MAX_COOKIES: usize = 3;

/// Headers of one name are joined by commas, and a date has a comma too.
static NEXT_COOKIE: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?:^|, )([^ ;,=]+)=").expect("valid"));

/// Like `POST /orders → /v2/orders 500`.
pub fn line(origin: &str, request: &HttpEvent) -> String {
    let mut words = vec![cut(&request.method, 20).into_owned(), short_url(origin, &request.url)];
    words.extend(request.final_url.as_ref().map(|url| format!("→ {}", short_url(origin, url))));
    words.extend(request.status.map(|status| status.to_string()));
    match request.error.as_deref() {
        Some(ABORTED) => words.push(ABORTED.into()),
        Some(error) => words.push(format!("failed: {}", quote(error, MESSAGE_BYTES))),
        None if request.asks_for_query.is_some() => words.push("(persisted query unknown; asks for its text)".into()),
        // A beacon's, where the browser keeps it from the page.
        None if request.status.is_none() => words.push("(status unknown)".into()),
        None => words.extend(rpc_errors(&request.rpc_errors).map(|errors| format!("failed: {errors}"))),
    }
    words.extend(request.response_headers.get("set-cookie").and_then(|header| cookies(header)));
    words.join(" ")
}

/// Like `PlaceOrder "Out of stock"`.
pub fn rpc_errors(errors: &[RpcError]) -> Option<String> {
    let mut shown = Vec::new();
    for RpcError { operation, message } in errors.iter().take(MAX_RPC_ERRORS) {
        let operation = operation.as_ref().map(|name| format!("{} ", one_line(name))).unwrap_or_default();
        shown.push(format!("{operation}{}", quote(message, MESSAGE_BYTES)));
    }
    let rest = if errors.len() > MAX_RPC_ERRORS { " and more" } else { "" };
    (!shown.is_empty()).then(|| format!("{}{rest}", shown.join(", ")))
}

/// Their names and attributes.
fn cookies(header: &str) -> Option<String> {
    let starts: Vec<_> = NEXT_COOKIE.captures_iter(header).filter_map(|found| found.get(1)).collect();
    let mut shown = Vec::new();
    for (index, name) in starts.iter().enumerate().take(MAX_COOKIES) {
        let end = starts.get(index + 1).map_or(header.len(), |next| next.start() - ", ".len());
        let attributes =
            header[name.end()..end].split_once(';').map(|(_, rest)| format!(" ({})", cut(rest.trim(), 120)));
        shown.push(format!("{}{}", cut(name.as_str(), 60), attributes.unwrap_or_default()));
    }
    let noun = if starts.len() == 1 { "cookie" } else { "cookies" };
    let rest = if starts.len() > MAX_COOKIES { " and more" } else { "" };
    (!shown.is_empty()).then(|| format!("sets {noun} {}{rest}", one_line(&shown.join(", "))))
}

/// What a failed request sent and got.
pub fn body_lines(request: &HttpEvent) -> Vec<String> {
    let mut lines = Vec::new();
    let is_rpc = !request.rpc_errors.is_empty();
    if let Some(body) = request.request_body.as_deref().filter(|body| !body.is_empty()) {
        let shown = if is_rpc { plain(&without_query(body), BODY_BYTES) } else { plain(body, BODY_BYTES) };
        lines.push(format!("  sent {shown}"));
    }
    // The errors of a remote call are in its line.
    if !is_rpc {
        lines.extend(response_body(request, BODY_BYTES).map(|body| format!("  got  {body}")));
    }
    lines
}

pub fn response_body(request: &HttpEvent, max: usize) -> Option<String> {
    let body = request.response_body.as_deref().filter(|body| !body.is_empty())?;
    let is_html = request.response_headers.get("content-type").is_none_or(|kind| kind.contains("html"));
    let page = if is_html && body.trim_start().starts_with('<') { error_page(body, max) } else { None };
    Some(page.unwrap_or_else(|| plain(body, max)))
}

/// JSON is shown compact and bare, since it quotes its own text.
fn plain(body: &str, max: usize) -> String {
    match serde_json::from_str::<Value>(body) {
        Ok(json) => one_line(&cut(&json.to_string(), max)).into_owned(),
        Err(_) => quote(body, max),
    }
}

/// A GraphQL document would crowd out the variables, which say more.
fn without_query(body: &str) -> String {
    let Ok(mut calls) = serde_json::from_str::<Value>(body) else { return body.into() };
    let batch = match &mut calls {
        Value::Array(batch) => batch.as_mut_slice(),
        call => std::slice::from_mut(call),
    };
    for call in batch.iter_mut().filter_map(Value::as_object_mut).filter(|call| call.contains_key("variables")) {
        call.shift_remove("query");
        call.shift_remove("extensions");
    }
    calls.to_string()
}

/// Its title and main text.
fn error_page(html: &str, max: usize) -> Option<String> {
    let document = Document::from(html);
    document.select("script, style, svg, nav, noscript, template, [hidden]").remove();
    let title = text_of(&document, "title");
    let main = text_of(&document, "main");
    let text = if main.is_empty() { text_of(&document, "body") } else { main };
    let text = text.strip_prefix(&title).unwrap_or(&text).trim_start();
    let parts: Vec<_> = [(title.as_str(), MESSAGE_BYTES), (text, max)]
        .into_iter()
        .filter(|(part, _)| !part.is_empty())
        .map(|(part, max)| quote(part, max))
        .collect();
    (!parts.is_empty()).then(|| format!("page {}", parts.join(": ")))
}

fn text_of(document: &Document, selector: &str) -> String {
    let selection = document.select_single(selector);
    let nodes = selection.nodes().iter().flat_map(|root| root.descendants_it());
    let texts: Vec<_> = nodes.filter(|node| node.is_text()).map(|node| node.text()).collect();
    texts.iter().flat_map(|text| text.split_whitespace()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(body: &str) -> String {
        response_body(&HttpEvent { response_body: Some(body.into()), ..HttpEvent::default() }, 60).unwrap()
    }

    #[test]
    fn an_error_page_is_its_title_and_its_text() {
        assert_eq!(
            shown("<title>500 Oops</title><h1>500 Oops</h1><p>Try\n again</p>"),
            r#"page "500 Oops": "Try again""#
        );
        assert_eq!(shown("<pre>TypeError: x<br>&nbsp;at save</pre>"), r#"page "TypeError: x at save""#);
        assert_eq!(shown("<title>Crash</title><style>p {…[truncated from 90000]"), r#"page "Crash""#);
        assert_eq!(shown("<div id=root></div>"), r#""<div id=root></div>""#);
    }

    #[test]
    fn cookies_are_told_apart_from_the_commas_in_their_dates() {
        let header = "a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT, b=, c=x=y; Secure, d=4";
        assert_eq!(
            cookies(header).unwrap(),
            "sets cookies a (Expires=Fri, 01 Jan 2100 00:00:00 GMT), b, c (Secure) and more"
        );
    }
}
