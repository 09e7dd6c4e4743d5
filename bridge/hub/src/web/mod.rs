//! What pages reach over HTTP: the scripts, the WebSocket and the beacon.

mod arrival;
mod listener;
mod scripts;
mod socket;

use std::{io, sync::Arc};

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    Method, StatusCode,
    body::Incoming,
    header::{self, HeaderName, HeaderValue},
};
use tabwire_protocol::json::mend_surrogates;
pub use tabwire_proxy::bind_loopback;
use tokio_util::task::AbortOnDropHandle;

use self::arrival::Arrival;
pub use self::{arrival::Entrance, listener::serve_http, scripts::embedded_file};
use crate::{hub::Hub, origin::Origin};

/// Twice what browsers let a page send.
const MAX_BEACON: usize = 128 << 10;

pub type Request = hyper::Request<Incoming>;
pub type Response = hyper::Response<Full<Bytes>>;

pub fn listen_for_pages(hub: &Arc<Hub>, port: u16) -> io::Result<AbortOnDropHandle<()>> {
    let hub = hub.clone();
    Ok(serve_http(bind_loopback(port)?, move |request| {
        let (hub, path) = (hub.clone(), request.uri().path().to_owned());
        async move { respond(&hub, &Entrance::Port(port), &path, request).await }
    }))
}

/// Answers a request whose Host was checked. `path` is what follows the prefix under which these routes are mounted.
pub async fn respond(hub: &Arc<Hub>, entrance: &Entrance, path: &str, request: Request) -> Response {
    let is_socket = header_text(&request, header::UPGRADE).eq_ignore_ascii_case("websocket");
    let is_beacon = request.method() == Method::POST && path == "/tabwire/beacon";
    if is_socket || is_beacon {
        let Some(arrival) = Arrival::of(hub, entrance, &request) else {
            return plain(StatusCode::FORBIDDEN, "This origin may not connect to Tabwire.");
        };
        return if is_socket { socket::accept(arrival, request) } else { take_beacon(arrival, request).await };
    }
    let mut response = match (request.method(), path) {
        (&Method::GET, "/tabwire/ping") => ping(hub, &request),
        (&Method::GET, _) if let Some(module) = hub.evaluated_code.module(path) => {
            typed(StatusCode::OK, "text/javascript; charset=utf-8", module.into())
        }
        (&Method::GET | &Method::HEAD, _) => scripts::respond(path, &request),
        _ => plain(StatusCode::METHOD_NOT_ALLOWED, "Tabwire does not take this method here."),
    };
    // The scripts are public, and pages of any origin load them, cross-origin isolated ones too.
    response.headers_mut().extend([
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*")),
        (HeaderName::from_static("cross-origin-resource-policy"), HeaderValue::from_static("cross-origin")),
    ]);
    response
}

/// 204 invites the page to connect. A denied one gets 202, which unlike an error leaves its console quiet.
fn ping(hub: &Hub, request: &Request) -> Response {
    let denied = Origin::parse(header_text(request, header::ORIGIN)).is_ok_and(|origin| hub.state().denies(&origin));
    plain(if denied { StatusCode::ACCEPTED } else { StatusCode::NO_CONTENT }, "")
}

async fn take_beacon(arrival: Arrival, request: Request) -> Response {
    let Ok(body) = Limited::new(request.into_body(), MAX_BEACON).collect().await else {
        return plain(StatusCode::PAYLOAD_TOO_LARGE, "A beacon may have 128 KB.");
    };
    let Ok(beacon) = serde_json::from_str(&mend_surrogates(&String::from_utf8_lossy(&body.to_bytes()))) else {
        return plain(StatusCode::BAD_REQUEST, "This is not a Tabwire beacon.");
    };
    if arrival.take_beacon(beacon).await {
        plain(StatusCode::NO_CONTENT, "")
    } else {
        plain(StatusCode::FORBIDDEN, "This origin is not allowed yet.")
    }
}

pub fn header_text(request: &Request, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

pub fn plain(status: StatusCode, text: &'static str) -> Response {
    typed(status, "text/plain; charset=utf-8", text.into())
}

pub fn typed(status: StatusCode, content_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
