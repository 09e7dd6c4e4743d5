//! The loopback ports that pages dial, and whose they are. The caller's `listen` opens a port.

use std::{
    collections::{BTreeSet, btree_map::Entry},
    io,
    path::PathBuf,
};

use anyhow::bail;

use super::{session::Registration, state::Registry};

const PORTS_TRIED: u16 = 200;

pub type Listen<'a> = &'a mut dyn FnMut(u16) -> io::Result<()>;

impl Registry {
    pub fn open_ports(&self) -> Vec<u16> {
        self.ports.keys().copied().collect()
    }

    pub(super) fn reservation(&self, port: u16) -> Option<&PathBuf> {
        self.ports.get(&port)?.as_ref()
    }

    /// A port that is reserved for the session's project, else the first free one from its first choice upward.
    pub(super) fn find_port(&mut self, session: &Registration, listen: Listen) -> anyhow::Result<u16> {
        let first = session.first_choice_port;
        let last = first.saturating_add(PORTS_TRIED - 1);
        let (reserved, open): (Vec<u16>, Vec<u16>) = (first..=last)
            .filter(|&port| self.sessions.iter().all(|other| other.port != port))
            .partition(|&port| self.reservation(port).is_some());
        if let Some(&port) = reserved.iter().find(|&&port| self.reservation(port) == session.project.as_ref()) {
            return Ok(port);
        }
        for port in open {
            // A port whose tabs already have an owner is not free, unless the session asked for that very port.
            if port != first && self.ports.contains_key(&port) {
                continue;
            }
            match self.open_port(port, listen) {
                Ok(()) => return Ok(port),
                Err(error) if error.kind() == io::ErrorKind::AddrInUse || port != first => {}
                Err(error) => bail!("cannot listen on port {port} ({error}); set TABWIRE_PORT to another"),
            }
        }
        bail!("no port from {first} to {last} is free; set TABWIRE_PORT to another")
    }

    pub(super) fn reserve_port(&mut self, session: &Registration) {
        if session.has_fallback_port()
            && let Some(reserved_for) = self.ports.get_mut(&session.port)
        {
            reserved_for.clone_from(&session.project);
        }
    }

    fn open_port(&mut self, port: u16, listen: Listen) -> io::Result<()> {
        if let Entry::Vacant(closed) = self.ports.entry(port) {
            listen(port)?;
            closed.insert(None);
        }
        Ok(())
    }

    /// Opens the hub's own port, each session's and each first choice that is free, and drops those that nobody needs.
    /// Pages will still dial `process_ports`, which running dev servers were given.
    pub fn update_ports(&mut self, own_port: u16, process_ports: Vec<u16>, listen: Listen) {
        let sessions = self.sessions.clone();
        let of_sessions = sessions.iter().flat_map(|session| [session.port, session.first_choice_port]);
        let wanted: BTreeSet<u16> = of_sessions.chain([own_port]).collect();
        let of_tabs = self.tabs.iter().filter(|tab| tab.is_open()).map(|tab| tab.route().port);
        let in_use: BTreeSet<u16> = of_tabs.chain(process_ports).collect();
        self.ports.retain(|port, _| wanted.contains(port) || in_use.contains(port));
        for port in wanted {
            let _ = self.open_port(port, listen);
        }
        for (port, reserved_for) in &mut self.ports {
            if !in_use.contains(port) {
                *reserved_for = None;
            }
        }
        for session in &sessions {
            self.reserve_port(session);
        }
    }
}
