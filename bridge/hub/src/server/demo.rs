//! A small app with planted bugs, for a first try.

use std::{io, sync::Arc};

use http_body_util::{BodyExt, Limited};
use hyper::{Method, StatusCode};
use parking_lot::Mutex;
use rust_embed::Embed;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::web::{self, Endpoint, Request, Response};
use crate::{registry::Route, services::Hub};

#[derive(Embed)]
#[folder = "demo"]
struct Files;

#[derive(Default)]
pub struct Demo(Mutex<Option<(String, AbortOnDropHandle<()>)>>);

impl Demo {
    /// Starts serving, once. `port` is what its tabs count as having dialled.
    pub fn url(&self, hub: &Arc<Hub>, port: u16) -> io::Result<String> {
        let mut running = self.0.lock();
        if let Some((url, _)) = &*running {
            return Ok(url.clone());
        }
        // The same port each time, so that an open demo tab finds the next hub's demo.
        let listeners = tabwire_proxy::bind_loopback(port - 1).or_else(|_| tabwire_proxy::bind_loopback(0))?;
        let url = format!("http://localhost:{}/", listeners[0].local_addr()?.port());
        let (hub, endpoint) = (hub.clone(), Endpoint::Own(Route { port, is_demo: true, ..Route::default() }));
        *running = Some((
            url.clone(),
            web::serve_http(listeners, move |request| respond(hub.clone(), endpoint.clone(), request)),
        ));
        Ok(url)
    }
}

async fn respond(hub: Arc<Hub>, endpoint: Endpoint, request: Request) -> Response {
    let path = request.uri().path().to_owned();
    if path == "/api/invoices" && request.method() == Method::POST {
        return create_invoice(request).await;
    }
    let is_socket = request.headers().contains_key(hyper::header::UPGRADE);
    let file = if path == "/" { "/index.html" } else { &path };
    match web::embedded_file::<Files>(file, &request).filter(|_| !is_socket) {
        Some(response) => response,
        None => web::respond(&hub, &endpoint, &path, request).await,
    }
}

async fn create_invoice(request: Request) -> Response {
    let body =
        Limited::new(request.into_body(), 10_000).collect().await.map(|body| body.to_bytes()).unwrap_or_default();
    let invoice: Value = serde_json::from_slice(&body).unwrap_or_default();
    let (status, answer) = if invoice["amount"].is_number() {
        (StatusCode::CREATED, invoice)
    } else {
        (StatusCode::UNPROCESSABLE_ENTITY, json!({ "error": "amount must be a number" }))
    };
    web::typed(status, "application/json", answer.to_string().into())
}
