//! Undoes `Content-Encoding` while streaming.

use std::pin::Pin;

use async_compression::tokio::bufread::{BrotliDecoder, GzipDecoder, ZlibDecoder, ZstdDecoder};
use hyper::{HeaderMap, header::CONTENT_ENCODING};
use tokio::io::{AsyncBufRead, BufReader};

use crate::headers;

const MOST_CODINGS: usize = 4;

pub type Reader<'a> = Pin<Box<dyn AsyncBufRead + Send + 'a>>;

#[derive(Clone, Copy)]
pub enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
}

/// In the order applied; `None` if they cannot be undone.
pub fn codings(headers: &HeaderMap) -> Option<Vec<Coding>> {
    let named = |name: String| match name.as_str() {
        "gzip" | "x-gzip" => Some(Coding::Gzip),
        "deflate" => Some(Coding::Deflate),
        "br" => Some(Coding::Brotli),
        "zstd" => Some(Coding::Zstd),
        _ => None,
    };
    let names = headers::list(headers, CONTENT_ENCODING).filter(|name| name != "identity");
    names.map(named).collect::<Option<Vec<_>>>().filter(|codings| codings.len() <= MOST_CODINGS)
}

pub fn decode<'a>(reader: Reader<'a>, codings: &[Coding]) -> Reader<'a> {
    codings.iter().rev().fold(reader, |reader, coding| match coding {
        Coding::Gzip => Box::pin(BufReader::new(GzipDecoder::new(reader))),
        Coding::Deflate => Box::pin(BufReader::new(ZlibDecoder::new(reader))),
        Coding::Brotli => Box::pin(BufReader::new(BrotliDecoder::new(reader))),
        Coding::Zstd => Box::pin(BufReader::new(ZstdDecoder::new(reader))),
    })
}
