//! Why a request failed with a network error: CORS, or a server that is down.

use std::collections::HashMap;

use tabwire_protocol::wire::events::HttpEvent;
use tabwire_proxy::cors::Verdict;
use tabwire_redact::text::{cut, one_line, quote};

#[derive(Default)]
pub struct NetworkCauses(pub HashMap<String, NetworkCause>);

/// Each address is an origin.
pub struct NetworkCause {
    pub server: String,
    pub page: String,
    /// Set when the page is on a proxy.
    pub dev_server: Option<String>,
    pub finding: Finding,
}

pub enum Finding {
    Checked {
        verdict: Verdict,
        is_certain: bool,
    },
    /// The same request would pass from the dev server's own origin.
    OnlyProxyRefused,
    /// All that a page can learn of a server that the hub may not ask.
    Reachable,
    NotReachable,
}

impl NetworkCauses {
    pub fn key(http: &HttpEvent) -> String {
        format!("{} {}", http.method, http.url)
    }

    pub fn of(&self, http: &HttpEvent) -> Option<&NetworkCause> {
        self.0.get(&Self::key(http)).filter(|_| http.status.is_none() && http.mocked.is_none())
    }
}

impl NetworkCause {
    /// Then the fault lies in the server's headers, and not in the line that made the request.
    pub fn is_cors(&self) -> bool {
        match &self.finding {
            Finding::Checked { verdict, .. } => verdict.is_refusal(),
            finding => matches!(finding, Finding::OnlyProxyRefused),
        }
    }

    pub fn line(&self, method: &str) -> Option<String> {
        let Self { server, page, dev_server, finding } = self;
        let dev = dev_server.as_deref().unwrap_or_default();
        let (text, may_be_proxy) = match finding {
            Finding::Checked { verdict, is_certain } => {
                (self.verdict(verdict, method)?, !is_certain && *verdict == Verdict::OriginRefused(None))
            }
            Finding::OnlyProxyRefused if server == dev => (
                format!(
                    "CORS: the URL names the dev server, but this tab is on Tabwire's proxy, {page}. Use a relative URL, or connect the app with an adapter"
                ),
                false,
            ),
            Finding::OnlyProxyRefused => (
                format!(
                    "CORS: {server} allows the dev server's origin {dev}, but this tab is on Tabwire's proxy, {page}. Allow that origin too, or connect the app with an adapter"
                ),
                false,
            ),
            Finding::Reachable => {
                (format!("{server} is up, so this is probably CORS: it must allow the origin {page}"), true)
            }
            Finding::NotReachable => (
                format!(
                    "{server} cannot be reached from the browser: it is down or blocked, or bars other origins altogether"
                ),
                false,
            ),
        };
        let hint = if may_be_proxy && dev_server.is_some() {
            format!(". That is Tabwire's proxy, so allowing {dev} is not enough")
        } else {
            String::new()
        };
        Some(one_line(&format!("{text}{hint}")).into())
    }

    fn verdict(&self, verdict: &Verdict, method: &str) -> Option<String> {
        let Self { server, page, .. } = self;
        Some(match verdict {
            Verdict::Unreachable(cause) => format!("{server} is down: {}", cut(cause, 120)),
            Verdict::NoAnswer => format!("{server} is up, but closes the connection without an answer"),
            Verdict::OriginRefused(None) => {
                format!("CORS: {server} is up, but sends no Access-Control-Allow-Origin for {page}")
            }
            Verdict::OriginRefused(Some(allowed)) => {
                format!("CORS: {server} allows the origin {}, not {page}", quote(allowed, 120))
            }
            Verdict::CredentialsRefused => {
                format!(
                    "CORS: {server} does not allow credentials, which need Access-Control-Allow-Credentials and an origin other than *"
                )
            }
            Verdict::PreflightFailed(status) => {
                format!("CORS: {server} answers the preflight (OPTIONS) with {}", status.as_u16())
            }
            Verdict::MethodRefused => format!("CORS: {server} does not allow the method {}", cut(method, 20)),
            Verdict::HeaderRefused(name) => format!("CORS: {server} does not allow the header {}", cut(name, 60)),
            Verdict::Allowed if server == page => return None,
            Verdict::Allowed => {
                let certificate =
                    if server.starts_with("https:") { ", or the browser does not trust its certificate" } else { "" };
                format!(
                    "{server} is up and allows this origin now. Its answer may have lacked the CORS header, as a 500 often does, or broken off{certificate}"
                )
            }
        })
    }
}
