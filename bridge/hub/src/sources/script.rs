//! A script as the hub fetched it, with what is needed to tell whether a page ran the same one.

use std::{collections::HashMap, sync::Arc};

use percent_encoding::percent_decode_str;
use tokio::task::spawn_blocking;
use url::Url;

use super::{
    Page, Sources,
    code::{Code, evaluated_modules, map_reference},
    fetch::{Fetched, Wanted, may_fetch},
    names::path_of,
};

/// How React names the frames of a server component, before the script's URL on the server.
const REACT_SERVER: &str = "about://React/";

pub(super) struct Script {
    pub code: Code,
    pub evaluated: HashMap<String, Code>,
    /// Absent where it says nothing: Vite rewrites a module's imports when other files change.
    pub size: Option<usize>,
    /// The last edit, of those that the server had taken in, to any file that went into it.
    pub edited_at: u64,
    pub fetched_at: u64,
}

impl Script {
    pub fn weight(&self) -> usize {
        self.evaluated.values().chain([&self.code]).map(Code::weight).sum()
    }

    /// Whether a page that loaded this URL at that time, with that size, got something else.
    pub fn has_changed_since(&self, loaded_at: u64, size: Option<usize>) -> bool {
        self.edited_at > loaded_at || self.size.zip(size).is_some_and(|(now, then)| now != then)
    }

    /// Of code that reached the page through the dev server's socket.
    pub fn pushed(map: &str, text: Option<String>, at: u64) -> Option<Self> {
        let code = Code::mapped(map.as_bytes(), None)?.served_as(text);
        Some(Self { code, evaluated: HashMap::new(), size: None, edited_at: 0, fetched_at: at })
    }
}

/// The URL to fetch for a script's URL in a stack, if the page may name it.
pub(super) fn address(page: &Url, name: &str) -> Option<Url> {
    let Some((_, on_server)) = name.strip_prefix(REACT_SERVER).and_then(|rest| rest.split_once('/')) else {
        return Url::parse(name).ok().filter(|url| may_fetch(page, url));
    };
    let mut url = page.join("/__nextjs_source-map").ok()?;
    // React has encoded it, and added a counter.
    let file = percent_decode_str(on_server.rsplit_once('?').map_or(on_server, |(file, _)| file)).decode_utf8_lossy();
    url.query_pairs_mut().append_pair("filename", &file);
    Some(url)
}

impl Sources {
    pub(super) async fn fetch_script(self: Arc<Self>, page: Page, name: String) -> Option<Script> {
        let url = address(&page.url, &name)?;
        let extension = url.path().rsplit('/').next().and_then(|file| Some(file.rsplit_once('.')?.1));
        let is_document = matches!(extension, None | Some("html" | "htm" | "php")) && !name.contains("html-proxy");
        let wanted = if is_document { Wanted::Document } else { Wanted::Any };
        let fetched = Arc::new(self.fetcher.get(&page.url, &url, wanted).await?);
        let fetched_at = crate::clock::now();
        let is_inline = map_reference(&fetched.text).is_some_and(|reference| reference.starts_with("data:"));
        let code = if name.starts_with(REACT_SERVER) {
            let map = fetched.clone();
            spawn_blocking(move || Code::mapped(map.text.as_bytes(), None)).await.ok()??
        } else {
            self.code_of(&page, &url, fetched.clone()).await?
        };
        spawn_blocking(move || {
            let evaluated = evaluated_modules(&fetched.text);
            let code = if evaluated.is_empty() { code } else { Code::plain(path_of(url.as_str(), None), "") };
            let originals = evaluated.values().chain([&code]).flat_map(|code| &code.originals);
            let files = self.projects.files(&page);
            let edited_at = originals.filter(|it| !it.is_library).filter_map(|it| files.as_ref()?.edit_in(it)).max();
            let size = (!is_inline).then_some(fetched.bytes);
            Script { code, evaluated, size, edited_at: edited_at.unwrap_or(0), fetched_at }
        })
        .await
        .ok()
    }

    /// A script or stylesheet with its map, or as it is if it names none.
    pub(super) async fn code_of(&self, page: &Page, url: &Url, fetched: Arc<Fetched>) -> Option<Code> {
        let reference =
            fetched.map_url.as_deref().or_else(|| map_reference(&fetched.text).filter(|_| !fetched.is_html));
        let Some(reference) = reference.map(str::to_owned) else {
            let mut code = Code::plain(plain_path(url, fetched.is_html), &fetched.text);
            // What another port answers is not the page's to show.
            if url.origin() != page.url.origin() {
                code.originals[0].is_private = true;
            }
            return Some(code);
        };
        if reference.starts_with("data:") {
            let base = url.clone();
            return spawn_blocking(move || Code::inline(&reference, Some(&base))).await.ok()?;
        }
        let base = url.join(&reference).ok()?;
        let map = self.fetcher.get(&page.url, &base, Wanted::Any).await?;
        spawn_blocking(move || Code::mapped(map.text.as_bytes(), Some(&base))).await.ok()?
    }
}

pub(super) fn plain_path(url: &Url, is_html: bool) -> String {
    let path = path_of(url.as_str(), None);
    if is_html && (path.is_empty() || path.ends_with('/')) { path + "index.html" } else { path }
}
