//! From a stack, an element or a CSS rule to the line of the project that is to blame. When unsure, the file alone.

mod code;
mod css;
mod documents;
mod fetch;
mod lookup;
mod names;
mod place;
mod project;
mod report;
mod script;
mod stack;
mod template;
mod versions;
mod written;

use std::{path::PathBuf, sync::Arc};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tabwire_protocol::wire::{
    events::Event,
    source::{LoadedScript, Scripts},
};
use tokio::task::spawn_blocking;
use url::Url;

use self::{
    documents::{DocumentKey, Documents, Loading},
    fetch::Fetcher,
    project::Projects,
    script::Script,
};
pub use self::{
    lookup::{Lookup, Trace},
    place::{Doubt, Place},
    report::Origin,
};
use crate::{hub::Hub, journal::Entry, tab::Tab};

/// Of the failures in one batch, so many have their scripts fetched at once. A flood repeats itself.
const EAGER_FAILURES: usize = 10;
const MAX_ID_BYTES: usize = 100;

#[derive(Default)]
pub struct Sources {
    fetcher: Fetcher,
    projects: Projects,
    documents: Mutex<Documents>,
}

/// What the hub itself knows of a tab. Nothing in it is the page's word.
#[derive(Clone)]
struct Page {
    tab: String,
    /// Its origin.
    url: Url,
    project: Option<PathBuf>,
}

impl Page {
    fn of(hub: &Hub, tab: &Tab) -> Self {
        let state = hub.state();
        let of_sessions = || state.audience(tab).iter().find_map(|session| session.project.clone());
        let project = state.project_of(tab).or_else(of_sessions).filter(|_| !tab.route().is_demo);
        Self { tab: tab.id.clone(), url: tab.origin.as_str().parse().expect("an origin is a URL"), project }
    }
}

/// Takes note of a document's new entries, and fetches the scripts behind its failures before an edit replaces them.
pub fn note_entries(hub: &Arc<Hub>, tab: &Tab, document: String, entries: &[Arc<Entry>]) {
    // A request keeps the time of its start, which may be long ago.
    let is_new = |entry: &&Arc<Entry>| entry.cursor == entry.first_cursor;
    if let Some(first) =
        entries.iter().filter(is_new).map(|entry| entry.ts).min().filter(|_| document.len() <= MAX_ID_BYTES)
    {
        hub.sources.documents.lock().heard_from(&(tab.id.clone(), document), first);
    }
    let failures = entries.iter().filter(|entry| entry.is_failure() && !stacks_of(&entry.event).is_empty());
    let failures: Vec<_> = failures.take(EAGER_FAILURES).cloned().collect();
    if !failures.is_empty() {
        let lookup = Lookup::new(hub, tab);
        tokio::spawn(async move {
            for entry in failures {
                for stack in stacks_of(&entry.event) {
                    lookup.fetch_for(stack, entry.ts).await;
                }
            }
        });
    }
}

/// Takes note of the scripts that a document has loaded, and fetches those that will not last.
pub fn note_scripts(hub: &Arc<Hub>, tab: &Tab, Scripts { document, since, loaded }: Scripts) {
    if tab.is_paused() || document.len() > MAX_ID_BYTES {
        return;
    }
    let (sources, page, key) = (hub.sources.clone(), Page::of(hub, tab), (tab.id.clone(), document));
    let loaded = sources.documents.lock().loaded(&key, since, loaded);
    let mut fleeting = Vec::new();
    for LoadedScript { url, at, map, code, fleeting: is_fleeting, .. } in loaded {
        if let Some(map) = map {
            let decode = async move { spawn_blocking(move || Script::pushed(&map, code, at)).await.ok()? };
            sources.documents.lock().script((key.clone(), url, at), || Some(sources.start(decode)));
        } else if is_fleeting && !names::is_library(&url) {
            fleeting.push(url);
        }
    }
    tokio::spawn(async move {
        for url in fleeting {
            sources.script(&page, &key, &url, 0).await;
        }
    });
}

/// An event's stacks, the one that says most about its cause first.
fn stacks_of(event: &Event) -> Vec<&str> {
    let stacks = match event {
        Event::Console(console) => [console.stack.as_deref(), console.caller.as_deref()],
        Event::Http(http) => [http.caller.as_deref(), None],
        _ => [None, None],
    };
    stacks.into_iter().flatten().collect()
}

impl Sources {
    /// Fetched once for a document and a version, which is 0 for its first load, by a task that goes on if the caller gives up.
    async fn script(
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

    fn start(self: &Arc<Self>, load: impl Future<Output = Option<Script>> + Send + 'static) -> Loading {
        let loading = load.map(|script| script.map(Arc::new)).boxed().shared();
        let (sources, awaited) = (self.clone(), loading.clone());
        tokio::spawn(async move {
            awaited.await;
            sources.documents.lock().make_room();
        });
        loading
    }
}
