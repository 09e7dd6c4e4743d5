//! Code that is written in a page's own HTML. The page is never requested again, since a request may have effects.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use crate::{
    code::{Code, Original},
    lookup::{Found, Lookup},
    names::path_of,
    script::Load,
    stack::Frame,
};

pub(crate) fn served_page(url: &Url) -> Original {
    Original { is_served_page: true, ..Original::new(url.path().to_owned(), None) }
}

impl Lookup {
    /// A line of the project's HTML file if that is what was served, else of the page as it was served.
    pub(crate) async fn find_in_page(&self, frame: Frame<'_>, url: &Url, loads: &[Load]) -> Found {
        let served_bytes = loads.iter().find_map(|load| load.size);
        if let Some((Original { path, text: Some(text), .. }, bytes)) = self.html_file(url).await.zip(served_bytes)
            && is_served_as_written(&text, bytes)
            && let Some(found) = Found::at(&Code::plain(path, &text), frame, u64::MAX)
        {
            return found;
        }
        Found(served_page(url), Ok(frame.line), u64::MAX)
    }

    /// The tracked file that a static server would answer this URL with.
    pub(crate) async fn html_file(&self, url: &Url) -> Option<Original> {
        let mut path = path_of(url.as_str(), None);
        if path.is_empty() || path.ends_with('/') {
            path += "index.html";
        }
        self.tracked(path).await.filter(|file| file.path.ends_with(".html") || file.path.ends_with(".htm"))
    }
}

/// Whether a page of this size is the file, apart from Tabwire's tag, which adds no line. A template's would differ.
fn is_served_as_written(file: &str, served_bytes: usize) -> bool {
    static OWN_TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<script [^<>\n]*/tabwire\.js[^<>\n]*></script>").expect("valid"));
    let (untagged, proxy_tag) = (OWN_TAG.replace(file, "").len(), tabwire_proxy::script_tag(None).len());
    [file.len(), file.len() + proxy_tag, untagged + proxy_tag].contains(&served_bytes)
}
