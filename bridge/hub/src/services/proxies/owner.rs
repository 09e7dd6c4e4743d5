//! What a proxy is handed: the page routes, the Host check and the journal.

use std::sync::Arc;

use futures_util::{FutureExt, future::BoxFuture};
use hyper::{Request, Response, body::Incoming};
use tabwire_proxy::{Body, Exchange, Owner, RESERVED_PATH};

use super::traffic::TrafficLog;
use crate::{
    registry::{Origin, Session},
    services::page_server::PageServer,
};

pub struct ProxyOwner {
    /// Its host suffixes count, even once it has gone.
    pub starter: Arc<Session>,
    pub traffic: TrafficLog,
    pub page_server: Arc<dyn PageServer>,
}

impl Owner for ProxyOwner {
    fn allows_host(&self, host: &str) -> bool {
        let origin = Origin::parse(&format!("http://{host}"));
        origin.is_ok_and(|origin| self.traffic.core.registry().counts_as_local(Some(&self.starter), &origin))
    }

    fn serve_reserved(&self, request: Request<Incoming>) -> BoxFuture<'_, Response<Body>> {
        let path = request.uri().path()[RESERVED_PATH.len()..].to_owned();
        let response = self.page_server.respond(self.traffic.route.clone(), path, request);
        response.map(|response| response.map(tabwire_proxy::boxed)).boxed()
    }

    fn record(&self, exchange: Exchange) {
        self.traffic.record(exchange);
    }
}
