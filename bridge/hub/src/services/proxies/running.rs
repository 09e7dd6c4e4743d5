use std::{net::SocketAddr, path::PathBuf, sync::Arc};

use tabwire_protocol::control::ProxyStatus;
use tabwire_proxy::{Options, Proxy, Target};

use super::owner::ProxyOwner;
use crate::registry::{Origin, Route, Session};

pub struct RunningProxy {
    pub id: String,
    pub target: Origin,
    /// Where the browser finds the app.
    pub origin: Origin,
    pub(super) options: Options,
    pub(super) owner: Arc<ProxyOwner>,
    pub(super) proxy: Proxy,
}

impl RunningProxy {
    pub fn project(&self) -> Option<&PathBuf> {
        self.owner.traffic.route.project.as_ref()
    }

    /// Sessions with no project have nothing in common, so each has its own proxies.
    pub fn belongs_to(&self, session: &Session) -> bool {
        let shares_route =
            session.project.is_some() || session.is_terminal() || self.owner.traffic.route.port == session.port;
        self.project() == session.project.as_ref() && shares_route
    }

    pub fn address(&self) -> SocketAddr {
        self.proxy.address()
    }

    pub fn status(&self) -> ProxyStatus {
        ProxyStatus {
            id: self.id.clone(),
            project: self.project().cloned(),
            target: self.target.to_string(),
            url: self.origin.to_string(),
        }
    }

    /// The URL on this proxy of the page that `target` names.
    pub fn url_for(&self, target: &str) -> String {
        format!("{}{}", self.origin, target.parse::<Target>().as_ref().map_or("", Target::page))
    }

    /// Whether its tabs reach those whom `route` reaches.
    pub(super) fn serves(&self, route: &Route) -> bool {
        self.owner.traffic.route.project == route.project
            && (route.project.is_some() || self.owner.traffic.route.port == route.port)
    }

    /// An option that is not given asks for nothing.
    pub(super) fn satisfies(&self, wanted: &Options) -> bool {
        wanted.port.is_none_or(|port| Some(port) == self.options.port || port == self.origin.port())
            && (wanted.identity.is_none() || wanted.identity == self.options.identity)
            && (!wanted.insecure || self.options.insecure)
    }
}
