//! The addresses on each side of a proxy, and the headers that name them.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use hyper::{
    HeaderMap, Uri,
    header::{HOST, HeaderName, HeaderValue, ORIGIN, REFERER, SET_COOKIE, STRICT_TRANSPORT_SECURITY},
    http::uri::{Authority, PathAndQuery, Scheme},
};
use tabwire_protocol::host;
use url::{Position, Url};

use crate::{Error, client::addresses_of, headers, url_headers};

const DEFAULT_PORTS: RangeInclusive<u16> = 10_000..=60_000;
const LONGEST_TARGET: usize = 2048;

/// A dev server's URL. The proxy stands before its whole origin; the path is only the page to open first.
#[derive(Clone, Debug)]
pub struct Target {
    url: Url,
    authority: Authority,
}

impl FromStr for Target {
    type Err = Error;

    /// Also takes what people type: `3000`, `:3000`, `localhost:3000` and `http://0.0.0.0:3000`.
    fn from_str(typed: &str) -> Result<Self, Error> {
        let typed = typed.trim();
        if typed.len() > LONGEST_TARGET {
            return Err(Error::Target("is over 2,048 characters long"));
        }
        let text = match typed.trim_start_matches(':') {
            "" => return Err(Error::Target("is empty")),
            port if port.bytes().all(|byte| byte.is_ascii_digit()) => format!("http://localhost:{port}"),
            _ if typed.contains("://") => typed.to_owned(),
            _ => format!("http://{typed}"),
        };
        let url = Url::parse(&text).map_err(|_| Error::Target("is not a URL"))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Error::Target("must be http or https"));
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(Error::Target("must hold no user name or password, which the browser will ask for"));
        }
        if url.port() == Some(0) {
            return Err(Error::Target("has port 0"));
        }
        let url = host::with_reachable_host(url);
        let authority = url.authority().parse().map_err(|_| Error::Target("has no valid host"))?;
        Ok(Self { url, authority })
    }
}

/// Its origin.
impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.url[..Position::BeforePath])
    }
}

impl Target {
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The path and what follows it; empty for the root.
    pub fn page(&self) -> &str {
        Some(&self.url[Position::BeforePath..]).filter(|page| *page != "/").unwrap_or("")
    }

    pub(crate) fn authority(&self) -> &str {
        self.authority.as_str()
    }

    pub(crate) fn port(&self) -> u16 {
        self.url.port_or_known_default().expect("http and https have default ports")
    }

    /// FNV-1a, which unlike the standard hasher is the same in every build.
    pub(crate) fn default_proxy_port(&self) -> u16 {
        let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let hash = self.to_string().bytes().fold(0x811c_9dc5, mix);
        DEFAULT_PORTS.start() + (hash % DEFAULT_PORTS.len() as u32) as u16
    }

    /// Whether its host name leads to the proxy's listeners too.
    pub(crate) async fn is_on_this_machine(&self) -> bool {
        let addresses = addresses_of(self.authority.host()).await.unwrap_or_default();
        !addresses.is_empty() && addresses.iter().all(|address| crate::client::LOOPBACKS.contains(&address.ip()))
    }
}

pub struct Route {
    pub target: Target,
    pub is_local: bool,
    pub scheme: Scheme,
    pub host: String,
    target_scheme: Scheme,
    port: u16,
}

impl Route {
    /// Cookies go by host name. So a local target keeps its name, and with it the user's logins, while a remote one gets
    /// a name of its own and never sees the cookies of `localhost`.
    pub fn new(target: Target, is_local: bool, serves_https: bool, port: u16) -> Self {
        let scheme_for = |https| if https { Scheme::HTTPS } else { Scheme::HTTP };
        let name = target.authority.host();
        let host = match is_local {
            true => name.to_owned(),
            false => format!("{}.localhost", name.trim_matches(['[', ']', '.']).replace(['.', ':'], "-")),
        };
        let target_scheme = scheme_for(target.url.scheme() == "https");
        Self { target, is_local, scheme: scheme_for(serves_https), host, target_scheme, port }
    }

    pub fn origin(&self) -> String {
        format!("{}://{}:{}", self.scheme, self.host, self.port)
    }

    pub fn upstream(&self, path: PathAndQuery) -> Uri {
        let uri = Uri::builder().scheme(self.target_scheme.clone()).authority(self.target.authority.clone());
        uri.path_and_query(path).build().expect("every part is valid")
    }

    /// `Host` and `Origin` pass unchanged where they can, so that the app links to the proxy. Across schemes or machines
    /// they could never agree, and both then name the target. A foreign `Origin` stays foreign either way.
    pub fn address_to_target(&self, headers: &mut HeaderMap, own_origin: &str) {
        if self.is_local && self.scheme == self.target_scheme {
            return;
        }
        headers.insert(HOST, HeaderValue::from_str(self.target.authority()).expect("an authority is ASCII"));
        for name in [ORIGIN, REFERER] {
            replace_origin(headers, name, own_origin, &self.target.to_string());
        }
    }

    /// Keeps the browser on the proxy.
    pub fn address_to_browser(&self, headers: &mut HeaderMap, own_origin: &str) {
        for (name, value) in headers.iter_mut() {
            url_headers::rewrite(name, value, |url| {
                let origin = origin_part(url);
                if self.names_target(origin) { format!("{own_origin}{}", &url[origin.len()..]) } else { url.into() }
            });
        }
        if !self.is_local {
            headers.remove(STRICT_TRANSPORT_SECURITY);
            for (_, cookie) in headers.iter_mut().filter(|(name, _)| **name == SET_COOKIE) {
                *cookie = without_domain(cookie);
            }
        }
    }

    fn names_target(&self, origin: &str) -> bool {
        let is_loopback = |url: &Url| host::is_loopback(&host::with_reachable_host(url.clone()));
        let target = &self.target.url;
        let absolute = origin.contains("//").then(|| target.join(origin).ok()).flatten();
        absolute.is_some_and(|url| {
            let same_host = url.host() == target.host() || (is_loopback(&url) && is_loopback(target));
            same_host && url.scheme() == target.scheme() && url.port() == target.port()
        })
    }
}

/// A URL up to its path, as it was written.
fn origin_part(url: &str) -> &str {
    let is_scheme = |start: &str| ["", "http:", "https:"].iter().any(|scheme| scheme.eq_ignore_ascii_case(start));
    let host_start = url.find("//").filter(|&at| is_scheme(&url[..at])).map_or(0, |at| at + 2);
    url[host_start..].find(['/', '\\', '?', '#']).map_or(url, |length| &url[..host_start + length])
}

fn replace_origin(headers: &mut HeaderMap, name: HeaderName, from: &str, to: &str) {
    let Some(url) = headers::text(headers, &name).filter(|url| origin_part(url) == from) else { return };
    if let Ok(replaced) = HeaderValue::try_from(format!("{to}{}", &url[from.len()..])) {
        headers.insert(name, replaced);
    }
}

fn without_domain(cookie: &HeaderValue) -> HeaderValue {
    let is_domain = |part: &[u8]| part.trim_ascii().to_ascii_lowercase().starts_with(b"domain=");
    let parts = cookie.as_bytes().split(|&byte| byte == b';').enumerate();
    let kept: Vec<_> = parts.filter(|&(index, part)| index == 0 || !is_domain(part)).map(|(_, part)| part).collect();
    HeaderValue::from_bytes(&kept.join(&b';')).expect("it is part of a valid header")
}

#[cfg(test)]
mod tests {
    use hyper::header::LOCATION;
    use tabwire_fuzz::fuzz;

    use super::*;

    fn route(target: &str, is_local: bool) -> Route {
        Route::new(target.parse().unwrap(), is_local, false, 20000)
    }

    fn map(pairs: &[(&'static str, &'static str)]) -> HeaderMap {
        pairs.iter().map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value))).collect()
    }

    #[test]
    fn targets_are_read_as_people_type_them() {
        for typed in ["3000", " :3000 ", "localhost:3000", "HTTP://LocalHost:3000/", "0.0.0.0:3000", "[::]:3000/a"] {
            let target: Target = typed.parse().unwrap();
            assert_eq!((target.to_string().as_str(), target.default_proxy_port()), ("http://localhost:3000", 43701));
        }
        assert_eq!("localhost:1/app/?a#b".parse::<Target>().unwrap().page(), "/app/?a#b");
        for bad in ["", "70000", "0", "ftp://localhost", "http://a:b@localhost", "http://", &"a".repeat(3000)] {
            assert!(bad.parse::<Target>().is_err(), "{bad}");
        }
    }

    #[test]
    fn only_redirects_to_the_target_change() {
        let route = route("localhost:3000", true);
        for (sent, seen) in [
            ("http://localhost:3000/a?b=http://localhost:3000", "http://localhost:20000/a?b=http://localhost:3000"),
            ("http://127.0.0.1:3000?a", "http://localhost:20000?a"),
            ("//LOCALHOST:3000", "http://localhost:20000"),
            ("http://localhost:30001/", "http://localhost:30001/"),
            ("https://localhost:3000/", "https://localhost:3000/"),
            ("/login?next=//localhost:3000", "/login?next=//localhost:3000"),
            ("login", "login"),
            ("://localhost:3000/a", "://localhost:3000/a"),
            ("http://localhost:3000\\a", "http://localhost:20000\\a"),
        ] {
            let mut headers = map(&[("location", sent)]);
            route.address_to_browser(&mut headers, &route.origin());
            assert_eq!(headers[LOCATION], seen);
        }
    }

    #[test]
    fn every_header_that_leads_the_browser_leads_to_the_proxy() {
        let route = route("localhost:3000", true);
        for (name, sent) in [
            ("refresh", "0; url=http://localhost:3000/a"),
            ("refresh", "5;URL = 'http://localhost:3000/a'"),
            ("refresh", "1, http://localhost:3000"),
            ("hx-location", "http://localhost:3000/a"),
            ("hx-location", r#"{"path":"http://localhost:3000/a","target":"main"}"#),
            ("hx-push-url", "http://localhost:3000/a"),
            ("hx-replace-url", "http://localhost:3000/a"),
            ("x-up-location", "http://localhost:3000/a"),
            ("x-remix-redirect", "http://localhost:3000/a"),
            ("link", "<http://localhost:3000/?page=2>; rel=next, <http://localhost:3000/a.css>; rel=preload"),
        ] {
            let mut headers = map(&[(name, sent)]);
            route.address_to_browser(&mut headers, &route.origin());
            assert_eq!(headers[name], sent.replace("3000", "20000"));
        }
        let others = map(&[
            ("refresh", "0; url=/login?next=http://localhost:3000/"),
            ("hx-location", r#"{ "path": "/a" }"#),
            ("access-control-allow-origin", "http://localhost:3000"),
        ]);
        let mut headers = others.clone();
        route.address_to_browser(&mut headers, &route.origin());
        assert_eq!(headers, others);
    }

    #[test]
    fn a_remote_target_has_its_own_host_and_cookies() {
        let route = route("https://app.example", false);
        let own = route.origin();
        assert_eq!(own, "http://app-example.localhost:20000");
        let mut request =
            map(&[("origin", "http://other.example"), ("referer", "http://app-example.localhost:20000/a")]);
        route.address_to_target(&mut request, &own);
        let expected =
            [("origin", "http://other.example"), ("referer", "https://app.example/a"), ("host", "app.example")];
        assert_eq!(request, map(&expected));
        let mut response = map(&[("set-cookie", "domain=1; Domain=.app.example; Path=/"), ("set-cookie", "b=2")]);
        route.address_to_browser(&mut response, &own);
        assert_eq!(response, map(&[("set-cookie", "domain=1; Path=/"), ("set-cookie", "b=2")]));
    }

    const URL_TOKENS: &str = "/|//|://|:|@|?|#|%|%2f|.|[|]|[::]|localhost|3000|http|https|; Domain=a|;|xn--";

    #[test]
    fn fuzz_targets() {
        fuzz(&[":3000", "https://app.example/a?b#c", "[::1]:80"], URL_TOKENS, |typed| {
            let Ok(target) = typed.parse::<Target>() else { return };
            assert_eq!(target.to_string().parse::<Target>().unwrap().to_string(), target.to_string());
            let route = Route::new(target, false, false, 20000);
            route.upstream(PathAndQuery::from_static("/"));
            route.address_to_target(&mut HeaderMap::new(), &route.origin());
        });
    }

    #[test]
    fn fuzz_headers() {
        let route = route("localhost:3000", false);
        let own = route.origin();
        fuzz(&["http://localhost:3000/café?b", "//localhost:3000#c", "/a", "a=b; Domain=c"], URL_TOKENS, |sent| {
            let Ok(value) = HeaderValue::try_from(sent) else { return };
            let mut headers = HeaderMap::from_iter(
                [LOCATION, SET_COOKIE, REFERER, hyper::header::REFRESH, hyper::header::LINK]
                    .map(|name| (name, value.clone())),
            );
            route.address_to_target(&mut headers, &own);
            route.address_to_browser(&mut headers, &own);
            let seen = str::from_utf8(headers[LOCATION].as_bytes()).unwrap();
            if let Some(path) = sent.strip_prefix("http://localhost:3000/") {
                assert_eq!(seen, format!("{own}/{path}"));
            } else if seen != sent {
                let [meant, reached] = [sent, seen].map(|url| route.target.url.join(url).unwrap());
                assert_eq!((meant.port(), meant.path()), (Some(3000), reached.path()));
            }
        });
    }
}
