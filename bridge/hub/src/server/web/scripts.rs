//! The page script and its lazily loaded modules, embedded when the hub is built.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use bytes::Bytes;
use hyper::{
    StatusCode,
    header::{self, HeaderValue},
};
use rust_embed::Embed;

use super::http::{Request, Response, header_text, plain, typed};

#[derive(Embed)]
#[folder = "$OUT_DIR/page"]
struct Scripts;

pub fn respond(path: &str, request: &Request) -> Response {
    embedded_file::<Scripts>(path, request)
        .unwrap_or_else(|| plain(StatusCode::NOT_FOUND, "This is Tabwire. Pages load /tabwire.js from here."))
}

/// A file of an embedded folder. Browsers revalidate it, so a new hub's version is used at once.
pub fn embedded_file<Folder: Embed>(path: &str, request: &Request) -> Option<Response> {
    let content_type = match path.rsplit_once('.')?.1 {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "html" => "text/html; charset=utf-8",
        _ => return None,
    };
    let file = Folder::get(path.strip_prefix('/')?)?;
    let tag = format!("\"{}\"", BASE64_URL_SAFE_NO_PAD.encode(file.metadata.sha256_hash()));
    let mut response = match file.data {
        _ if header_text(request, header::IF_NONE_MATCH) == tag => {
            typed(StatusCode::NOT_MODIFIED, content_type, Bytes::new())
        }
        Cow::Borrowed(bytes) => typed(StatusCode::OK, content_type, bytes.into()),
        Cow::Owned(bytes) => typed(StatusCode::OK, content_type, bytes.into()),
    };
    let headers = [(header::ETAG, tag.parse().ok()?), (header::CACHE_CONTROL, HeaderValue::from_static("no-cache"))];
    response.headers_mut().extend(headers);
    Some(response)
}
