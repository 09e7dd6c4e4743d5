//! What a proxy sees of a request and a page cannot.

use tabwire_protocol::wire::events::{HttpEvent, is_failed_request};
use tabwire_redact::Redactor;

const FIELD_BYTES: usize = 1024;
const COOKIE: &str = "cookie";
const SET_COOKIE: &str = "set-cookie";

/// Redacted and short, since a thousand are kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HiddenDetails {
    set_cookie: Option<String>,
    /// These three only for a request that failed. An EventSource tells its page neither status nor body.
    cookie: Option<String>,
    status: Option<u16>,
    body: Option<String>,
}

impl HiddenDetails {
    pub fn of(http: &HttpEvent, redactor: &Redactor) -> Self {
        let kept =
            |name, value: Option<&String>| value.map(|value| redactor.field(name, value, FIELD_BYTES).into_owned());
        let set_cookie = kept(SET_COOKIE, http.response_headers.get(SET_COOKIE));
        if !is_failed_request(http.status, None) {
            return Self { set_cookie, ..Self::default() };
        }
        let cookie = kept(COOKIE, http.request_headers.get(COOKIE));
        Self { set_cookie, cookie, status: http.status, body: kept("", http.response_body.as_ref()) }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn add_to(&self, http: &mut HttpEvent) {
        if let Some(cookies) = &self.set_cookie {
            // Both ends of a redirect may set some.
            let all = http.response_headers.entry(SET_COOKIE.into()).or_insert_with(|| cookies.clone());
            if !all.contains(cookies) {
                *all = format!("{all}, {cookies}");
            }
        }
        http.request_headers.extend(self.cookie.clone().map(|cookie| (COOKIE.into(), cookie)));
        if http.status.is_none() && self.status.is_some() {
            (http.status, http.response_body) = (self.status, self.body.clone());
        }
    }
}
