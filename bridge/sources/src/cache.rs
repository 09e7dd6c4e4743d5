//! Fetches scripts and their maps, and keeps them for each document.

use std::{
    collections::HashMap,
    hash::BuildHasher,
    sync::{Arc, Weak},
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tabwire_protocol::clock;
use tokio::task::spawn_blocking;
use url::Url;

use crate::{
    code::{Code, evaluated_modules, map_reference},
    documents::{DocumentKey, Documents, Loading},
    fetch::{Fetched, Fetcher, Wanted},
    names::path_of,
    page::Page,
    project::Projects,
    script::{REACT_SERVER, Script, address},
    vendored::is_vendored,
};

#[derive(Default)]
pub struct Sources {
    pub(crate) fetcher: Fetcher,
    pub(crate) projects: Projects,
    pub(crate) documents: Mutex<Documents>,
    /// By a hash of the map and its URL.
    decoded: Arc<Mutex<HashMap<u64, Weak<Code>>>>,
}

impl Sources {
    /// Fetched once for a document and a version, which is 0 for its first load, by a task that goes on if the caller gives up.
    pub(crate) async fn script(
        self: &Arc<Self>,
        page: &Page,
        document: &DocumentKey,
        url: &str,
        version: u64,
    ) -> Option<Arc<Script>> {
        let fetch = || Some(self.start(self.clone().fetch_script(page.clone(), url.to_owned())));
        let loading = self.documents.lock().script((document.clone(), url.to_owned(), version), fetch)?;
        loading.await
    }

    pub(crate) fn start(self: &Arc<Self>, load: impl Future<Output = Option<Script>> + Send + 'static) -> Loading {
        let loading = load.map(|script| script.map(Arc::new)).boxed().shared();
        let (sources, awaited) = (self.clone(), loading.clone());
        tokio::spawn(async move {
            awaited.await;
            sources.documents.lock().make_room();
        });
        loading
    }

    async fn fetch_script(self: Arc<Self>, page: Page, name: String) -> Option<Script> {
        let url = address(&page.url, &name)?;
        let fetched = Arc::new(self.fetcher.get(&page.url, &url, Wanted::Any).await?);
        let fetched_at = clock::now();
        let is_inline = map_reference(&fetched.text).is_some_and(|reference| reference.starts_with("data:"));
        let code = if name.starts_with(REACT_SERVER) {
            let map = fetched.clone();
            spawn_blocking(move || Code::mapped(map.text.as_bytes(), None)).await.ok()??.into()
        } else {
            self.code_of(&page, &url, fetched.clone()).await?
        };
        spawn_blocking(move || {
            let evaluated = evaluated_modules(&fetched.text);
            let code = if evaluated.is_empty() { code } else { Arc::new(Code::plain(path_of(url.as_str(), None), "")) };
            let originals = evaluated.values().chain([&*code]).flat_map(|code| &code.originals);
            let files = self.projects.files(&page);
            let edited_at = originals.filter(|it| !it.is_library).filter_map(|it| files.as_ref()?.edit_in(it)).max();
            let size = (!is_inline).then_some(fetched.bytes);
            Script { code, evaluated, size, edited_at: edited_at.unwrap_or(0), fetched_at }
        })
        .await
        .ok()
    }

    /// A script or stylesheet with its map, or as it is if it names none.
    pub(crate) async fn code_of(&self, page: &Page, url: &Url, fetched: Arc<Fetched>) -> Option<Arc<Code>> {
        let reference =
            fetched.map_url.as_deref().or_else(|| map_reference(&fetched.text).filter(|_| !fetched.is_html));
        let path = path_of(url.as_str(), None);
        if path.ends_with("js") && is_vendored(&path, &fetched.text, reference.is_some()) {
            return Some(Arc::new(Code::of_library(path)));
        }
        let Some(reference) = reference.map(str::to_owned) else {
            let mut code = Code::plain(path, &fetched.text);
            // What another port answers is not the page's to show.
            if url.origin() != page.url.origin() {
                code.originals[0].is_private = true;
            }
            return Some(code.into());
        };
        if reference.starts_with("data:") {
            return self.decode(reference, url.clone(), |data_url, base| Code::inline(data_url, Some(base))).await;
        }
        let base = url.join(&reference).ok()?;
        let map = self.fetcher.get(&page.url, &base, Wanted::Any).await?;
        self.decode(map.text, base, |json, base| Code::mapped(json.as_bytes(), Some(base))).await
    }

    /// Each reload fetches a map again, but one that has not changed is decoded and held only once.
    async fn decode(&self, map: String, base: Url, decode: fn(&str, &Url) -> Option<Code>) -> Option<Arc<Code>> {
        let decoded = self.decoded.clone();
        let work = move || {
            let hasher = decoded.lock().hasher().clone();
            let key = hasher.hash_one((&map, &base));
            if let Some(code) = decoded.lock().get(&key).and_then(Weak::upgrade) {
                return Some(code);
            }
            let code = Arc::new(decode(&map, &base)?);
            let mut decoded = decoded.lock();
            decoded.retain(|_, code| code.strong_count() > 0);
            decoded.insert(key, Arc::downgrade(&code));
            Some(code)
        };
        spawn_blocking(work).await.ok()?
    }
}
