//! A streaming reverse proxy that puts a script into each HTML document.
//!
//! It knows nothing of that script or of who reads the traffic: its [`Owner`] supplies both.

mod client;
mod compression;
mod forward;
mod headers;
mod inject;
mod listen;
mod outage;
mod route;
mod traffic;

use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http_body_util::{BodyExt, Full, combinators::UnsyncBoxBody};
use hyper::{Request, Response, body::Incoming};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub use self::{
    client::{Client, ClientError},
    listen::bind_loopback,
    route::Target,
    traffic::{Exchange, Message},
};
use self::{forward::Forwarder, route::Route};

/// This path and those below it never reach the target.
pub const RESERVED_PATH: &str = "/__devtool_metrics";

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
pub type Body = UnsyncBoxBody<Bytes, BoxError>;

pub trait Owner: Send + Sync + 'static {
    /// Whether a request may name this host, given in lower case and with no port. That of [`Proxy::origin`] always may.
    fn allows_host(&self, host: &str) -> bool;

    /// Answers under [`RESERVED_PATH`], where documents load `tabwire.js` from. The request can be upgraded.
    fn serve_reserved(&self, request: Request<Incoming>) -> BoxFuture<'_, Response<Body>>;

    /// Hears of each exchange but the files that a page loaded without fault. It runs before the response ends.
    fn record(&self, exchange: Exchange);
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The first port to try. By default it follows from the target, so that a proxy keeps its URL.
    pub port: Option<u16>,
    /// Serve HTTPS.
    pub identity: Option<Identity>,
    /// Accept any certificate from the target.
    pub insecure: bool,
}

/// PEM files.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

/// Each names its cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the target {0}; give the dev server's URL, such as http://localhost:3000")]
    Target(&'static str),
    #[error("cannot listen on port {port} ({cause}); choose another port")]
    Listen { port: u16, cause: std::io::Error },
    #[error("cannot serve HTTPS with {} ({cause}); give a PEM certificate and its unencrypted key, as mkcert writes them", .file.display())]
    Identity { file: PathBuf, cause: BoxError },
}

/// Runs until it is stopped or dropped.
pub struct Proxy {
    origin: String,
    address: SocketAddr,
    life: Life,
}

/// What a proxy's tasks share.
#[derive(Clone, Default)]
struct Life {
    stop: CancellationToken,
    tasks: TaskTracker,
    failure: Arc<OnceLock<String>>,
}

impl Life {
    fn spawn(&self, work: impl Future<Output: Send> + Send + 'static) {
        self.tasks.spawn(self.stop.clone().run_until_cancelled_owned(work));
    }
}

impl Proxy {
    /// Listens on loopback only. The target need not be up.
    pub async fn start(target: &Target, options: &Options, owner: Arc<dyn Owner>) -> Result<Self, Error> {
        let tls = options.identity.as_ref().map(listen::tls_acceptor).transpose()?;
        let is_local = target.is_on_this_machine().await;
        let first_port = options.port.unwrap_or_else(|| target.default_proxy_port());
        let (address, listeners) = listen::bind_from(first_port, is_local.then(|| target.port()))?;
        let route = Route::new(target.clone(), is_local, tls.is_some(), address.port());
        let (origin, life) = (route.origin(), Life::default());
        let client = if options.insecure { Client::accepting_any_certificate() } else { Client::new() };
        let forwarder = Arc::new(Forwarder { route, client, owner, life: life.clone() });
        for listener in listeners {
            life.spawn(listen::serve(listener, tls.clone(), forwarder.clone()));
        }
        Ok(Self { origin, address, life })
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
        self.life.stop.cancel();
        self.life.tasks.close();
        self.life.tasks.wait().await;
    }

    /// Resolves when the proxy ends, with the cause unless it was asked to.
    pub async fn ended(&self) -> Option<&str> {
        self.life.stop.cancelled().await;
        self.life.failure.get().map(String::as_str)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.life.stop.cancel();
    }
}

pub fn boxed(body: impl hyper::body::Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static) -> Body {
    body.map_err(Into::into).boxed_unsync()
}

fn whole(content: impl Into<Bytes>) -> Body {
    boxed(Full::new(content.into()))
}
