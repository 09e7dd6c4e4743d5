//! The one body type of requests and responses.

use bytes::Bytes;
use http_body_util::{BodyExt, Full, combinators::UnsyncBoxBody};
use hyper::{
    Response, StatusCode,
    header::{CACHE_CONTROL, CONTENT_TYPE, HeaderValue, X_CONTENT_TYPE_OPTIONS},
};

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
pub type Body = UnsyncBoxBody<Bytes, BoxError>;

pub fn boxed(body: impl hyper::body::Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static) -> Body {
    body.map_err(Into::into).boxed_unsync()
}

pub fn whole(content: impl Into<Bytes>) -> Body {
    boxed(Full::new(content.into()))
}

/// An answer from the proxy itself.
pub fn own_response(status: StatusCode, media_type: &str, text: String) -> Response<Body> {
    let response = Response::builder().status(status).header(CONTENT_TYPE, format!("{media_type}; charset=utf-8"));
    let response = response.header(CACHE_CONTROL, "no-store");
    response
        .header(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"))
        .body(whole(text))
        .expect("its headers are valid")
}
