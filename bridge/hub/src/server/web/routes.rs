//! Which request gets which answer.

use std::{
    io,
    sync::{Arc, Weak},
};

use futures_util::future::BoxFuture;
use http_body_util::{BodyExt, Limited};
use hyper::{
    Method, StatusCode,
    header::{self, HeaderName, HeaderValue},
};
use tabwire_protocol::json::replace_lone_surrogates;
use tabwire_proxy::bind_loopback;
use tokio_util::task::AbortOnDropHandle;

use super::{
    admission::{Endpoint, PageAdmission},
    http::{Request, Response, header_text, plain, typed},
    listener::serve_http,
    scripts, socket,
};
use crate::{
    registry::{Origin, Route},
    services::{Hub, PageServer},
};

/// Twice what browsers let a page send.
const MAX_BEACON: usize = 128 << 10;

#[derive(Clone)]
pub struct WebServer(pub Weak<Hub>);

impl WebServer {
    async fn answer(self, endpoint: Endpoint, path: String, request: Request) -> Response {
        match self.0.upgrade() {
            Some(hub) => respond(&hub, &endpoint, &path, request).await,
            None => plain(StatusCode::SERVICE_UNAVAILABLE, "Tabwire has stopped."),
        }
    }
}

impl PageServer for WebServer {
    fn listen(&self, port: u16) -> io::Result<AbortOnDropHandle<()>> {
        let server = self.clone();
        Ok(serve_http(bind_loopback(port)?, move |request| {
            server.clone().answer(Endpoint::Port(port), request.uri().path().to_owned(), request)
        }))
    }

    fn respond(&self, route: Route, path: String, request: Request) -> BoxFuture<'static, Response> {
        Box::pin(self.clone().answer(Endpoint::Own(route), path, request))
    }
}

/// Answers a request whose Host was checked. `path` is what follows the prefix under which these routes are mounted.
pub async fn respond(hub: &Arc<Hub>, endpoint: &Endpoint, path: &str, request: Request) -> Response {
    let is_socket = header_text(&request, header::UPGRADE).eq_ignore_ascii_case("websocket");
    let is_beacon = request.method() == Method::POST && path == "/tabwire/beacon";
    if is_socket || is_beacon {
        let Some(admission) = PageAdmission::of(hub, endpoint, &request) else {
            return plain(StatusCode::FORBIDDEN, "This origin may not connect to Tabwire.");
        };
        return if is_socket { socket::accept(admission, request) } else { take_beacon(admission, request).await };
    }
    let mut response = match (request.method(), path) {
        (&Method::GET, "/tabwire/ping") => ping(hub, &request),
        (&Method::GET, _) if let Some(module) = hub.evaluations.module(path) => {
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
    let denied = Origin::parse(header_text(request, header::ORIGIN)).is_ok_and(|origin| hub.registry().denies(&origin));
    plain(if denied { StatusCode::ACCEPTED } else { StatusCode::NO_CONTENT }, "")
}

async fn take_beacon(admission: PageAdmission, request: Request) -> Response {
    let Ok(body) = Limited::new(request.into_body(), MAX_BEACON).collect().await else {
        return plain(StatusCode::PAYLOAD_TOO_LARGE, "A beacon may have 128 KB.");
    };
    let Ok(beacon) = serde_json::from_str(&replace_lone_surrogates(&String::from_utf8_lossy(&body.to_bytes()))) else {
        return plain(StatusCode::BAD_REQUEST, "This is not a Tabwire beacon.");
    };
    if admission.take_beacon(beacon).await {
        plain(StatusCode::NO_CONTENT, "")
    } else {
        plain(StatusCode::FORBIDDEN, "This origin is not allowed yet.")
    }
}
