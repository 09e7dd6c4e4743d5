//! The loopback ports that pages dial, and whose they are.

use std::{
    collections::{BTreeSet, btree_map::Entry},
    io,
    path::PathBuf,
    sync::Arc,
};

use anyhow::bail;
use futures_util::future::join_all;
use tokio_util::task::AbortOnDropHandle;

use super::State;
use crate::{hub::Hub, session::Seat, web};

const PORTS_TRIED: u16 = 200;

pub struct Port {
    accepting: AbortOnDropHandle<()>,
    /// The project of the session that moved up to it. Its tabs wait there for the project's next session.
    reserved_for: Option<PathBuf>,
}

impl State {
    pub fn open_ports(&self) -> Vec<u16> {
        self.ports.keys().copied().collect()
    }

    pub(super) fn reservation(&self, port: u16) -> Option<&PathBuf> {
        self.ports.get(&port)?.reserved_for.as_ref()
    }

    /// A port that waits for the session's project, else the first free one from its first choice upward.
    pub(super) fn find_port(&mut self, hub: &Arc<Hub>, seat: &Seat) -> anyhow::Result<u16> {
        let first = seat.first_choice_port;
        let last = first.saturating_add(PORTS_TRIED - 1);
        let (reserved, open): (Vec<u16>, Vec<u16>) = (first..=last)
            .filter(|&port| self.sessions.iter().all(|session| session.port != port))
            .partition(|&port| self.reservation(port).is_some());
        if let Some(&port) = reserved.iter().find(|&&port| self.reservation(port) == seat.project.as_ref()) {
            return Ok(port);
        }
        for port in open {
            // A port whose tabs already have an owner is not free, unless the session asked for that very port.
            if port != first && self.ports.contains_key(&port) {
                continue;
            }
            match self.listen(hub, port) {
                Ok(()) => return Ok(port),
                Err(error) if error.kind() == io::ErrorKind::AddrInUse || port != first => {}
                Err(error) => bail!("cannot listen on port {port} ({error}); set TABWIRE_PORT to another"),
            }
        }
        bail!("no port from {first} to {last} is free; set TABWIRE_PORT to another")
    }

    pub(super) fn reserve_port(&mut self, seat: &Seat) {
        if let Some(port) = self.ports.get_mut(&seat.port).filter(|_| seat.moved_up()) {
            port.reserved_for.clone_from(&seat.project);
        }
    }

    fn listen(&mut self, hub: &Arc<Hub>, port: u16) -> io::Result<()> {
        if let Entry::Vacant(closed) = self.ports.entry(port) {
            closed.insert(Port { accepting: web::listen_for_pages(hub, port)?, reserved_for: None });
        }
        Ok(())
    }

    /// Listens on each session's port and each first choice that is free, and closes the ports that nobody needs.
    pub fn tend_ports(&mut self, hub: &Arc<Hub>) {
        if hub.stopping.is_cancelled() {
            return;
        }
        let sessions = self.sessions.clone();
        let of_sessions = sessions.iter().flat_map(|session| [session.port, session.first_choice_port]);
        let wanted: BTreeSet<u16> = of_sessions.chain([self.own_port]).collect();
        let of_tabs = self.tabs.iter().filter(|tab| tab.is_open()).map(|tab| tab.route().port);
        let in_use: BTreeSet<u16> = of_tabs.chain(hub.processes.given_ports()).collect();
        self.ports.retain(|port, _| wanted.contains(port) || in_use.contains(port));
        for port in wanted {
            let _ = self.listen(hub, port);
        }
        for (port, listening) in &mut self.ports {
            if !in_use.contains(port) {
                listening.reserved_for = None;
            }
        }
        for session in &sessions {
            self.reserve_port(session);
        }
    }

    /// Resolves once the ports are free.
    pub fn close_ports(&mut self) -> impl Future<Output = ()> + use<> {
        let ports = std::mem::take(&mut self.ports).into_values();
        let closing = join_all(ports.map(|port| port.accepting).inspect(AbortOnDropHandle::abort));
        async { drop(closing.await) }
    }
}
