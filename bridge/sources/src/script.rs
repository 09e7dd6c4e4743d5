//! A script as the hub fetched it, with what is needed to tell whether a page ran the same one.

use std::{collections::HashMap, sync::Arc};

use percent_encoding::percent_decode_str;
use url::Url;

use crate::{code::Code, fetch::may_fetch};

/// How React names the frames of a server component, before the script's URL on the server.
pub(crate) const REACT_SERVER: &str = "about://React/";

/// One time that a document loaded a script.
#[derive(Clone, Debug)]
pub(crate) struct Load {
    pub url: String,
    pub at: u64,
    pub size: Option<usize>,
    /// Its map came from the page, so there is nothing to fetch.
    pub is_pushed: bool,
    pub is_document: bool,
}

pub(crate) struct Script {
    pub code: Arc<Code>,
    pub evaluated: HashMap<String, Code>,
    /// Absent where it says nothing: Vite rewrites a module's imports when other files change.
    pub size: Option<usize>,
    /// The last edit, of those that the server had taken in, to any file that went into it.
    pub edited_at: u64,
    pub fetched_at: u64,
}

impl Script {
    pub fn weight(&self) -> usize {
        self.evaluated.values().chain([&*self.code]).map(Code::weight).sum()
    }

    /// Whether a page that loaded this URL at that time, with that size, got something else.
    pub fn has_changed_since(&self, loaded_at: u64, size: Option<usize>) -> bool {
        self.edited_at > loaded_at || self.size.zip(size).is_some_and(|(now, then)| now != then)
    }

    /// Of code that reached the page through the dev server's socket.
    pub fn pushed(map: &str, text: Option<String>, at: u64) -> Option<Self> {
        let code = Code::mapped(map.as_bytes(), None)?.served_as(text);
        Some(Self { code: code.into(), evaluated: HashMap::new(), size: None, edited_at: 0, fetched_at: at })
    }
}

const SCRIPT_EXTENSIONS: [&str; 10] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "vue", "svelte", "astro"];

/// Whether a URL in a stack is a page's. `loads` is what the document has announced under that URL.
pub(crate) fn is_page(url: &Url, loads: &[Load]) -> bool {
    if !loads.is_empty() {
        return loads.iter().any(|load| load.is_document);
    }
    let has_script_name =
        url.path().rsplit_once('.').is_some_and(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension));
    !has_script_name && !url.query().is_some_and(|query| query.contains("html-proxy"))
}

/// The URL to fetch for a script's URL in a stack, if the page may name it.
pub(crate) fn address(page: &Url, name: &str) -> Option<Url> {
    let Some((_, on_server)) = name.strip_prefix(REACT_SERVER).and_then(|rest| rest.split_once('/')) else {
        return Url::parse(name).ok().filter(|url| may_fetch(page, url));
    };
    let mut url = page.join("/__nextjs_source-map").ok()?;
    // React has encoded it, and added a counter.
    let file = percent_decode_str(on_server.rsplit_once('?').map_or(on_server, |(file, _)| file)).decode_utf8_lossy();
    url.query_pairs_mut().append_pair("filename", &file);
    Some(url)
}
