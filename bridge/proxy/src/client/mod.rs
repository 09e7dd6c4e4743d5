//! An HTTP(S) client that reaches dev servers as a browser would. It follows no redirects and sets no time limit.

mod dial;
mod trust;

use std::{
    error::Error as _,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    time::Duration,
};

use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::{Request, Response, body::Incoming, header::USER_AGENT};
use hyper_util::{
    client::legacy,
    rt::{TokioExecutor, TokioTimer},
};
use url::Url;

use self::{dial::Dialler, trust::Trust};
pub(crate) use self::{dial::addresses_of, trust::ciphers};
use crate::body::{Body, whole};

pub(crate) const LOOPBACKS: [IpAddr; 2] = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];

/// Marks Tabwire's own requests, which are not the app's traffic.
pub(crate) const OWN_USER_AGENT: &str = concat!("Tabwire/", env!("CARGO_PKG_VERSION"));

/// Shorter than any common server's keep-alive, so that no request meets a connection as it closes.
const IDLE_LIMIT: Duration = Duration::from_millis(1500);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("cannot connect: {0}")]
    Unreachable(String),
    #[error("TLS failed: {0}")]
    Tls(String),
    #[error("no whole answer: {0}")]
    Broken(String),
    #[error("the body is over {0} bytes")]
    TooLarge(usize),
}

/// Cheap to make and to clone; clones share their connections.
#[derive(Clone)]
pub struct Client(legacy::Client<Dialler, Body>);

impl Client {
    /// Verifies certificates against the system's roots, which are read at the first HTTPS request.
    pub fn new() -> Self {
        Self::trusting(Trust::SystemRoots)
    }

    pub fn accepting_any_certificate() -> Self {
        Self::trusting(Trust::Anyone)
    }

    fn trusting(trust: Trust) -> Self {
        let mut builder = legacy::Client::builder(TokioExecutor::new());
        builder.pool_timer(TokioTimer::new()).pool_idle_timeout(IDLE_LIMIT).http1_preserve_header_case(true);
        Self(builder.build(Dialler::new(trust)))
    }

    /// Fetches an uncompressed body of at most `limit` bytes, whatever its status.
    pub async fn get(&self, url: &Url, limit: usize) -> Result<Response<Bytes>, ClientError> {
        self.get_with(url, &[], limit).await
    }

    /// As [`Self::get`], with more headers.
    pub async fn get_with(
        &self,
        url: &Url,
        headers: &[(&str, &str)],
        limit: usize,
    ) -> Result<Response<Bytes>, ClientError> {
        let request = Request::get(url.as_str()).header(USER_AGENT, OWN_USER_AGENT);
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)).body(whole(""));
        let request = request.map_err(|error| ClientError::Unreachable(error.to_string()))?;
        let (head, body) = self.send(request).await?.into_parts();
        match Limited::new(body, limit).collect().await {
            Ok(body) => Ok(Response::from_parts(head, body.to_bytes())),
            Err(error) if error.is::<LengthLimitError>() => Err(ClientError::TooLarge(limit)),
            Err(error) => Err(ClientError::Broken(root_cause(&*error))),
        }
    }

    /// The request's URI must be absolute.
    pub async fn send(&self, request: Request<Body>) -> Result<Response<Incoming>, ClientError> {
        self.0.request(request).await.map_err(|error| {
            let cause = root_cause(&error);
            match error.source() {
                Some(source) if source.is::<dial::HandshakeFailed>() => ClientError::Tls(cause),
                _ if error.is_connect() => ClientError::Unreachable(cause),
                _ => ClientError::Broken(cause),
            }
        })
    }
}

impl Default for Client {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
