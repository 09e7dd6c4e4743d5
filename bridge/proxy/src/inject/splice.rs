//! Puts a tag first into a document's head, as the document streams by.
//!
//! The tokenizer only finds the place. The bytes that go out are the original ones, so no charset can be harmed.

use std::sync::Arc;

use bytes::{BufMut, Bytes, BytesMut};
use lol_html::{
    OutputSink, doc_text, element,
    send::{HtmlRewriter, Settings},
};
use parking_lot::Mutex;

/// One unfinished comment or tag may be this long. Beyond it, the tag goes in before that token.
const MOST_HELD: usize = 1 << 20;

pub struct Splicer {
    tag: String,
    declared: Units,
    /// Received, and not yet passed on.
    held: BytesMut,
    stage: Stage,
}

enum Stage {
    AwaitingMark,
    Searching(Box<Search>),
    Done,
}

/// How ASCII is written in a document.
#[derive(Clone, Copy)]
enum Units {
    Bytes,
    Utf16Le,
    Utf16Be,
}

impl Units {
    fn width(self) -> usize {
        if matches!(self, Self::Bytes) { 1 } else { 2 }
    }

    /// Markup is ASCII, so one letter can stand for all else.
    fn narrow(self, unit: &[u8]) -> u8 {
        match (self, unit) {
            (Self::Bytes, &[byte]) | (Self::Utf16Le, &[byte, 0]) | (Self::Utf16Be, &[0, byte]) if byte.is_ascii() => {
                byte
            }
            _ => b'x',
        }
    }

    fn widen(self, ascii: &str, out: &mut BytesMut) {
        ascii.bytes().for_each(|byte| match self {
            Self::Bytes => out.put_u8(byte),
            Self::Utf16Le => out.put_u16_le(byte.into()),
            Self::Utf16Be => out.put_u16(byte.into()),
        });
    }
}

impl Splicer {
    /// `tag` is ASCII.
    pub fn new(tag: String, content_type: &str) -> Self {
        let declared = match content_type.to_ascii_lowercase() {
            named if named.contains("utf-16be") => Units::Utf16Be,
            named if named.contains("utf-16") => Units::Utf16Le,
            _ => Units::Bytes,
        };
        Self { tag, declared, held: BytesMut::new(), stage: Stage::AwaitingMark }
    }

    /// Returns what can be passed on now: everything but an unfinished token before the tag's place.
    pub fn push(&mut self, chunk: Bytes) -> Bytes {
        if matches!(self.stage, Stage::Done) {
            return chunk;
        }
        self.held.extend_from_slice(&chunk);
        let mut out = BytesMut::new();
        if matches!(self.stage, Stage::AwaitingMark) {
            let (units, mark_length) = match self.held[..] {
                [] | [0xEF] | [0xEF, 0xBB] | [0xFF] | [0xFE] => return Bytes::new(),
                [0xEF, 0xBB, 0xBF, ..] => (Units::Bytes, 3),
                [0xFF, 0xFE, ..] => (Units::Utf16Le, 2),
                [0xFE, 0xFF, ..] => (Units::Utf16Be, 2),
                _ => (self.declared, 0),
            };
            out = self.held.split_to(mark_length);
            self.stage = Stage::Searching(Box::new(Search::new(units)));
        }
        if let Stage::Searching(search) = &mut self.stage {
            let (length, found) = search.advance(&self.held);
            out.unsplit(self.held.split_to(length));
            if found || self.held.len() > MOST_HELD {
                out.extend_from_slice(&self.finish());
            }
        }
        out.freeze()
    }

    /// Returns the rest. An empty body stays empty, so that the browser still shows its own error page.
    pub fn finish(&mut self) -> Bytes {
        let mut out = BytesMut::new();
        if let Stage::Searching(search) = std::mem::replace(&mut self.stage, Stage::Done) {
            search.units.widen(&self.tag, &mut out);
        }
        out.unsplit(self.held.split());
        out.freeze()
    }
}

/// All positions count units from the end of the byte order mark.
struct Search {
    units: Units,
    tokenizer: HtmlRewriter<'static, Shared>,
    progress: Shared,
    fed: usize,
    passed: usize,
}

#[derive(Default)]
struct Progress {
    /// The end of the last whole token.
    settled: usize,
    place: Option<usize>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Progress>>);

impl Shared {
    /// The error stops the tokenizer.
    fn found(&self, place: usize) -> lol_html::HandlerResult {
        self.0.lock().place = Some(place);
        Err("found".into())
    }
}

impl OutputSink for Shared {
    fn handle_chunk(&mut self, chunk: &[u8]) {
        self.0.lock().settled += chunk.len();
    }
}

impl Search {
    /// The place is just inside `<head>`, or else before the first content, where the parser opens a head by itself.
    fn new(units: Units) -> Self {
        let progress = Shared::default();
        let (at_element, at_text) = (progress.clone(), progress.clone());
        let settings = Settings::new_send()
            .append_element_content_handler(element!("*", move |element| {
                let tag = element.source_location().bytes();
                match element.tag_name().as_str() {
                    "html" => Ok(()),
                    "head" => at_element.found(tag.end),
                    _ => at_element.found(tag.start),
                }
            }))
            .append_document_content_handler(doc_text!(move |text| {
                match text.as_str().find(|letter: char| !letter.is_ascii_whitespace()) {
                    Some(offset) => at_text.found(text.source_location().bytes().start + offset),
                    None => Ok(()),
                }
            }));
        Self { units, tokenizer: HtmlRewriter::new(settings, progress.clone()), progress, fed: 0, passed: 0 }
    }

    /// Reads the new end of `held`. Returns how many of its bytes come before the place, and whether the place follows.
    fn advance(&mut self, held: &[u8]) -> (usize, bool) {
        let width = self.units.width();
        let fresh = held[(self.fed - self.passed) * width..].chunks_exact(width);
        let ascii: Vec<u8> = fresh.map(|unit| self.units.narrow(unit)).collect();
        self.fed += ascii.len();
        let stopped = self.tokenizer.write(&ascii).is_err();
        let progress = self.progress.0.lock();
        let end = progress.place.unwrap_or(progress.settled);
        let length = (end - self.passed) * width;
        self.passed = end;
        (length, stopped)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};
    use tabwire_fuzz::fuzz;

    use super::*;

    const TAG: &str = "<script src=t></script>";

    fn splice<'a>(content_type: &str, chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
        let mut splicer = Splicer::new(TAG.into(), content_type);
        let mut out: Vec<u8> =
            chunks.into_iter().flat_map(|chunk| splicer.push(Bytes::copy_from_slice(chunk))).collect();
        out.extend(splicer.finish());
        out
    }

    #[test]
    fn the_tag_goes_where_the_bar_is() {
        for marked in [
            "<!doctype html><html><head>|<script>app()</script>",
            "<!DOCTYPE html>\r\n<!-- <head> --><HTML data-a='<head>'>\r\n<HEAD profile=\"a>b\">|\r\n<title>é</title>",
            "<!doctype html>|<script>const a = '<head>'</script><head>",
            "<!doctype html><html>|<header>no head</header>",
            "\u{feff}<!doctype html>\n|<p>é",
            "<?xml version='1.0'?><!doctype html><html><head/>|",
            " |été <head>",
            "|< 3",
            "<!doctype html>|",
            "<!doctype html>|<!-- never closed <head>",
        ] {
            let (html, expected) = (marked.replace('|', ""), marked.replace('|', TAG));
            for size in [1, html.len()] {
                assert_eq!(String::from_utf8(splice("", html.as_bytes().chunks(size))).unwrap(), expected);
            }
        }
        assert_eq!(splice("", []), b"");
    }

    #[test]
    fn only_an_unfinished_token_is_held_back() {
        let mut splicer = Splicer::new(TAG.into(), "");
        assert_eq!(splicer.push("<!doctype html><html><he".into()), "<!doctype html><html>");
        assert_eq!(splicer.push("ad><tit".into()), format!("<head>{TAG}<tit"));
    }

    #[test]
    fn an_endless_comment_is_not_held_for_ever() {
        let mut splicer = Splicer::new(TAG.into(), "");
        let comment = format!("<!--{}", "a".repeat(MOST_HELD));
        assert!(splicer.push(comment.clone().into()) == format!("{TAG}{comment}"));
    }

    /// The content type, the byte order mark and the encoder.
    type Charset = (&'static str, &'static str, fn(&str) -> Vec<u8>);
    const CHARSETS: [Charset; 6] = [
        ("text/html", "", |text| text.into()),
        ("text/html; charset=utf-16", "\u{feff}", |text| text.into()),
        ("text/html; charset=latin1", "", |text| text.chars().map(|c| u8::try_from(c).unwrap_or(0x81)).collect()),
        ("text/html", "\u{feff}", |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("text/html", "\u{feff}", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("text/html; charset=UTF-16BE", "", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    const PRELUDE: [&str; 6] =
        ["<!doctype html>", "<!-- <head> é \u{3e3e} -->", "\r\n  ", "<html lang='<head>'>", "<!--->", "<?php <head ?>"];
    const HEADS: [&str; 3] = ["", "<head>", "<HEAD\ntitle='>'>"];
    const CONTENT: [&str; 6] = [
        "<script>'<head>'</script>",
        "é😀",
        "<body>",
        "<header>",
        "<textarea><head></textarea>",
        "<meta charset=utf-8>",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn chunk_boundaries_and_charsets_change_nothing(
            prelude in prop::collection::vec(select(&PRELUDE[..]), 0..5),
            head in select(&HEADS[..]),
            content in prop::collection::vec(select(&CONTENT[..]), 1..4),
            (content_type, mark, encode) in select(&CHARSETS[..]),
            sizes in prop::collection::vec(1..24usize, 1..8),
        ) {
            let (before, after) = (format!("{mark}{}{head}", prelude.concat()), content.concat());
            let html = encode(&format!("{before}{after}"));
            let mut rest = &html[..];
            let chunks = sizes.iter().cycle().map_while(|&size| {
                rest.split_off(..size.min(rest.len())).filter(|chunk| !chunk.is_empty())
            });
            prop_assert_eq!(splice(content_type, chunks), encode(&format!("{before}{TAG}{after}")));
        }
    }

    #[test]
    fn fuzz_documents() {
        let samples =
            ["\u{feff}<!doctype html>\n<!-- é --><html lang='a'> <head a=\"b\"><title>t</title>", "<?x?></p> a"];
        let tokens = "<|>|</|<!|<!--|-->|--!>|<![CDATA[|]]>|<html>|<head|</head>|<script>|<svg>|<select>|=|/|&#32;";
        fuzz(&samples, tokens, |html| {
            let whole = String::from_utf8(splice("", [html.as_bytes()])).unwrap();
            assert_eq!(whole.replacen(TAG, "", 1), html);
            assert_eq!(whole.contains(TAG), !html.is_empty());
            for size in [1, 7].map(|size| size + html.len() / 500) {
                assert_eq!(String::from_utf8_lossy(&splice("", html.as_bytes().chunks(size))), whole);
            }
        });
    }
}
