//! Binds the proxy's port, and keeps it open.

use std::{
    collections::VecDeque,
    convert::Infallible,
    io::{self, ErrorKind, Read},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    path::Path,
    sync::Arc,
    time::Duration,
};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::{Instant, sleep, timeout},
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        self, ServerConfig,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

use crate::{BoxError, Error, Identity, client::ciphers, forward::Forwarder};

const PORTS_TO_TRY: usize = 200;
/// The one high port that browsers refuse: https://fetch.spec.whatwg.org/#port-blocking
const BLOCKED_PORT: u16 = 10_080;
const RESTARTS_PER_MINUTE: usize = 5;
const RESTART_PAUSE: Duration = Duration::from_millis(500);
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// Longer than browsers keep an idle connection, so that they are the ones to close it.
const IDLE_LIMIT: Duration = Duration::from_secs(360);
const LARGEST_PEM: u64 = 1 << 20;

/// Takes the first free port. The target's own may be free just now, and a proxy on it would call itself.
pub fn bind_from(first: u16, target_port: Option<u16>) -> Result<(SocketAddr, Vec<TcpListener>), Error> {
    let usable = |port: &u16| *port != BLOCKED_PORT && Some(*port) != target_port;
    for port in (first..=u16::MAX).take(PORTS_TO_TRY).filter(usable) {
        match bind_loopback(port).and_then(|listeners| Ok((listeners[0].local_addr()?, listeners))) {
            Err(cause) if cause.kind() == ErrorKind::AddrInUse => {}
            // Windows keeps whole ranges for Hyper-V.
            Err(cause) if cfg!(windows) && cause.kind() == ErrorKind::PermissionDenied => {}
            result => return result.map_err(|cause| Error::Listen { port, cause }),
        }
    }
    Err(Error::Listen { port: first, cause: io::Error::other("it and the ports after it are in use") })
}

/// Binds both loopback addresses, since `localhost` may mean either. Port 0 takes any free one.
pub fn bind_loopback(port: u16) -> io::Result<Vec<TcpListener>> {
    // macOS lets a loopback listener shadow another program's wildcard one.
    if cfg!(target_os = "macos") && port != 0 && std::net::TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok() {
        return Err(ErrorKind::AddrInUse.into());
    }
    let v4 = bind((Ipv4Addr::LOCALHOST, port).into())?;
    match bind((Ipv6Addr::LOCALHOST, v4.local_addr()?.port()).into()) {
        Ok(v6) => Ok(vec![v4, v6]),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
        // Any other failure means that this machine has no IPv6.
        Err(_) => Ok(vec![v4]),
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let listener = std::net::TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    TcpListener::from_std(listener)
}

pub fn tls_acceptor(Identity { certificate, key }: &Identity) -> Result<TlsAcceptor, Error> {
    let chain = read_pem::<CertificateDer>(certificate, "it holds no certificate")?;
    let private_key = read_pem::<PrivateKeyDer>(key, "it holds no private key")?.swap_remove(0);
    let config = ServerConfig::builder_with_provider(ciphers())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, private_key));
    let explained = |error| match error {
        rustls::Error::InconsistentKeys(_) => "it is not that certificate's key".into(),
        other => BoxError::from(other),
    };
    Ok(Arc::new(config.map_err(|error| Error::Identity { file: key.clone(), cause: explained(error) })?).into())
}

fn read_pem<T: PemObject>(file: &Path, when_empty: &str) -> Result<Vec<T>, Error> {
    let read = || -> Result<_, BoxError> {
        // Opening a pipe would wait for ever.
        if !file.metadata()?.is_file() {
            return Err("it is not a file".into());
        }
        let mut bytes = Vec::new();
        std::fs::File::open(file)?.take(LARGEST_PEM).read_to_end(&mut bytes)?;
        let pem = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let objects = T::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>()?;
        if objects.is_empty() { Err(when_empty.into()) } else { Ok(objects) }
    };
    read().map_err(|cause| Error::Identity { file: file.to_owned(), cause })
}

/// Ends the whole proxy once its listener cannot be kept open.
pub async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, forwarder: Arc<Forwarder>) {
    let tasks = &forwarder.tasks;
    let on_connection = |stream| tasks.spawn(serve_connection(stream, tls.clone(), forwarder.clone()));
    let Err(cause) = keep_listening(listener, RESTART_PAUSE, on_connection).await;
    let _ = tasks
        .failure
        .set(format!("its listener failed again after {RESTARTS_PER_MINUTE} restarts in a minute ({cause})"));
    tasks.stop.cancel();
}

async fn keep_listening(
    first: TcpListener,
    pause: Duration,
    on_connection: impl Fn(TcpStream),
) -> io::Result<Infallible> {
    let address = first.local_addr()?;
    let mut listener = Ok(first);
    let mut restarts = VecDeque::new();
    loop {
        let cause = match listener {
            Ok(listener) => accept_until_failure(listener, &on_connection).await,
            Err(cause) => cause,
        };
        restarts.retain(|at: &Instant| at.elapsed() < Duration::from_secs(60));
        if restarts.len() == RESTARTS_PER_MINUTE {
            return Err(cause);
        }
        tracing::warn!("the proxy on {address} restarts: {cause}");
        restarts.push_back(Instant::now());
        sleep(pause * restarts.len() as u32).await;
        listener = bind(address);
    }
}

async fn accept_until_failure(listener: TcpListener, on_connection: impl Fn(TcpStream)) -> io::Error {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => on_connection(stream),
            Err(error) if matches!(error.kind(), ErrorKind::ConnectionAborted | ErrorKind::ConnectionReset) => {}
            Err(error) => return error,
        }
    }
}

async fn serve_connection(stream: TcpStream, tls: Option<TlsAcceptor>, forwarder: Arc<Forwarder>) {
    let _ = stream.set_nodelay(true);
    let Some(tls) = tls else { return serve_http(stream, &forwarder).await };
    if let Ok(Ok(stream)) = timeout(HANDSHAKE_LIMIT, tls.accept(stream)).await {
        serve_http(stream, &forwarder).await;
    }
}

/// A connection's error concerns that connection only.
async fn serve_http(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, forwarder: &Forwarder) {
    let service = service_fn(|request| async { Ok::<_, Infallible>(forwarder.answer(request).await) });
    let mut builder = http1::Builder::new();
    builder.preserve_header_case(true).auto_date_header(false);
    builder.timer(TokioTimer::new()).header_read_timeout(IDLE_LIMIT);
    let _ = builder.serve_connection(TokioIo::new(stream), service).with_upgrades().await;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_port_in_use_and_the_targets_own_are_passed_over() {
        let (taken, _listeners) = bind_from(0, None).unwrap();
        let (address, _) = bind_from(taken.port(), Some(taken.port() + 1)).unwrap();
        assert!(address.port() > taken.port() + 1 && address.ip().is_loopback());
    }

    /// On Linux, shutting a listening socket down makes `accept` fail.
    #[cfg(target_os = "linux")]
    fn break_listener(listener: &TcpListener) -> std::net::TcpStream {
        let twin = std::net::TcpStream::from(std::os::fd::AsFd::as_fd(listener).try_clone_to_owned().unwrap());
        twin.shutdown(std::net::Shutdown::Read).unwrap();
        twin
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn a_failed_listener_restarts() {
        let (address, mut listeners) = bind_from(0, None).unwrap();
        let listener = listeners.swap_remove(0);
        break_listener(&listener);
        assert!(TcpStream::connect(address).await.is_err());
        let (accepted, mut connections) = tokio::sync::mpsc::unbounded_channel();
        tokio::spawn(keep_listening(listener, Duration::ZERO, move |stream| accepted.send(stream).unwrap()));
        while TcpStream::connect(address).await.is_err() {}
        assert!(connections.recv().await.is_some());
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn a_listener_that_keeps_failing_gives_up() {
        let (address, mut listeners) = bind_from(0, None).unwrap();
        let listener = listeners.swap_remove(0);
        break_listener(&listener);
        let _squatter = bind(address).unwrap();
        let Err(cause) = keep_listening(listener, Duration::ZERO, drop).await;
        assert_eq!(cause.kind(), ErrorKind::AddrInUse);
    }
}
