//! Reads a local URL from a line that a server printed.

use std::sync::LazyLock;

use regex::Regex;
use tabwire_protocol::host;
use url::Url;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Announcement {
    pub url: String,
    pub port: u16,
    /// Front-end tools label their URL "Local", which tells it from that of an API in the same tree.
    pub is_front_end: bool,
}

pub(super) fn announcement(line: &str) -> Option<Announcement> {
    static URL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"https?://(\[[0-9a-f:]+\]|[A-Za-z0-9.-]+)(:[0-9]+)?(/[A-Za-z0-9/_.~%-]*)?").expect("valid")
    });
    // Request logs and stack traces are full of URLs that announce nothing.
    let found = URL.find(line).filter(|_| !line.contains("HTTP/1."))?;
    let mut url = host::with_reachable_host(Url::parse(found.as_str().trim_end_matches('.')).ok()?);
    let is_front_end = line[..found.start()].contains("Local");
    if !host::is_development(&url) {
        return None;
    }
    // A front end's path is its base; any other is as likely to be a health check or documentation.
    if !is_front_end {
        url.set_path("");
    }
    let text = if url.path() == "/" { url.origin().ascii_serialization() } else { url.to_string() };
    Some(Announcement { url: text, port: url.port_or_known_default()?, is_front_end })
}

#[cfg(test)]
mod tests {
    use tabwire_fuzz::fuzz;

    use super::*;

    #[test]
    fn local_urls_are_read_from_what_servers_print() {
        let lines = [
            ("  ➜  Local:   http://localhost:5173/", Some("http://localhost:5173")),
            ("  ➜  Local:   https://localhost:5173/shop/", Some("https://localhost:5173/shop/")),
            ("Starting development server at http://127.0.0.1:8000/", Some("http://127.0.0.1:8000")),
            ("Serving HTTP on :: port 8000 (http://[::]:8000/) ...", Some("http://localhost:8000")),
            ("Uvicorn running on http://0.0.0.0:8000 (Press CTRL+C to quit)", Some("http://localhost:8000")),
            ("Docs at http://[::1]:3000/docs?token=abc.", Some("http://[::1]:3000")),
            ("Ready on http://shop.test.", Some("http://shop.test")),
            ("  ➜  Network: http://192.168.1.5:5173/", None),
            ("See https://localhost.example.com/help", None),
            ("\"GET / HTTP/1.1\" 200 \"http://localhost:12345/\"", None),
            ("http://localhost:99999", None),
        ];
        for (line, url) in lines {
            assert_eq!(announcement(line).map(|found| found.url).as_deref(), url, "{line}");
        }
    }

    #[test]
    fn fuzz_announcements() {
        let samples = ["➜ Local: https://localhost:5173/shop/.", "on http://[::]:8000 or http://a.test"];
        fuzz(&samples, "http://|localhost|0.0.0.0|127.1|.test|.com|.|:|@|[|]|/|..|%|xn--|Local", |line| {
            let Some(found) = announcement(line) else { return };
            let url = Url::parse(&found.url).unwrap();
            let host = url.host_str().unwrap();
            let is_local = matches!(host, "localhost" | "127.0.0.1" | "[::1]")
                || [".localhost", ".test"].iter().any(|suffix| host.ends_with(suffix));
            assert!(is_local && url.port_or_known_default() == Some(found.port), "{found:?}");
        });
    }
}
