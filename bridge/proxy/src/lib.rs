//! A streaming reverse proxy that puts a script into each HTML document.

mod client;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, combinators::UnsyncBoxBody};

pub use self::client::{Client, ClientError};

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
pub type Body = UnsyncBoxBody<Bytes, BoxError>;

fn boxed(body: impl hyper::body::Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static) -> Body {
    body.map_err(Into::into).boxed_unsync()
}

fn whole(content: impl Into<Bytes>) -> Body {
    boxed(Full::new(content.into()))
}
