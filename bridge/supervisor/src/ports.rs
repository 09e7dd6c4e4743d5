//! Which process listens on which local TCP port.

use std::collections::BTreeSet;
use std::path::PathBuf;

use listeners::{Listener, Protocol, SocketState};
use sysinfo::{ProcessRefreshKind, UpdateKind};

use crate::table;

/// The working directory of the process that listens on this local TCP port. Blocks for some milliseconds.
///
/// `None` when nothing listens, when the process is another user's, or when processes in different directories
/// share the port number (one on IPv4, one on IPv6), since a guess could hand a tab to the wrong project.
pub fn directory_serving(port: u16) -> Option<PathBuf> {
    let pids = tcp_listeners().filter(|listener| listener.socket.port() == port).map(|listener| listener.process.pid);
    let details = ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always);
    let found = table::of(pids, details, |process| process.cwd().map(PathBuf::from));
    let mut directories: BTreeSet<_> = found.into_iter().flatten().collect();
    let directory = directories.pop_first().filter(|_| directories.is_empty())?;
    dunce::canonicalize(directory).ok()
}

pub(crate) fn tcp_listeners() -> impl Iterator<Item = Listener> {
    let sockets = listeners::get_all().unwrap_or_default();
    sockets.into_iter().filter(|socket| socket.protocol == Protocol::TCP && socket.state == SocketState::Listen)
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[test]
    fn finds_the_directory_of_a_listener_but_not_of_its_client() {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = server.local_addr().unwrap();
        let client = TcpStream::connect(address).unwrap();
        assert_eq!(directory_serving(address.port()), dunce::canonicalize(".").ok());
        assert_eq!(directory_serving(client.local_addr().unwrap().port()), None);
    }
}
