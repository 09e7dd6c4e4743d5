//! Asks a local port what it serves.

use std::{
    io::{Read, Write},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream},
    sync::LazyLock,
    time::Duration,
};

use regex::Regex;

const PROBE_LIMIT: Duration = Duration::from_secs(2);
const MAX_RESPONSE_BYTES: u64 = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    /// An HTML page, or a redirect, which mostly leads to one.
    Page,
    /// Any other HTTP answer, as from an API.
    Other,
    /// A database, a debugger or a bare WebSocket server.
    NoWebsite,
}

pub(super) fn connect(port: u16) -> Option<TcpStream> {
    let loopbacks = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
    loopbacks
        .into_iter()
        .find_map(|address| TcpStream::connect_timeout(&SocketAddr::new(address, port), PROBE_LIMIT).ok())
}

/// Requests `/`. Returns `None` while the port gives no answer.
pub(super) fn content_at(port: u16) -> Option<Content> {
    let mut stream = connect(port)?;
    stream.set_read_timeout(Some(PROBE_LIMIT)).ok()?;
    // HTTP/1.0 makes the server close the connection after an unchunked body.
    stream.write_all(format!("GET / HTTP/1.0\r\nHost: localhost:{port}\r\nAccept: */*\r\n\r\n").as_bytes()).ok()?;
    let mut response = Vec::new();
    if stream.take(MAX_RESPONSE_BYTES).read_to_end(&mut response).is_err() && response.is_empty() {
        return None;
    }
    Some(content_of(&String::from_utf8_lossy(&response)))
}

fn content_of(response: &str) -> Content {
    static HTML: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)\ncontent-type: *text/html.*\r\n\r\n.*<[!a-z]").expect("valid"));
    let status = response.strip_prefix("HTTP/").and_then(|rest| rest.split(' ').nth(1)?.get(..3)?.parse().ok());
    match status {
        None | Some(400 | 426) => Content::NoWebsite,
        Some(300..400) => Content::Page,
        // Express labels any string as HTML, so the body must hold a tag too.
        Some(200..300) if HTML.is_match(&response.to_ascii_lowercase()) => Content::Page,
        Some(_) => Content::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_told_from_an_api_s_answer() {
        let cases = [
            ("HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n<!DOCTYPE html>", Content::Page),
            ("HTTP/1.0 302 Found\r\nLocation: /login\r\n\r\n", Content::Page),
            ("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nLink: <a>\r\n\r\nHello", Content::Other),
            ("HTTP/1.1 404 Not Found\r\nContent-Type: text/html\r\n\r\n<pre>Cannot GET /</pre>", Content::Other),
            ("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n\"<b>\"", Content::Other),
            ("HTTP/1.1 426 Upgrade Required\r\n\r\n", Content::NoWebsite),
            ("-ERR unknown command", Content::NoWebsite),
        ];
        for (response, content) in cases {
            assert_eq!(content_of(response), content, "{response}");
        }
    }
}
