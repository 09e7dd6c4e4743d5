//! Served code, and the way from a position in it to a line of the original.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use sourcemap::{DecodedMap, SourceMap, Token};
use url::Url;

use crate::names::{is_library, path_of};

/// A decoded mapping takes this much memory.
const TOKEN_BYTES: usize = 28;
/// A broken map counts below zero, which comes out above this.
const MAX_LINE: u32 = 1 << 24;

/// A file as it was when the code was made from it.
#[derive(Clone, Debug)]
pub(crate) struct Original {
    pub path: String,
    pub text: Option<Arc<str>>,
    pub is_library: bool,
    /// Its text may be shown only if a tracked file has the same.
    pub is_private: bool,
    /// `path` is that of a page's URL, and names no file.
    pub is_served_page: bool,
}

impl Original {
    pub fn new(path: String, text: Option<Arc<str>>) -> Self {
        Self { path, text, is_library: false, is_private: false, is_served_page: false }
    }
}

pub(crate) struct Code {
    /// Without one, the code is its own original.
    map: Option<SourceMap>,
    pub originals: Vec<Original>,
    /// The code itself, kept only where several versions share a name.
    served: Option<String>,
}

pub(crate) struct Position<'a> {
    pub original: &'a Original,
    /// From 0. Absent where the map or the text gives reason to doubt it.
    pub line: Option<u32>,
}

impl Code {
    pub fn plain(path: String, text: &str) -> Self {
        Self { map: None, originals: vec![Original::new(path, Some(text.into()))], served: None }
    }

    /// Its lines are never named, so neither its text nor its map is kept.
    pub fn of_library(path: String) -> Self {
        Self { map: None, originals: vec![Original { is_library: true, ..Original::new(path, None) }], served: None }
    }

    /// Relative names in the map are resolved against `base`.
    pub fn mapped(json: &[u8], base: Option<&Url>) -> Option<Self> {
        let mut map = match sourcemap::decode_slice(json).ok()? {
            DecodedMap::Regular(map) => map,
            DecodedMap::Index(index) => index.flatten().ok()?,
            DecodedMap::Hermes(_) => return None,
        };
        let ignored = if map.ignore_list().next().is_some() {
            map.ignore_list().copied().collect()
        } else {
            older_ignore_list(json)
        };
        let originals: Vec<_> = (0..map.get_source_count())
            .map(|id| {
                let name = map.get_source(id).unwrap_or_default();
                let path = path_of(name, base);
                let is_library = is_library(name) || is_library(&path) || ignored.contains(&id);
                let text = map.get_source_contents(id).filter(|_| !is_library).map(Arc::from);
                Original { is_library, ..Original::new(path, text) }
            })
            .collect();
        for id in 0..map.get_source_count() {
            map.set_source_contents(id, None);
        }
        map.remove_names();
        Some(Self { map: Some(map), originals, served: None })
    }

    /// From a `data:` URL.
    pub fn inline(url: &str, base: Option<&Url>) -> Option<Self> {
        let (kind, data) = url.split_once(',')?;
        let data: Vec<u8> = percent_decode_str(data).collect();
        Self::mapped(&if kind.ends_with(";base64") { STANDARD_PAD_INDIFFERENT.decode(data).ok()? } else { data }, base)
    }

    pub fn served_as(self, served: Option<String>) -> Self {
        Self { served, ..self }
    }

    /// False if no engine would give this position for this code.
    pub fn may_hold(&self, line: u32, column: u32) -> bool {
        let fits = |text: &str| {
            let unit = text.encode_utf16().nth(column as usize).and_then(|unit| u8::try_from(unit).ok());
            may_start_at(text, column) && !unit.is_some_and(|byte| b" \t,:}".contains(&byte))
        };
        self.served.as_deref().is_none_or(|served| served.lines().nth(line as usize).is_some_and(fits))
    }

    pub fn is_mapped(&self) -> bool {
        self.map.is_some()
    }

    pub fn weight(&self) -> usize {
        let texts = self.originals.iter().map(|it| it.path.len() + it.text.as_deref().map_or(0, str::len));
        let served = self.served.as_deref().map_or(0, str::len);
        texts.sum::<usize>() + served + self.map.as_ref().map_or(0, |map| map.get_token_count() as usize * TOKEN_BYTES)
    }

    /// Nothing for code that a bundler added between files.
    pub fn position(&self, line: u32, column: u32) -> Option<Position<'_>> {
        let Some(map) = &self.map else {
            let original = self.originals.first()?;
            let text = original.text.as_deref()?.lines().nth(line as usize);
            let fits = text.is_some_and(|text| may_start_at(text, column));
            return Some(Position { original, line: fits.then_some(line) });
        };
        // A lookup falls back on the lines above, which may be any other statement.
        let on_line = |column| map.lookup_token(line, column).filter(|token| token.get_dst_line() == line);
        let Some(token) = on_line(column).or_else(|| only_source_line(map, on_line(u32::MAX)?)) else {
            return self.only_original().map(|original| Position { original, line: None });
        };
        let original = self.originals.get(token.get_src_id() as usize)?;
        Some(Position { original, line: Some(token.get_src_line()).filter(|line| *line < MAX_LINE) })
    }

    pub fn only_original(&self) -> Option<&Original> {
        self.originals.first().filter(|_| self.originals.len() == 1)
    }
}

/// Many tools still write the list under the name that it had before it was standardised.
fn older_ignore_list(json: &[u8]) -> HashSet<u32> {
    #[derive(Default, Deserialize)]
    struct Map {
        #[serde(rename = "x_google_ignoreList")]
        ignored: HashSet<u32>,
    }
    serde_json::from_slice::<Map>(json).unwrap_or_default().ignored
}

/// The last token of a line, if all on that line come from one line of the original.
fn only_source_line<'a>(map: &'a SourceMap, last: Token<'a>) -> Option<Token<'a>> {
    let mut token = last;
    while let Some(before) = token.get_dst_col().checked_sub(1).and_then(|at| map.lookup_token(last.get_dst_line(), at))
    {
        if before.get_dst_line() != last.get_dst_line() {
            break;
        }
        if (before.get_src_id(), before.get_src_line()) != (last.get_src_id(), last.get_src_line()) {
            return None;
        }
        token = before;
    }
    Some(last)
}

/// No engine points past the end of a line or into the middle of a word, so such a frame is of another text.
fn may_start_at(line: &str, column: u32) -> bool {
    let is_word = |unit: u16| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphabetic());
    let Some(before) = column.checked_sub(1) else { return !line.trim().is_empty() };
    let mut units = line.encode_utf16().skip(before as usize);
    units.next().is_some_and(|before| !(is_word(before) && units.next().is_some_and(is_word)))
}

/// The URL in the `sourceMappingURL` comment at the end of a script or stylesheet.
pub(crate) fn map_reference(text: &str) -> Option<&str> {
    text.lines().rev().filter(|line| !line.trim().is_empty()).take(4).find_map(|line| {
        let (before, url) = line.rsplit_once("# sourceMappingURL=")?;
        let url = url.trim_end().trim_end_matches("*/").trim_end();
        ((before.ends_with("//") || before.ends_with("/*")) && !url.contains(['"', '\'', '`', '\\'])).then_some(url)
    })
}

/// The app's modules in a webpack bundle that wraps each in `eval`, by the URL under which they appear in stacks.
pub(crate) fn evaluated_modules(bundle: &str) -> HashMap<String, Code> {
    let module = |line: &str| {
        let name = line.rsplit_once("//# sourceURL=")?.1.split('\\').next()?;
        if is_library(name) {
            return None;
        }
        let text: String = serde_json::from_str(line.get(line.find('"')?..=line.rfind('"')?)?).ok()?;
        let code = match map_reference(&text) {
            Some(url) => Code::inline(url, None)?,
            None => Code::plain(path_of(name, None), &text),
        };
        Some((name.to_owned(), code.served_as(Some(text))))
    };
    bundle.lines().filter(|line| line.starts_with("eval(")).filter_map(module).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_with_no_mapping_borrows_none_from_above() {
        let map = br#"{"version":3,"sources":["a.ts"],"names":[],"mappings":"AAAA,IACA;;IACA,EAAE;IACA,EACA"}"#;
        let code = Code::mapped(map, None).unwrap();
        let lines = [(0, 2), (0, 9), (1, 0), (2, 0), (3, 0)].map(|(line, column)| code.position(line, column)?.line);
        assert_eq!(lines, [Some(0), Some(1), None, Some(2), None]);
    }

    #[test]
    fn a_frame_that_cannot_be_of_this_text_gets_no_line() {
        let code = Code::plain("a.js".into(), "'😀'; fail();\n\n");
        let lines = [(0, 6), (0, 8), (0, 40), (1, 0), (9, 0)].map(|(line, column)| code.position(line, column)?.line);
        assert_eq!(lines, [Some(0), None, None, None, None]);
    }

    #[test]
    fn only_a_closing_comment_names_a_map() {
        assert_eq!(map_reference("a()\r\n//# sourceMappingURL=a.js.map\r\n"), Some("a.js.map"));
        assert_eq!(map_reference("a{}/*# sourceMappingURL=a.css.map*/"), Some("a.css.map"));
        assert_eq!(map_reference("eval(\"a()\\n//# sourceMappingURL=data:,x\\n\");"), None);
    }
}
