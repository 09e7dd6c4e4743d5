//! Finds out why a browser refused a request, of which it tells a page only that it failed.
//!
//! It sends the preflight that a browser would, and at most a HEAD with no cookies: never a request that changes
//! anything. The rules are those of <https://fetch.spec.whatwg.org/#http-cors-protocol>.

use std::collections::BTreeMap;

use hyper::{HeaderMap, Method, Request, StatusCode, header::*};
use url::Url;

use crate::{Client, ClientError, body::whole, client::OWN_USER_AGENT, headers};

pub struct FailedRequest<'a> {
    pub method: &'a str,
    pub url: &'a Url,
    /// Those that the app set, in lower case.
    pub headers: &'a BTreeMap<String, String>,
    pub with_credentials: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// No connection could be made, with the cause.
    Unreachable(String),
    /// The server takes connections, and closed the probe's without an answer.
    NoAnswer,
    /// With the `Access-Control-Allow-Origin` that the server sent.
    OriginRefused(Option<String>),
    CredentialsRefused,
    PreflightFailed(StatusCode),
    MethodRefused,
    HeaderRefused(String),
    /// Whatever went wrong lay in the answer to the request itself.
    Allowed,
}

impl Verdict {
    /// Whether the server answered, in a way that makes a browser refuse the request.
    pub fn is_refusal(&self) -> bool {
        !matches!(self, Self::Unreachable(_) | Self::NoAnswer | Self::Allowed)
    }
}

impl FailedRequest<'_> {
    /// How the server answers this request when it comes from `origin`.
    pub async fn check(&self, client: &Client, origin: &str) -> Verdict {
        match self.probe(client, origin).await {
            Ok(verdict) => verdict,
            Err(ClientError::Unreachable(cause) | ClientError::Tls(cause)) => Verdict::Unreachable(cause),
            Err(_) => Verdict::NoAnswer,
        }
    }

    async fn probe(&self, client: &Client, origin: &str) -> Result<Verdict, ClientError> {
        let (status, answer) = self.send(client, Method::OPTIONS, origin).await?;
        if self.url.origin().ascii_serialization() == origin {
            return Ok(Verdict::Allowed);
        }
        let refusal = self.origin_refusal(&answer, origin);
        if self.needs_preflight() {
            let failed = (!status.is_success()).then_some(Verdict::PreflightFailed(status));
            return Ok(failed.or(refusal).unwrap_or_else(|| self.preflight_verdict(&answer)));
        }
        // A server that expects no preflight may have its header on the real answer only.
        if refusal == Some(Verdict::OriginRefused(None)) && matches!(self.method, "GET" | "HEAD") {
            let (_, answer) = self.send(client, Method::HEAD, origin).await?;
            return Ok(self.origin_refusal(&answer, origin).unwrap_or(Verdict::Allowed));
        }
        Ok(refusal.unwrap_or(Verdict::Allowed))
    }

    async fn send(
        &self,
        client: &Client,
        method: Method,
        origin: &str,
    ) -> Result<(StatusCode, HeaderMap), ClientError> {
        let mut request =
            Request::builder().uri(self.url.as_str()).header(USER_AGENT, OWN_USER_AGENT).header(ORIGIN, origin);
        if method == Method::OPTIONS {
            request = request.header(ACCESS_CONTROL_REQUEST_METHOD, self.method);
            let names = self.unlisted_headers();
            if !names.is_empty() {
                request = request.header(ACCESS_CONTROL_REQUEST_HEADERS, names.join(","));
            }
        }
        let request = request.method(method).body(whole("")).map_err(|error| ClientError::Broken(error.to_string()))?;
        let (head, _) = client.send(request).await?.into_parts();
        Ok((head.status, head.headers))
    }

    /// A plain POST has no preflight and cannot be repeated, so its own answer may have had a header that the probe's lacks.
    pub fn can_be_checked(&self) -> bool {
        self.method != "POST" || self.needs_preflight()
    }

    fn has_simple_method(&self) -> bool {
        matches!(self.method, "GET" | "HEAD" | "POST")
    }

    fn needs_preflight(&self) -> bool {
        !self.has_simple_method() || !self.unlisted_headers().is_empty()
    }

    /// Those that are not CORS-safelisted.
    fn unlisted_headers(&self) -> Vec<&str> {
        let is_safelisted = |name: &str, value: &str| match name {
            "content-type" => ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"]
                .iter()
                .any(|kind| value.to_ascii_lowercase().starts_with(kind)),
            _ => matches!(name, "accept" | "accept-language" | "content-language" | "range"),
        };
        self.headers.iter().filter(|(name, value)| !is_safelisted(name, value)).map(|(name, _)| name.as_str()).collect()
    }

    fn origin_refusal(&self, answer: &HeaderMap, origin: &str) -> Option<Verdict> {
        // A browser refuses a header that is sent twice.
        let values: Vec<_> = answer.get_all(ACCESS_CONTROL_ALLOW_ORIGIN).iter().filter_map(headers::text_of).collect();
        let allowed = values.join(", ");
        if allowed != origin && allowed != "*" {
            return Some(Verdict::OriginRefused((!values.is_empty()).then_some(allowed)));
        }
        let allows_credentials =
            allowed != "*" && headers::text(answer, ACCESS_CONTROL_ALLOW_CREDENTIALS) == Some("true");
        (self.with_credentials && !allows_credentials).then_some(Verdict::CredentialsRefused)
    }

    fn preflight_verdict(&self, answer: &HeaderMap) -> Verdict {
        let allows = |header: HeaderName, item: &str| {
            headers::list(answer, header)
                .any(|it| it.eq_ignore_ascii_case(item) || (it == "*" && !self.with_credentials))
        };
        if !self.has_simple_method() && !allows(ACCESS_CONTROL_ALLOW_METHODS, self.method) {
            return Verdict::MethodRefused;
        }
        let refused = self.unlisted_headers().into_iter().find(|name| !allows(ACCESS_CONTROL_ALLOW_HEADERS, name));
        refused.map_or(Verdict::Allowed, |name| Verdict::HeaderRefused(name.into()))
    }
}
