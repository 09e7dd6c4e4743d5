//! Opens a connection to a URI's host.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use futures_util::future::BoxFuture;
use hyper::{Uri, http::uri::Scheme};
use hyper_util::{
    client::legacy::connect::{Connected, Connection, HttpConnector, dns::Name},
    rt::TokioIo,
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    sync::OnceCell,
};
use tokio_rustls::{TlsConnector, client::TlsStream, rustls::pki_types::ServerName};
use tower_service::Service;

use super::trust::Trust;
use crate::BoxError;

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
/// Windows takes two seconds to refuse a connection, so the other loopback is tried meanwhile.
const HEAD_START: Duration = Duration::from_millis(25);

/// `localhost` and its subdomains are both loopback addresses, whatever the system's resolver says.
pub(crate) async fn addresses_of(host: &str) -> io::Result<Vec<SocketAddr>> {
    if tabwire_protocol::host::is_localhost_name(host) {
        let loopbacks: [IpAddr; 2] = [Ipv6Addr::LOCALHOST.into(), Ipv4Addr::LOCALHOST.into()];
        return Ok(loopbacks.map(|address| SocketAddr::new(address, 0)).into());
    }
    Ok(tokio::net::lookup_host((host.trim_matches(['[', ']']), 0)).await?.collect())
}

#[derive(Clone)]
struct Resolver;

impl Service<Name> for Resolver {
    type Response = std::vec::IntoIter<SocketAddr>;
    type Error = io::Error;
    type Future = BoxFuture<'static, io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, name: Name) -> Self::Future {
        Box::pin(async move { Ok(addresses_of(name.as_str()).await?.into_iter()) })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the TLS handshake failed")]
pub(super) struct HandshakeFailed(#[source] io::Error);

pub(super) trait Transport: AsyncRead + AsyncWrite + Send {}
impl Transport for TcpStream {}
impl Transport for TlsStream<TcpStream> {}

impl Connection for Pin<Box<dyn Transport>> {
    fn connected(&self) -> Connected {
        Connected::new()
    }
}

#[derive(Clone)]
pub(super) struct Dialler {
    tcp: HttpConnector<Resolver>,
    trust: Trust,
    tls: Arc<OnceCell<TlsConnector>>,
}

impl Dialler {
    pub(super) fn new(trust: Trust) -> Self {
        let mut tcp = HttpConnector::new_with_resolver(Resolver);
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_happy_eyeballs_timeout(Some(HEAD_START));
        Self { tcp, trust, tls: Arc::default() }
    }

    async fn dial(mut self, uri: Uri) -> Result<Pin<Box<dyn Transport>>, BoxError> {
        let tcp = self.tcp.call(uri.clone()).await?.into_inner();
        if uri.scheme() != Some(&Scheme::HTTPS) {
            return Ok(Box::pin(tcp));
        }
        let name = ServerName::try_from(uri.host().unwrap_or_default().trim_matches(['[', ']']).to_owned())?;
        let trust = self.trust;
        let tls = self.tls.get_or_try_init(|| tokio::task::spawn_blocking(move || trust.connector())).await?;
        Ok(Box::pin(tls.connect(name, tcp).await.map_err(HandshakeFailed)?))
    }
}

impl Service<Uri> for Dialler {
    type Response = TokioIo<Pin<Box<dyn Transport>>>;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Self::Response, BoxError>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, uri: Uri) -> Self::Future {
        let dialling = self.clone().dial(uri);
        Box::pin(async { Ok(TokioIo::new(tokio::time::timeout(CONNECT_LIMIT, dialling).await??)) })
    }
}
