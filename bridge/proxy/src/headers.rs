//! Reading HTTP headers.

use hyper::{
    HeaderMap,
    header::{
        AsHeaderName, CONNECTION, CONTENT_TYPE, HeaderName, HeaderValue, REFERER, TE, UPGRADE,
        UPGRADE_INSECURE_REQUESTS,
    },
};

pub const SEC_FETCH_DEST: HeaderName = HeaderName::from_static("sec-fetch-dest");

/// Servers do put UTF-8 in a `Location` or a file name.
pub fn text_of(value: &HeaderValue) -> Option<&str> {
    str::from_utf8(value.as_bytes()).ok()
}

pub fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    text_of(headers.get(name)?)
}

/// The items of a comma-separated header, in lower case.
pub fn list(headers: &HeaderMap, name: impl AsHeaderName) -> impl Iterator<Item = String> {
    let items = headers.get_all(name).into_iter().filter_map(text_of).flat_map(|v| v.split(','));
    items.map(|item| item.trim().to_ascii_lowercase()).filter(|item| !item.is_empty())
}

/// In lower case and without parameters; empty when there is none.
pub fn media_type(headers: &HeaderMap) -> String {
    text(headers, CONTENT_TYPE).and_then(|value| value.split(';').next()).unwrap_or("").trim().to_ascii_lowercase()
}

/// Whether the browser will show the answer as a page, rather than hand it to a script.
///
/// Only navigations carry `Upgrade-Insecure-Requests`, even through a service worker. `Sec-Fetch-Dest` is withheld
/// from insecure origins such as `http://app.test`, where a script's request is told by its `Referer`.
pub fn asks_for_document(request: &HeaderMap) -> bool {
    request.contains_key(UPGRADE_INSECURE_REQUESTS)
        || match text(request, SEC_FETCH_DEST) {
            Some(destination) => matches!(destination, "document" | "iframe" | "frame"),
            None => !request.contains_key(REFERER),
        }
}

/// Removes what concerns one connection only (RFC 9110, section 7.6.1).
pub fn remove_hop_by_hop(headers: &mut HeaderMap) {
    for name in list(headers, CONNECTION).collect::<Vec<_>>() {
        headers.remove(name);
    }
    for name in [CONNECTION, TE, UPGRADE, HeaderName::from_static("keep-alive")] {
        headers.remove(name);
    }
}
