//! Code that was evaluated under a name that its hot updates share. Any of its versions may still be running.

use crate::{
    documents::DocumentKey,
    lookup::{Found, Lookup},
    names::is_library,
    place::Doubt,
    script::Load,
    stack::Frame,
};

/// Of a bundle's hot updates, so many of the newest are searched for a module.
const MAX_VERSIONS: usize = 200;

impl Lookup {
    /// A line only if every version that the frame fits leads to it.
    pub(crate) async fn find_replaceable(&self, frame: Frame<'_>, document: &DocumentKey, ts: u64) -> Option<Found> {
        let is_pushed = frame.url.starts_with("http");
        let may_hold_it =
            |load: &Load| if is_pushed { load.url == frame.url } else { !load.is_pushed && !is_library(&load.url) };
        let doubted = |newest: Option<Found>, doubt| match newest {
            Some(Found(original, ..)) => Some(Found(original, Err(Doubt::Versions), 0)),
            None => Some(Found::unsure(frame, doubt)),
        };
        let mut newest: Option<Found> = None;
        for (index, load) in self.loads(document, ts, may_hold_it).into_iter().enumerate() {
            let script = if index == MAX_VERSIONS {
                return doubted(newest, Doubt::Versions);
            } else if is_pushed {
                let loading =
                    self.sources.documents.lock().script((document.clone(), load.url.clone(), load.at), || None);
                let Some(loading) = loading else { return doubted(newest, Doubt::Unfetched) };
                loading.await
            } else if load.url.contains(".js") {
                self.sources.script(&self.page, document, &load.url, 0).await
            } else {
                continue;
            };
            let script = match script {
                Some(script) => script,
                None if is_pushed || load.url.contains(".hot-update.") => return doubted(newest, Doubt::Unfetched),
                None => continue,
            };
            let Some(code) = (if is_pushed { Some(&*script.code) } else { script.evaluated.get(frame.url) }) else {
                continue;
            };
            if script.has_changed_since(load.at, load.size) {
                return doubted(newest, Doubt::Outdated);
            }
            if !code.may_hold(frame.line, frame.column) {
                continue;
            }
            let Some(found) = Found::at(code, frame, script.fetched_at) else { continue };
            match &newest {
                None if frame.is_fresh => return Some(found),
                None => newest = Some(found),
                Some(newer) if self.is_same_line(newer, &found).await => {}
                Some(_) => return doubted(newest, Doubt::Versions),
            }
        }
        newest.or(Some(Found::unsure(frame, Doubt::Unfetched)))
    }

    /// Whether one line is the other, moved or edited in place.
    async fn is_same_line(&self, newer: &Found, older: &Found) -> bool {
        let length = |Found(original, ..): &Found| original.text.as_deref().map(|text| text.lines().count());
        let now = async |found: &Found| self.locate(found.0.clone(), found.1, found.2).await.line;
        match now(older).await {
            Ok(line) => now(newer).await == Ok(line),
            Err(_) => newer.1 == older.1 && length(newer) == length(older),
        }
    }
}
