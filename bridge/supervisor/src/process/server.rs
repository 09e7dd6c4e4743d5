//! Finds the URL that a tree serves, and checks that it still does.
//!
//! Output alone is not enough: servers print the URLs of their back ends, and of ports that turned out to be taken.
//! So a printed URL counts only while the tree itself listens on its port.

use std::{
    collections::BTreeMap,
    io::{Read, Write},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream},
    sync::{
        Arc, LazyLock,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use regex::Regex;
use sysinfo::ProcessRefreshKind;
use tabwire_protocol::host;
use tokio::sync::watch;
use url::Url;

use super::{state::State, tree::Tree};
use crate::{ports::tcp_listeners, table};

const HEALTH_PERIOD: Duration = Duration::from_secs(10);
const SHORTEST_PERIOD: Duration = Duration::from_millis(100);
/// How long a listening server has to print its URL before its port is tried instead.
const ANNOUNCE_WITHIN: Duration = Duration::from_secs(2);
const PROBE_LIMIT: Duration = Duration::from_secs(2);
const MAX_ANNOUNCEMENTS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Announcement {
    url: String,
    port: u16,
    /// Front-end tools label their URL "Local", which tells it from that of an API in the same tree.
    is_front_end: bool,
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

pub(super) struct ServerWatch {
    tree: Arc<Tree>,
    state: watch::Sender<State>,
    announced: Vec<Announcement>,
    current: Option<Announcement>,
    /// The tree's listening ports, with when each was first seen and, once asked, whether it speaks HTTP.
    ports: BTreeMap<u16, (Instant, Option<bool>)>,
}

impl ServerWatch {
    pub fn new(tree: Arc<Tree>, state: watch::Sender<State>) -> Self {
        Self { tree, state, announced: Vec::new(), current: None, ports: BTreeMap::new() }
    }

    /// Looks often while a server is expected, and ever less often down to the health period.
    pub fn run(mut self, announcements: &Receiver<Announcement>) {
        let mut expected_since = Instant::now();
        let mut next_look = expected_since + 3 * SHORTEST_PERIOD;
        loop {
            match announcements.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                Err(RecvTimeoutError::Disconnected) => return,
                Ok(news) if !self.announced.contains(&news) && self.announced.len() < MAX_ANNOUNCEMENTS => {
                    self.announced.push(news);
                    expected_since = Instant::now();
                }
                _ if Instant::now() < next_look => continue,
                _ => {}
            }
            let was_healthy = self.state.borrow().healthy;
            let healthy = self.look();
            if was_healthy && !healthy {
                expected_since = Instant::now();
            }
            // A server that is moving prints its new URL, perhaps before it leaves the old one.
            let is_settled = healthy && (self.announced.len() < 2 || expected_since.elapsed() > ANNOUNCE_WITHIN);
            let period = if is_settled { HEALTH_PERIOD } else { expected_since.elapsed() / 4 };
            next_look = Instant::now() + period.clamp(SHORTEST_PERIOD, HEALTH_PERIOD);
        }
    }

    fn look(&mut self) -> bool {
        let pids = self.tree.pids();
        let own = tcp_listeners().filter(|listener| pids.contains(&listener.process.pid));
        let first_seen = |port| (port, self.ports.get(&port).copied().unwrap_or((Instant::now(), None)));
        self.ports = own.map(|listener| first_seen(listener.socket.port())).collect();

        // A container's ports are held by its engine, which is no part of the tree.
        let in_container = !self.announced.is_empty() && runs_containers(&pids);
        let is_served = |found: &&Announcement| {
            self.ports.contains_key(&found.port) || (in_container && connect(found.port).is_some())
        };
        let served = self.current.iter().chain(&self.announced).filter(is_served);
        let best = served.min_by_key(|found| (!found.is_front_end, !self.announced.contains(found))).cloned();
        let best = best.or_else(|| self.unannounced());

        let healthy = best.is_some();
        self.current = best.or(self.current.take());
        let url = self.current.as_ref().map(|current| current.url.clone());
        self.state.send_if_modified(|state| {
            let changed = (&state.url, state.healthy) != (&url, healthy);
            (state.url, state.healthy) = (url, healthy);
            changed
        });
        healthy
    }

    fn unannounced(&mut self) -> Option<Announcement> {
        for (&port, (seen, is_http)) in &mut self.ports {
            if is_http.is_none() && seen.elapsed() >= ANNOUNCE_WITHIN {
                *is_http = speaks_http(port);
            }
            if *is_http == Some(true) {
                return Some(Announcement { url: format!("http://localhost:{port}"), port, is_front_end: false });
            }
        }
        None
    }
}

fn runs_containers(pids: &[u32]) -> bool {
    let names =
        table::of(pids.iter().copied(), ProcessRefreshKind::nothing(), |process| process.name().display().to_string());
    names.iter().any(|name| name.starts_with("docker") || name.starts_with("podman"))
}

fn connect(port: u16) -> Option<TcpStream> {
    let loopbacks = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
    loopbacks
        .into_iter()
        .find_map(|address| TcpStream::connect_timeout(&SocketAddr::new(address, port), PROBE_LIMIT).ok())
}

/// `None` while it gives no answer. Debuggers and bare WebSocket servers answer 400 or 426.
fn speaks_http(port: u16) -> Option<bool> {
    let mut stream = connect(port)?;
    stream.set_read_timeout(Some(PROBE_LIMIT)).ok()?;
    stream
        .write_all(format!("HEAD / HTTP/1.1\r\nHost: localhost:{port}\r\nConnection: close\r\n\r\n").as_bytes())
        .ok()?;
    let mut status = Vec::new();
    stream.take("HTTP/1.1 200".len() as u64).read_to_end(&mut status).ok()?;
    Some(status.starts_with(b"HTTP/") && !status.ends_with(b"400") && !status.ends_with(b"426"))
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
