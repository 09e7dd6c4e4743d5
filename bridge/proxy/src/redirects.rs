//! Follows chains of redirects, to tell a loop before the browser gives up on it and shows a page with no script.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use hyper::{
    HeaderMap, Response,
    header::{LOCATION, UPGRADE_INSECURE_REQUESTS, USER_AGENT},
};
use parking_lot::Mutex;
use url::Url;

use crate::headers;

/// Browsers follow 20 redirects, and Safari 16.
const MAX_HOPS: usize = 16;
/// For a chain that passes through another origin, whose hops are not seen.
const MAX_VISITS: usize = 5;
/// A browser follows a redirect at once, but another origin takes its time to send it back.
const LONGEST_GAP: Duration = Duration::from_secs(2);
const MAX_CHAINS: usize = 32;

/// The chains whose next request has yet to come.
#[derive(Default)]
pub struct Redirects(Mutex<VecDeque<Waiting>>);

struct Waiting {
    chain: Chain,
    next: Url,
    since: Instant,
}

pub struct Chain {
    user_agent: String,
    pub is_navigation: bool,
    /// The last is being requested.
    urls: Vec<Url>,
    /// The other origin that it has been through.
    detour: Option<String>,
}

impl Redirects {
    /// The chain that a request continues or begins.
    pub fn chain_of(&self, url: &str, request: &HeaderMap) -> Option<Chain> {
        let url = Url::parse(url).ok()?;
        let user_agent = headers::text(request, USER_AGENT).unwrap_or_default();
        let is_navigation = request.contains_key(UPGRADE_INSECURE_REQUESTS);
        let is_continued = |Waiting { chain, next, .. }: &Waiting| {
            let comes_back = is_navigation && next.origin() != url.origin();
            chain.user_agent == user_agent && chain.is_navigation == is_navigation && (*next == url || comes_back)
        };
        let mut waiting = self.0.lock();
        waiting.retain(|it| it.since.elapsed() < LONGEST_GAP);
        let mut chain = match waiting.iter().position(is_continued) {
            Some(index) => waiting.remove(index)?.chain,
            None => Chain { user_agent: user_agent.into(), is_navigation, urls: Vec::new(), detour: None },
        };
        chain.urls.push(url);
        Some(chain)
    }

    /// Takes the answer to a chain's last request. Returns the loop, like `/a → /b → /a`, if it is one.
    pub fn answered<B>(&self, mut chain: Chain, response: &Response<B>) -> Option<String> {
        let location = headers::text(response.headers(), LOCATION).filter(|_| response.status().is_redirection())?;
        let last = chain.urls.last()?;
        let mut next = last.join(location).ok()?;
        next.set_fragment(None);
        if next.origin() != last.origin() {
            chain.detour = Some(next.origin().ascii_serialization());
        }
        if let Some(cycle) = chain.cycle() {
            return Some(cycle);
        }
        if chain.urls.len() <= MAX_HOPS {
            let mut waiting = self.0.lock();
            waiting.truncate(MAX_CHAINS - 1);
            waiting.push_front(Waiting { chain, next, since: Instant::now() });
        }
        None
    }
}

impl Chain {
    /// By paths, since a loop's query often grows or changes with each round.
    fn cycle(&self) -> Option<String> {
        let paths: Vec<&str> = self.urls.iter().map(Url::path).collect();
        let (last, earlier) = paths.split_last()?;
        let visits = paths.iter().filter(|path| *path == last).count();
        if paths.len() < MAX_HOPS && (self.detour.is_none() || visits < MAX_VISITS) {
            return None;
        }
        let start = earlier.iter().position(|path| path == last)?;
        let length = earlier.len() - earlier.iter().rposition(|path| path == last)?;
        // Told from where the browser entered it.
        let entry = paths.iter().position(|path| paths[start..start + length].contains(path))?;
        let cycle = paths[entry..=entry + length].join(" → ");
        Some(match &self.detour {
            Some(origin) => format!("{cycle}, by way of {origin}"),
            None => cycle,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Navigates from `/a` as `server` directs, and gives the loop with the number of requests that it took.
    fn navigate(server: impl Fn(&Url) -> Option<String>) -> Option<(String, usize)> {
        let redirects = Redirects::default();
        let request = HeaderMap::from_iter([(UPGRADE_INSECURE_REQUESTS, 1.into())]);
        let mut url = Url::parse("http://localhost:1/a").unwrap();
        for count in 1..=20 {
            let location = server(&url)?;
            if url.port() == Some(1) {
                let chain = redirects.chain_of(url.as_str(), &request).unwrap();
                let response = Response::builder().status(302).header(LOCATION, &location).body(()).unwrap();
                if let Some(cycle) = redirects.answered(chain, &response) {
                    return Some((cycle, count));
                }
            }
            url = url.join(&location).unwrap();
            url.set_fragment(None);
        }
        panic!("the browser gave up first");
    }

    #[test]
    fn a_loop_is_named_before_a_browser_gives_up() {
        let two_pages = navigate(|url| Some(if url.path() == "/a" { "/b#top" } else { "/a" }.into()));
        assert_eq!(two_pages, Some(("/a → /b → /a".into(), 16)));
        let growing = navigate(|url| Some(format!("/login?next={}", url.as_str().len())));
        assert_eq!(growing, Some(("/login → /login".into(), 16)));
        let sign_in = navigate(|url| {
            let next = match url.path() {
                "/a" => "http://localhost:2/sign-in",
                "/sign-in" => "http://localhost:1/callback",
                _ => "/a",
            };
            Some(next.into())
        });
        assert_eq!(sign_in, Some(("/a → /callback → /a, by way of http://localhost:2".into(), 13)));
    }

    #[test]
    fn a_long_chain_that_ends_is_no_loop() {
        let count = |url: &Url| url.query().map_or(0, |query| query.parse::<u8>().unwrap());
        assert_eq!(navigate(|url| (count(url) < 12).then(|| format!("/a?{}", count(url) + 1))), None);
    }
}
