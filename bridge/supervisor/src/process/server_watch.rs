//! Finds the URLs that a tree serves, chooses the app's among them, and checks that it is still served.
//!
//! Output alone is not enough: servers print the URLs of their back ends, and of ports that turned out to be taken.
//! So a printed URL counts only while the tree itself listens on its port.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate};
use tokio::sync::watch;

use super::{
    announcement::Announcement,
    probe::{self, Content},
    state::State,
    tree::Tree,
};
use crate::{ports::tcp_listeners, table};

const HEALTH_PERIOD: Duration = Duration::from_secs(10);
const SHORTEST_PERIOD: Duration = Duration::from_millis(100);
/// Between checks while a server is up and a better one may follow.
const CHOOSING_PERIOD: Duration = Duration::from_millis(500);
/// How long a listening server has to print its URL before its port is tried instead.
const ANNOUNCE_WITHIN: Duration = Duration::from_secs(2);
/// How long to wait for a second server when the first may not be the app.
const SHORT_WAIT: Duration = Duration::from_secs(5);
/// The same, when the first serves no page and the script is still running other programs.
const LONG_WAIT: Duration = Duration::from_secs(15);
const MAX_ANNOUNCEMENTS: usize = 64;

pub(super) struct ServerWatch {
    tree: Arc<Tree>,
    state: watch::Sender<State>,
    /// Oldest first.
    announced: Vec<Announcement>,
    ports: BTreeMap<u16, Port>,
    /// When the tree first served anything.
    serving_since: Option<Instant>,
    app: Option<Announcement>,
    has_served_page: bool,
}

#[derive(Clone, Copy)]
struct Port {
    seen_at: Instant,
    /// `None` for a container's port, which its engine holds.
    pid: Option<u32>,
    /// `None` until it has been asked and has answered.
    content: Option<Content>,
}

impl ServerWatch {
    pub fn new(tree: Arc<Tree>, state: watch::Sender<State>) -> Self {
        Self {
            tree,
            state,
            announced: Vec::new(),
            ports: BTreeMap::new(),
            serving_since: None,
            app: None,
            has_served_page: false,
        }
    }

    /// Checks often while a server is expected, and ever less often down to the health period.
    pub fn run(mut self, announcements: &Receiver<Announcement>) {
        let mut expected_since = Instant::now();
        let mut next_check = expected_since + 3 * SHORTEST_PERIOD;
        loop {
            match announcements.recv_timeout(next_check.saturating_duration_since(Instant::now())) {
                Err(RecvTimeoutError::Disconnected) => return,
                Ok(announcement) if !self.announced.contains(&announcement) => {
                    self.remember(announcement);
                    expected_since = Instant::now();
                }
                _ if Instant::now() < next_check => continue,
                _ => {}
            }
            let was_healthy = self.state.borrow().healthy;
            let healthy = self.check();
            if was_healthy && !healthy {
                expected_since = Instant::now();
            }
            // A server that is moving prints its new URL, perhaps before it leaves the old one.
            let period = if healthy && (self.announced.len() < 2 || expected_since.elapsed() > ANNOUNCE_WITHIN) {
                HEALTH_PERIOD
            } else if self.app.is_none() && !self.state.borrow().other_urls.is_empty() {
                CHOOSING_PERIOD
            } else {
                expected_since.elapsed() / 4
            };
            next_check = Instant::now() + period.clamp(SHORTEST_PERIOD, HEALTH_PERIOD);
        }
    }

    fn remember(&mut self, announcement: Announcement) {
        self.announced.push(announcement);
        if self.announced.len() > MAX_ANNOUNCEMENTS {
            let unserved = self.announced.iter().position(|old| !self.ports.contains_key(&old.port));
            self.announced.remove(unserved.unwrap_or(0));
        }
    }

    /// Publishes the URLs, and returns whether the app's is served.
    fn check(&mut self) -> bool {
        let own_pids = self.refresh_ports();
        let servers = self.servers(&own_pids);
        // While the web server is down or restarting, its API does not take its place.
        if let Some(best) = servers.first()
            && (self.app.is_some() || self.is_final(best, &own_pids))
            && (self.serves_page(best) || !self.has_served_page)
        {
            self.has_served_page = self.serves_page(best);
            self.app = Some(best.clone());
        }
        let url = self.app.as_ref().map(|app| app.url.clone());
        let healthy = self.app.as_ref().is_some_and(|app| self.ports.contains_key(&app.port));
        let other_urls =
            servers.into_iter().map(|server| server.url).filter(|other| Some(other) != url.as_ref()).collect();
        self.state.send_if_modified(|state| {
            let now = State { url, other_urls, healthy, exit: state.exit };
            let changed = *state != now;
            *state = now;
            changed
        });
        healthy
    }

    /// Returns the tree's own processes, which leave out shared programs.
    fn refresh_ports(&mut self) -> Vec<u32> {
        let listeners: Vec<_> = tcp_listeners().map(|found| (found.socket.port(), found.process.pid)).collect();
        if self.app.is_none() {
            self.tree.include_servers(&listeners.iter().map(|&(_, pid)| pid).collect::<Vec<_>>());
        }
        let members = self.tree.members();
        let is_announced = |port| self.announced.iter().any(|found| found.port == port);
        let mut holders = BTreeMap::new();
        for (port, pid) in listeners {
            // A shared program may run the server for the script, as Gradle's daemon does.
            if members.own.contains(&pid) || (members.shared.contains(&pid) && is_announced(port)) {
                holders.insert(port, Some(pid));
            }
        }
        if !self.announced.is_empty() && runs_containers(&members.own) {
            for &Announcement { port, .. } in &self.announced {
                if !holders.contains_key(&port) && probe::connect(port).is_some() {
                    holders.insert(port, None);
                }
            }
        }
        let earlier = std::mem::take(&mut self.ports);
        for (port, pid) in holders {
            let new = Port { seen_at: Instant::now(), pid, content: None };
            self.ports.insert(port, earlier.get(&port).copied().unwrap_or(new));
        }
        members.own
    }

    /// One URL for each port that is served, the likeliest to be the app first.
    fn servers(&mut self, own_pids: &[u32]) -> Vec<Announcement> {
        let mut servers = Vec::new();
        for &port in self.ports.keys() {
            let printed = self.announced.iter().filter(|found| found.port == port);
            servers.extend(printed.min_by_key(|found| !found.is_front_end).cloned());
        }
        // A lone front end is the app for certain, and is sent no request.
        let is_certain = matches!(&servers[..], [only] if only.is_front_end)
            && (self.app.as_ref() == servers.first() || !self.runs_other_programs(own_pids));
        if !is_certain {
            for server in &servers {
                self.ask(server.port);
            }
        }
        // Ports that nobody announced are mostly databases and debuggers, so they are asked only when needed.
        let has_app = is_certain || servers.iter().any(|server| self.serves_page(server));
        for (port, Port { seen_at, .. }) in self.ports.clone() {
            if servers.iter().any(|server| server.port == port) {
                continue;
            }
            if !has_app && seen_at.elapsed() >= ANNOUNCE_WITHIN {
                self.ask(port);
            }
            if matches!(self.ports[&port].content, Some(Content::Page | Content::Other)) {
                servers.push(Announcement { url: format!("http://localhost:{port}"), port, is_front_end: false });
            }
        }
        if !servers.is_empty() {
            self.serving_since.get_or_insert_with(Instant::now);
        }
        servers.sort_by_key(|server| {
            let is_current = self.app.as_ref() == Some(server);
            let printed_at = self.announced.iter().position(|found| found == server);
            (!self.serves_page(server), !server.is_front_end, printed_at.is_none(), !is_current, printed_at)
        });
        servers
    }

    fn ask(&mut self, port: u16) {
        let is_plain = !self.announced.iter().any(|found| found.port == port && found.url.starts_with("https:"));
        if let Some(Port { content: content @ None, .. }) = self.ports.get_mut(&port)
            && is_plain
        {
            *content = probe::content_at(port);
        }
    }

    /// A front end that uses HTTPS or is still compiling has given no answer, and is taken at its label.
    fn serves_page(&self, server: &Announcement) -> bool {
        match self.ports.get(&server.port).and_then(|port| port.content) {
            Some(content) => content == Content::Page,
            None => server.is_front_end,
        }
    }

    /// Whether to stop waiting for a better server. A script often starts its API before its web server.
    fn is_final(&self, best: &Announcement, own_pids: &[u32]) -> bool {
        let wait = match (self.serves_page(best), self.runs_other_programs(own_pids)) {
            (true, false) => return true,
            (true, true) if best.is_front_end => return true,
            (false, true) => LONG_WAIT,
            _ => SHORT_WAIT,
        };
        let is_new = |port: &Port| port.content.is_none() && port.seen_at.elapsed() < ANNOUNCE_WITHIN;
        let waited = self.serving_since.map_or(Duration::ZERO, |since| since.elapsed());
        waited >= LONG_WAIT || (waited >= wait && !self.ports.values().any(is_new))
    }

    /// Whether some process is neither a server nor an ancestor or descendant of one, and so may become another.
    fn runs_other_programs(&self, own_pids: &[u32]) -> bool {
        let Some(system) = table::snapshot(ProcessesToUpdate::All, ProcessRefreshKind::nothing()) else { return false };
        let descends = |pid, ancestor| table::lineage(&system, pid).any(|found| found.pid().as_u32() == ancestor);
        let servers: Vec<_> = self.ports.values().filter_map(|port| port.pid).collect();
        own_pids.iter().any(|&pid| !servers.iter().any(|&server| descends(pid, server) || descends(server, pid)))
    }
}

fn runs_containers(pids: &[u32]) -> bool {
    let names =
        table::of(pids.iter().copied(), ProcessRefreshKind::nothing(), |process| process.name().display().to_string());
    names.iter().any(|name| name.starts_with("docker") || name.starts_with("podman"))
}
