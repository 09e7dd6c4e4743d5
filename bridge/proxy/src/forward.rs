//! One request's way through the proxy.

use std::sync::Arc;

use hyper::{
    Method, Request, Response, StatusCode, Version,
    body::Incoming,
    header::{CACHE_CONTROL, HOST, HeaderValue, LOCATION, TRANSFER_ENCODING, UPGRADE},
    http::uri::{Authority, PathAndQuery},
    upgrade::OnUpgrade,
};
use hyper_util::rt::TokioIo;

use crate::{
    Body, Client, Owner, RESERVED_PATH, body::own_response, boxed, headers, inject, outage, redirects::Redirects,
    route::Route, tasks::Tasks, traffic::Recording,
};

pub struct Forwarder {
    pub route: Route,
    pub client: Client,
    pub owner: Arc<dyn Owner>,
    pub tasks: Tasks,
    pub redirects: Redirects,
}

impl Forwarder {
    pub async fn answer(&self, request: Request<Incoming>) -> Response<Body> {
        let Some(own_origin) = self.origin_named_by(&request) else {
            let advice = format!("This Tabwire proxy does not answer to that host name. Open {}", self.route.origin());
            return own_response(StatusCode::FORBIDDEN, "text/plain", advice);
        };
        let Some(path) = request.uri().path_and_query().cloned() else {
            return own_response(StatusCode::BAD_REQUEST, "text/plain", "The request names no path.".into());
        };
        match path.path().strip_prefix(RESERVED_PATH) {
            Some(outage::WAIT_PATH) => outage::wait_for_target(&self.route, &self.client).await,
            Some(rest) if rest.is_empty() || rest.starts_with('/') => self.owner.serve_reserved(request).await,
            _ => self.forward(request, path, &own_origin).await,
        }
    }

    /// `None` for a foreign `Host`, which is how DNS rebinding looks.
    fn origin_named_by(&self, request: &Request<Incoming>) -> Option<String> {
        let named = headers::text(request.headers(), HOST).filter(|named| !named.contains('@'))?;
        let host = named.parse::<Authority>().ok()?.host().to_ascii_lowercase();
        let allowed = host == self.route.host || (self.route.is_local && self.owner.allows_host(&host));
        allowed.then(|| format!("{}://{named}", self.route.scheme))
    }

    async fn forward(&self, mut request: Request<Incoming>, path: PathAndQuery, own_origin: &str) -> Response<Body> {
        let is_websocket = headers::list(request.headers(), UPGRADE).any(|protocol| protocol == "websocket");
        let browser_side = is_websocket.then(|| hyper::upgrade::on(&mut request));
        let is_document = !is_websocket && headers::asks_for_document(request.headers());
        let is_head = request.method() == Method::HEAD;
        let url = format!("{own_origin}{path}");
        let chain = self.redirects.chain_of(&url, request.headers());
        let (recording, mut request) = Recording::begin(self.owner.clone(), request, url);

        *request.uri_mut() = self.route.upstream(path);
        *request.version_mut() = Version::HTTP_11;
        self.route.address_to_target(request.headers_mut(), own_origin);
        if !is_websocket {
            headers::remove_hop_by_hop(request.headers_mut());
        }
        if is_document {
            inject::ask_for_plain_document(request.headers_mut());
        }

        let mut response = match self.client.send(request).await {
            Ok(response) => response.map(boxed),
            Err(error) => {
                recording.fail(format!("{}: {error}", self.route.target));
                return outage::explain(&self.route, &self.client, &error, is_document).await;
            }
        };
        *response.version_mut() = Version::HTTP_11;
        if let Some(browser_side) = browser_side.filter(|_| response.status() == StatusCode::SWITCHING_PROTOCOLS) {
            recording.discard();
            self.tasks.spawn(tunnel(browser_side, hyper::upgrade::on(&mut response)));
            return response;
        }
        headers::remove_hop_by_hop(response.headers_mut());
        response.headers_mut().remove(TRANSFER_ENCODING);
        self.route.address_to_browser(response.headers_mut(), own_origin);
        if let Some(chain) = chain {
            let is_navigation = chain.is_navigation;
            if let Some(cycle) = self.redirects.answered(chain, &response) {
                recording.fail(format!("redirect loop: {cycle}"));
                return if is_navigation { outage::redirect_loop(&self.route, &cycle) } else { response };
            }
            // A loop of redirects that the browser has cached would never come by here.
            if is_navigation && response.status().is_redirection() && response.headers().contains_key(LOCATION) {
                response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
            }
        }
        let mut response = recording.follow(response, is_head);
        if !inject::is_html(&response) {
            return response;
        }
        inject::vary_by_destination(response.headers_mut());
        if is_document { inject::into_document(response, own_origin, &self.route.target) } else { response }
    }
}

async fn tunnel(browser_side: OnUpgrade, target_side: OnUpgrade) {
    if let Ok((browser, target)) = tokio::try_join!(browser_side, target_side) {
        let _ = tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut TokioIo::new(target)).await;
    }
}
