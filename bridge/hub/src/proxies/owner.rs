//! What a proxy is handed: the page routes, the Host check and the journal.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use tabwire_proxy::{Body, Exchange, Owner, RESERVED_PATH};

use super::{traffic, twins::Twins};
use crate::{
    hub::Hub,
    journal::Source,
    origin::Origin,
    session::Session,
    state::Route,
    web::{self, Entrance},
};

pub struct HubSide {
    pub hub: Arc<Hub>,
    /// Its host suffixes count, even once it has gone.
    pub starter: Arc<Session>,
    pub route: Route,
    pub twins: Twins,
}

impl HubSide {
    pub fn source(&self) -> Source {
        Source::of_traffic(self.route.project.clone(), self.route.port)
    }
}

impl Owner for HubSide {
    fn allows_host(&self, host: &str) -> bool {
        let origin = Origin::parse(&format!("http://{host}"));
        origin.is_ok_and(|origin| self.hub.state().counts_as_local(Some(&self.starter), &origin))
    }

    fn serve_reserved(&self, request: web::Request) -> BoxFuture<'_, hyper::Response<Body>> {
        Box::pin(async move {
            let path = request.uri().path()[RESERVED_PATH.len()..].to_owned();
            web::respond(&self.hub, &Entrance::Own(self.route.clone()), &path, request).await.map(tabwire_proxy::boxed)
        })
    }

    fn record(&self, exchange: Exchange) {
        traffic::record(self, exchange);
    }
}
