//! Fetches the scripts, maps and style sheets that a page names.

use std::time::Duration;

use hyper::{StatusCode, header::CONTENT_TYPE};
use tabwire_protocol::host;
use tabwire_proxy::Client;
use tokio::{sync::Semaphore, time::timeout};
use url::Url;

const MAX_BYTES: usize = 32 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(10);
const AT_ONCE: usize = 4;

pub(crate) struct Fetcher {
    verifying: Client,
    /// Dev servers on this machine sign their own certificates.
    local: Client,
    turns: Semaphore,
}

/// Dev servers answer one URL in several ways, by what the browser says that it is for.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    Any,
    Stylesheet,
    Document,
}

impl Wanted {
    fn headers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Any => &[("accept", "*/*")],
            Self::Stylesheet => &[("accept", "text/css,*/*"), ("sec-fetch-dest", "style")],
            Self::Document => &[("accept", "text/html,*/*"), ("sec-fetch-dest", "document")],
        }
    }
}

pub(crate) struct Fetched {
    pub text: String,
    pub bytes: usize,
    pub is_html: bool,
    /// From the `SourceMap` header.
    pub map_url: Option<String>,
}

impl Default for Fetcher {
    fn default() -> Self {
        Self { verifying: Client::new(), local: Client::accepting_any_certificate(), turns: Semaphore::new(AT_ONCE) }
    }
}

impl Fetcher {
    /// Nothing unless the page may name `url`, and it answers 200 within the limits. A redirect is no answer.
    pub async fn get(&self, page: &Url, url: &Url, wanted: Wanted) -> Option<Fetched> {
        if !may_fetch(page, url) {
            return None;
        }
        let client = if host::is_development(url) { &self.local } else { &self.verifying };
        let request = async {
            let _turn = self.turns.acquire().await;
            client.get_with(url, wanted.headers(), MAX_BYTES).await
        };
        let response = timeout(TIME_LIMIT, request).await.ok()?.ok().filter(|it| it.status() == StatusCode::OK)?;
        let header = |name: &str| response.headers().get(name).and_then(|value| value.to_str().ok());
        Some(Fetched {
            text: decode(response.body()),
            bytes: response.body().len(),
            is_html: header(CONTENT_TYPE.as_str()).is_some_and(|kind| kind.starts_with("text/html")),
            map_url: header("sourcemap").map(str::to_owned),
        })
    }
}

pub(crate) fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}

/// Whether a page's words may make the hub send a request to `url`.
pub fn may_fetch(page: &Url, url: &Url) -> bool {
    let is_plain = matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none();
    is_plain && (url.origin() == page.origin() || (host::is_development(page) && host::is_this_machine(url)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_may_name_its_own_origin_and_a_local_one_loopback() {
        for (page, url, allowed) in [
            ("http://localhost:3000/", "http://[::1]:5173/a.js", true),
            ("https://shop.test/", "http://127.0.0.1:5173/a.js", true),
            ("https://staging.example/", "https://staging.example/a.js", true),
            ("https://staging.example/", "http://staging.example/a.js", false),
            ("https://staging.example/", "https://staging.example:8443/a.js", false),
            ("https://staging.example/", "http://localhost:5173/a.js", false),
            ("http://localhost:3000/", "http://localhost.evil.example/a.js", false),
            ("http://localhost:3000/", "http://localhost:3000@evil.example/a.js", false),
            ("http://localhost:3000/", "http://admin:pw@localhost:3000/a.js", false),
            ("http://localhost:3000/", "http://other.test/a.js", false),
            ("http://localhost:3000/", "http://192.0.2.1/a.js", false),
            ("http://localhost:3000/", "file:///app/a.js", false),
        ] {
            assert_eq!(may_fetch(&page.parse().unwrap(), &url.parse().unwrap()), allowed, "{url} from {page}");
        }
    }
}
