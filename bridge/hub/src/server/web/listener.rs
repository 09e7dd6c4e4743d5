//! HTTP on loopback only, with the Host check that stops DNS rebinding.

use std::{convert::Infallible, sync::Arc, time::Duration};

use hyper::{StatusCode, header, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{net::TcpListener, sync::Semaphore, task::JoinSet};
use tokio_util::task::AbortOnDropHandle;

use super::http::{Request, Response, header_text, plain};
use crate::registry::Origin;

/// Per port. A socket that has become a tab's no longer counts.
const MAX_CONNECTIONS: usize = 256;

/// Serves until the handle is dropped.
pub fn serve_http<Answer: Future<Output = Response> + Send + 'static>(
    listeners: Vec<TcpListener>,
    handler: impl Fn(Request) -> Answer + Clone + Send + Sync + 'static,
) -> AbortOnDropHandle<()> {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let accepting = listeners.into_iter().map(move |listener| accept(listener, places.clone(), handler.clone()));
    let accepting = futures_util::future::join_all(accepting);
    AbortOnDropHandle::new(tokio::spawn(async { drop(accepting.await) }))
}

async fn accept<Answer: Future<Output = Response> + Send + 'static>(
    listener: TcpListener,
    places: Arc<Semaphore>,
    handler: impl Fn(Request) -> Answer + Clone + Send + Sync + 'static,
) {
    let mut connections = JoinSet::new();
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely: let some close.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let handler = handler.clone();
        let service = service_fn(move |request: Request| {
            let answer = has_loopback_host(&request).then(|| handler(request));
            async move {
                Ok::<_, Infallible>(match answer {
                    Some(answer) => answer.await,
                    None => plain(StatusCode::FORBIDDEN, "Tabwire answers only to localhost, 127.0.0.1 and [::1]."),
                })
            }
        });
        while connections.try_join_next().is_some() {}
        connections.spawn(async move {
            let connection =
                http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service);
            let _ = connection.with_upgrades().await;
            drop(place);
        });
    }
}

fn has_loopback_host(request: &Request) -> bool {
    let host = header_text(request, header::HOST);
    !host.contains(['@', '/', '\\', '#', '?'])
        && Origin::parse(&format!("http://{host}")).is_ok_and(|host| host.is_loopback())
}
