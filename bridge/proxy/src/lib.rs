//! A streaming reverse proxy that puts a script into each HTML document.
//!
//! It knows nothing of that script or of who reads the traffic: its [`Owner`] supplies both.

mod body;
mod client;
mod compression;
pub mod cors;
mod exchange;
mod forward;
mod headers;
mod inject;
mod listen;
mod options;
mod outage;
mod owner;
mod redirects;
mod route;
mod tasks;
mod traffic;
mod url_headers;

use std::{net::SocketAddr, sync::Arc};

pub use self::{
    body::{Body, BoxError, boxed},
    client::{Client, ClientError},
    exchange::{Exchange, Message},
    inject::script_tag,
    listen::bind_loopback,
    options::{Error, Identity, Options},
    owner::{Owner, RESERVED_PATH},
    route::Target,
};
use self::{forward::Forwarder, route::Route, tasks::Tasks};

/// Runs until it is stopped or dropped.
pub struct Proxy {
    origin: String,
    address: SocketAddr,
    tasks: Tasks,
}

impl Proxy {
    /// Listens on loopback only. The target need not be up.
    pub async fn start(target: &Target, options: &Options, owner: Arc<dyn Owner>) -> Result<Self, Error> {
        let tls = options.identity.as_ref().map(listen::tls_acceptor).transpose()?;
        let is_local = target.is_on_this_machine().await;
        let first_port = options.port.unwrap_or_else(|| target.default_proxy_port());
        let (address, listeners) = listen::bind_from(first_port, is_local.then(|| target.port()))?;
        let route = Route::new(target.clone(), is_local, tls.is_some(), address.port());
        let (origin, tasks) = (route.origin(), Tasks::default());
        let client = if options.insecure { Client::accepting_any_certificate() } else { Client::new() };
        let forwarder =
            Arc::new(Forwarder { route, client, owner, tasks: tasks.clone(), redirects: Default::default() });
        for listener in listeners {
            tasks.spawn(listen::serve(listener, tls.clone(), forwarder.clone()));
        }
        Ok(Self { origin, address, tasks })
    }

    /// Where the browser finds the app.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Resolves once the port is free and every connection closed.
    pub async fn stop(&self) {
        self.tasks.stop.cancel();
        self.tasks.tracker.close();
        self.tasks.tracker.wait().await;
    }

    /// Resolves when the proxy ends, with the cause unless it was asked to.
    pub async fn ended(&self) -> Option<&str> {
        self.tasks.stop.cancelled().await;
        self.tasks.failure.get().map(String::as_str)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.tasks.stop.cancel();
    }
}
