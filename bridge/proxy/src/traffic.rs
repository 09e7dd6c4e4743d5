//! Watches requests and responses go by, and tells the owner of those worth knowing.

use std::{
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    task::{Context, Poll, ready},
    time::{Instant, SystemTime},
};

use bytes::Bytes;
use hyper::{
    Method, Request, Response, StatusCode,
    body::{Body as _, Frame, Incoming, SizeHint},
    header::USER_AGENT,
};
use parking_lot::Mutex;
use tabwire_protocol::dev_tools::is_dev_tool_path;

use crate::{
    Body, BoxError, Owner, boxed,
    client::{OWN_USER_AGENT, root_cause},
    exchange::{Exchange, Message},
    headers::{self, SEC_FETCH_DEST},
};

/// Browsers ask every site for these, so their absence is no failure of the app.
const ASKED_BY_BROWSERS: [&str; 2] = ["/favicon.ico", "/.well-known/appspecific/com.chrome.devtools.json"];

/// Reports its exchange as aborted if it is dropped before the end.
pub struct Recording {
    owner: Arc<dyn Owner>,
    began: Instant,
    /// Shared with the request's body, and gone once reported or discarded.
    exchange: Arc<Mutex<Option<Exchange>>>,
}

impl Recording {
    pub fn begin(owner: Arc<dyn Owner>, request: Request<Incoming>, url: String) -> (Self, Request<Body>) {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let is_own = headers::text(request.headers(), USER_AGENT) == Some(OWN_USER_AGENT);
        let path = request.uri().path();
        let is_apps = !is_own && !ASKED_BY_BROWSERS.contains(&path) && !is_dev_tool_path(path);
        let exchange = Arc::new(Mutex::new(is_apps.then(|| Exchange {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            started: SystemTime::now(),
            method: request.method().clone(),
            url,
            request: Message::new(request.headers()),
            response: None,
            duration: None,
            error: None,
        })));
        let shared = exchange.clone();
        let observe = move |frame: Frame<Bytes>| {
            if let Some(exchange) = &mut *shared.lock() {
                exchange.request.observe(&frame);
            }
            frame
        };
        let request = request.map(|body| boxed(http_body_util::BodyExt::map_frame(body, observe)));
        (Self { owner, began: Instant::now(), exchange }, request)
    }

    pub fn fail(self, error: String) {
        self.finish(Some(error));
    }

    pub fn discard(self) {
        self.exchange.lock().take();
    }

    pub fn follow(self, response: Response<Body>, is_head: bool) -> Response<Body> {
        let media_type = headers::media_type(response.headers());
        {
            let mut slot = self.exchange.lock();
            slot.take_if(|exchange| is_loaded_file(exchange, response.status(), &media_type));
            let Some(exchange) = &mut *slot else { return response };
            exchange.response = Some((response.status(), Message::new(response.headers())));
            if media_type == "text/event-stream" {
                self.owner.record(exchange.clone());
            }
        }
        if is_head || response.body().is_end_stream() {
            self.finish(None);
            return response;
        }
        response.map(|body| boxed(Recorded { body, recording: self }))
    }

    fn finish(&self, error: Option<String>) {
        let Some(mut exchange) = self.exchange.lock().take() else { return };
        exchange.request.decompress();
        if let Some((_, response)) = &mut exchange.response {
            response.decompress();
        }
        self.owner.record(Exchange { duration: Some(self.began.elapsed()), error, ..exchange });
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // Leaving a page cuts off its streams and pending files, which is no fault.
        self.exchange
            .lock()
            .take_if(|exchange| exchange.response.is_none() && is_loaded_file(exchange, StatusCode::OK, ""));
        let answered = self.exchange.lock().as_ref().is_none_or(|exchange| exchange.response.is_some());
        self.finish((!answered).then(|| "aborted".into()));
    }
}

/// A script, style sheet, image or font that a page loaded. A dev server sends thousands, which would drown the rest.
fn is_loaded_file(exchange: &Exchange, status: StatusCode, media_type: &str) -> bool {
    let request = &exchange.request.headers;
    if exchange.method != Method::GET || status.as_u16() >= 400 || headers::asks_for_document(request) {
        return false;
    }
    match headers::text(request, SEC_FETCH_DEST) {
        Some(destination) => destination != "empty",
        // An insecure origin, where only the type can tell.
        None => {
            let kinds = ["javascript", "css", "image/", "font", "audio/", "video/", "wasm"];
            media_type.is_empty() || kinds.iter().any(|kind| media_type.contains(kind))
        }
    }
}

struct Recorded {
    body: Body,
    recording: Recording,
}

impl hyper::body::Body for Recorded {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        let next = ready!(Pin::new(&mut self.body).poll_frame(context));
        if let Some(Ok(frame)) = &next
            && let Some(Exchange { response: Some((_, response)), .. }) = &mut *self.recording.exchange.lock()
        {
            response.observe(frame);
        }
        match &next {
            Some(Err(error)) => {
                self.recording.finish(Some(format!("the response broke off: {}", root_cause(&**error))))
            }
            Some(Ok(_)) if !self.body.is_end_stream() => {}
            _ => self.recording.finish(None),
        }
        Poll::Ready(next)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
