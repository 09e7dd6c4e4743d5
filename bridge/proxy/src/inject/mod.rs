//! Turns an HTML response into the same document with the script first in its head.

mod policy;
mod splice;

use std::io;

use futures_util::{StreamExt, TryStreamExt, stream};
use http_body_util::{BodyExt, StreamBody};
use hyper::{
    HeaderMap, Response,
    body::{Body as _, Frame},
    header::*,
};
use tokio_util::io::{ReaderStream, StreamReader};

use self::splice::Splicer;
use crate::{Body, RESERVED_PATH, Target, boxed, compression, headers};

pub fn script_tag(nonce: Option<&str>) -> String {
    let nonce = nonce.map(|nonce| format!(r#" nonce="{nonce}""#)).unwrap_or_default();
    format!(r#"<script src="{RESERVED_PATH}/tabwire.js"{nonce}></script>"#)
}

/// A 304 would revive whatever the browser has cached, which may be a copy without the script.
pub fn ask_for_plain_document(request: &mut HeaderMap) {
    request.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
    request.remove(IF_NONE_MATCH);
    request.remove(IF_MODIFIED_SINCE);
}

/// Whether it is whole HTML that a browser would show.
pub fn is_html(response: &Response<Body>) -> bool {
    let (status, headers) = (response.status().as_u16(), response.headers());
    let is_download = headers::list(headers, CONTENT_DISPOSITION).any(|value| value.starts_with("attachment"));
    let is_redirect = response.status().is_redirection() && headers.contains_key(LOCATION);
    headers::media_type(headers) == "text/html" && !matches!(status, 204..=206 | 304) && !is_download && !is_redirect
}

/// One URL now has two bodies, with the script and without, and a cache must not hand out the wrong one.
pub fn vary_by_destination(response: &mut HeaderMap) {
    response.append(VARY, HeaderValue::from_static("Sec-Fetch-Dest, Upgrade-Insecure-Requests"));
}

pub fn into_document(response: Response<Body>, own_origin: &str, target: &Target) -> Response<Body> {
    let Some(codings) = compression::codings(response.headers()) else { return response };
    let (mut head, mut body) = response.into_parts();
    let tag = script_tag(policy::admit_script(&mut head.headers, own_origin, target.authority()).as_deref());
    let splicer = Splicer::new(tag, headers::text(&head.headers, CONTENT_TYPE).unwrap_or_default());
    for outdated in [CONTENT_LENGTH, CONTENT_ENCODING, ETAG, ACCEPT_RANGES, HeaderName::from_static("content-digest")] {
        head.headers.remove(outdated);
    }
    if !codings.is_empty() && !body.is_end_stream() {
        let compressed = StreamReader::new(body.into_data_stream().map_err(io::Error::other));
        let plain = ReaderStream::new(compression::decode(Box::pin(compressed), &codings));
        body = boxed(StreamBody::new(plain.map_ok(Frame::data)));
    }
    Response::from_parts(head, spliced(body, splicer))
}

fn spliced(body: Body, mut splicer: Splicer) -> Body {
    let chunks_then_end = body.into_data_stream().map_ok(Some).chain(stream::iter([Ok(None)]));
    let chunks = chunks_then_end.map_ok(move |chunk| match chunk {
        Some(chunk) => splicer.push(chunk),
        None => splicer.finish(),
    });
    boxed(StreamBody::new(chunks.map_ok(Frame::data)))
}
