//! A request and its response, as the owner is told of them.

use std::time::{Duration, SystemTime};

use bytes::Bytes;
use futures_util::FutureExt;
use hyper::{
    HeaderMap, Method, StatusCode,
    body::Frame,
    header::{ORIGIN, REFERER},
};
use tokio::io::AsyncReadExt;

use crate::{compression, headers::SEC_FETCH_DEST};

/// More than the 10 KB that is logged, so that a secret lying across that cut is still recognised.
const SAMPLE_BYTES: usize = 12 << 10;

/// A stream is reported twice under one `id`: when it opens and when it ends.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub id: u64,
    pub started: SystemTime,
    pub method: Method,
    /// As the browser asked for it.
    pub url: String,
    pub request: Message,
    pub response: Option<(StatusCode, Message)>,
    /// `None` while it goes on.
    pub duration: Option<Duration>,
    pub error: Option<String>,
}

impl Exchange {
    /// Whether a page in a browser made it, rather than a tool such as curl or another server.
    pub fn is_from_page(&self) -> bool {
        [SEC_FETCH_DEST, REFERER, ORIGIN].iter().any(|name| self.request.headers.contains_key(name))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Message {
    pub headers: HeaderMap,
    /// The start of the body, decompressed.
    pub sample: Vec<u8>,
    /// How many bytes of body passed.
    pub size: u64,
}

impl Message {
    pub(crate) fn new(headers: &HeaderMap) -> Self {
        Self { headers: headers.clone(), ..Self::default() }
    }

    /// How long the body is once decompressed, if that is known.
    pub fn plain_size(&self) -> Option<u64> {
        if compression::codings(&self.headers)?.is_empty() {
            return Some(self.size);
        }
        let sampled = self.sample.len() as u64;
        (self.size.max(sampled) < SAMPLE_BYTES as u64).then_some(sampled)
    }

    pub(crate) fn observe(&mut self, frame: &Frame<Bytes>) {
        let Some(data) = frame.data_ref() else { return };
        self.size += data.len() as u64;
        self.sample.extend_from_slice(&data[..data.len().min(SAMPLE_BYTES - self.sample.len())]);
    }

    pub(crate) fn decompress(&mut self) {
        let Some(codings) = compression::codings(&self.headers).filter(|codings| !codings.is_empty()) else { return };
        let mut plain = Vec::new();
        // A sample ends in mid-stream, and what comes before that error is good.
        let decoder = compression::decode(Box::pin(&self.sample[..]), &codings);
        let _ = decoder.take(SAMPLE_BYTES as u64).read_to_end(&mut plain).now_or_never();
        self.sample = plain;
    }
}
