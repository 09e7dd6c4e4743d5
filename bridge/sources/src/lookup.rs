//! Resolves the stacks and sites of one reply, each of them once and all within one time limit.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tabwire_journal::Entry;
use tabwire_protocol::wire::source::{Sheet, Site};
use tabwire_redact::Redactor;
use tokio::time::{Instant, timeout_at};

use crate::{
    cache::Sources,
    code::{Code, Original},
    css::sheet::WrittenSheet,
    documents::DocumentKey,
    names::{is_library, is_own, is_replaceable, path_of},
    page::Page,
    place::{Doubt, Place},
    project::Files,
    script::{self, Load, is_page},
    stack::{Frame, frames, stacks_of},
    template,
};

/// A reply waits no longer for scripts and maps. They are still fetched, for the next one.
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// How many of a stack's frames in the app's own code are told.
const APP_FRAMES: usize = 5;
/// A page may announce one load twice, with times this far apart.
const SAME_LOAD_MS: u64 = 20;

pub struct Lookup {
    pub(crate) sources: Arc<Sources>,
    pub(crate) page: Page,
    redactor: Arc<Redactor>,
    pub(crate) sheets: Vec<(Sheet, Option<Arc<WrittenSheet>>)>,
    deadline: Instant,
    /// By document, URL, line and column, how many loads of it had gone before, and freshness. `None` is a library's frame.
    places: HashMap<(DocumentKey, String, [u64; 4]), Option<Place>>,
}

pub struct Blame {
    /// The innermost line of the app's own code.
    pub place: Place,
    /// The first line in another file that led there, since the innermost is often in a shared wrapper.
    pub caller: Option<Place>,
}

/// A stack in the app's own terms.
pub struct AppStack {
    /// Each with its function's name, which may be empty.
    pub frames: Vec<(String, Place)>,
    /// How many were a library's, or beyond the limit.
    pub folded: usize,
}

/// A line of an original, or the reason for having none, and when that original was served.
pub(crate) struct Found(pub Original, pub Result<u32, Doubt>, pub u64);

impl Lookup {
    /// Costs nothing until it is asked about a stack.
    pub fn new(sources: Arc<Sources>, page: Page, redactor: Arc<Redactor>) -> Self {
        let deadline = Instant::now() + TIME_LIMIT;
        Self { sources, page, redactor, sheets: Vec::new(), deadline, places: HashMap::new() }
    }

    /// The app's own code behind an error, a console call or a request.
    pub async fn blame(&mut self, entry: &Entry) -> Option<Blame> {
        for stack in stacks_of(&entry.event) {
            let mut innermost: Option<Place> = None;
            for frame in frames(stack) {
                let Some(place) = self.frame(frame, entry.ts).await else { continue };
                match innermost.take() {
                    Some(inner) if inner.file != place.file => {
                        return Some(Blame { place: inner, caller: Some(place) });
                    }
                    inner => innermost = inner.or(Some(place)),
                }
            }
            if let Some(place) = innermost {
                return Some(Blame { place, caller: None });
            }
        }
        None
    }

    pub async fn app_stack(&mut self, stack: &str, ts: u64) -> AppStack {
        let mut app_stack = AppStack { frames: Vec::new(), folded: 0 };
        for frame in frames(stack).filter(|frame| !is_own(frame.url)) {
            match if app_stack.frames.len() < APP_FRAMES { self.frame(frame, ts).await } else { None } {
                Some(place) => app_stack.frames.push((frame.function.to_owned(), place)),
                None => app_stack.folded += 1,
            }
        }
        app_stack
    }

    /// Nothing for a site in a library.
    pub async fn site(&mut self, site: &Site) -> Option<Place> {
        let file = match site {
            Site::Stack { stack, at, exact } => {
                let place = self.first_place(stack, self.page.skew.hub_time(*at)).await?;
                return Some(if *exact { place } else { Place::alone(place.file, Doubt::Unknown) });
            }
            Site::Line { file, line, tag } if !is_library(file) && !file.ends_with(".astro") => {
                return Some(self.compiled_line(file, *line, tag).await);
            }
            Site::Line { file, .. } | Site::Tag { file, .. } | Site::Variable { file, .. } | Site::File { file } => {
                file
            }
        };
        if is_library(file) {
            return None;
        }
        let mut original = self.written(file).await;
        if matches!(site, Site::Tag { .. })
            && let Some(template) = self.template_of(&original).await
        {
            original = template;
        }
        let line = original.text.as_deref().and_then(|text| match site {
            Site::Tag { tag, .. } => template::line_of_tag(text, tag),
            Site::Line { line, tag, .. } => template::line_of_tag_across(text, line.checked_sub(1)?, tag),
            Site::Variable { name, .. } => template::line_of_variable(text, name),
            _ => None,
        });
        Some(self.locate(original, line.ok_or(Doubt::Unknown), u64::MAX).await)
    }

    /// A file, and a line from 1, that a build tool or a server named at time `ts`.
    pub async fn reported(&self, file: &str, line: Option<u64>, ts: u64) -> Place {
        let line = line.and_then(|line| u32::try_from(line).ok()?.checked_sub(1)).ok_or(Doubt::Unknown);
        self.locate(Original::new(path_of(file, None), None), line, ts).await
    }

    /// An edit that only moves lines is not sent to the page, so the line is one of the text that the page loaded.
    async fn compiled_line(&self, file: &str, line: u32, tag: &str) -> Place {
        let (document, since) = self.sources.documents.lock().at(&self.page.tab, u64::MAX);
        let path = path_of(file, None);
        let is_its_module = |load: &Load| !load.url.contains("type=style") && path_of(&load.url, None).ends_with(&path);
        let loaded = async {
            let load = self.loads(&document, u64::MAX, is_its_module).into_iter().next()?;
            let script = self.sources.script(&self.page, &document, &load.url, 0).await?;
            let original = script.code.only_original().filter(|_| !script.has_changed_since(load.at, load.size))?;
            Some((original.clone(), script.fetched_at))
        };
        let (original, served_at) = self.in_time(loaded).await.unwrap_or((Original::new(path, None), since));
        let text = match &original.text {
            Some(text) => Some(text.clone()),
            None => self.written(file).await.text,
        };
        let line = line.checked_sub(1).filter(|line| text.is_some_and(|text| template::opens_tag(&text, *line, tag)));
        self.locate(original, line.ok_or(Doubt::Unknown), served_at).await
    }

    async fn first_place(&mut self, stack: &str, ts: u64) -> Option<Place> {
        for frame in frames(stack) {
            if let Some(place) = self.frame(frame, ts).await {
                return Some(place);
            }
        }
        None
    }

    /// Has the scripts of a stack fetched, and no more.
    pub(crate) async fn fetch_for(&self, stack: &str, ts: u64) {
        let (document, since) = self.sources.documents.lock().at(&self.page.tab, ts);
        for frame in frames(stack).filter(|frame| !is_library(frame.url)).take(2 * APP_FRAMES) {
            self.find(frame, &document, since, ts).await;
        }
    }

    async fn frame(&mut self, frame: Frame<'_>, ts: u64) -> Option<Place> {
        if is_library(frame.url) {
            return None;
        }
        let (document, since) = self.sources.documents.lock().at(&self.page.tab, ts);
        let version = self.loads(&document, ts, |load| is_replaceable(frame.url) || load.url == frame.url).len() as u64;
        let key =
            (document, frame.url.to_owned(), [frame.line.into(), frame.column.into(), version, frame.is_fresh.into()]);
        if let Some(known) = self.places.get(&key) {
            return known.clone();
        }
        let found = self.in_time(async { Some(self.find(frame, &key.0, since, ts).await) }).await;
        let place = match found.unwrap_or_else(|| Some(Found::unsure(frame, Doubt::Unfetched))) {
            Some(Found(original, line, served_at)) if !original.is_library => {
                Some(self.locate(original, line, served_at).await)
            }
            _ => None,
        };
        self.places.insert(key, place.clone());
        place
    }

    /// Nothing for a script of a foreign site, or a bundler's own code.
    async fn find(&self, frame: Frame<'_>, document: &DocumentKey, since: u64, ts: u64) -> Option<Found> {
        if is_replaceable(frame.url) {
            return self.find_replaceable(frame, document, ts).await;
        }
        let url = script::address(&self.page.url, frame.url)?;
        let loads = self.loads(document, ts, |load| load.url == frame.url);
        let load = loads.first();
        let is_on_server = !frame.url.starts_with("http");
        if !is_on_server && is_page(&url, &loads) {
            return Some(self.find_in_page(frame, &url, &loads).await);
        }
        // A frame that reloads loads its scripts again, within one document of the tab.
        let is_reloaded = |load: &&Load| loads.last().is_some_and(|first| load.at - first.at > SAME_LOAD_MS);
        let version = if is_on_server { ts } else { load.filter(is_reloaded).map_or(0, |load| load.at) };
        // With a secret taken out of it, the URL is another page's.
        let script = self.sources.script(&self.page, document, frame.url, version);
        let Some(script) = (if frame.url.contains("[redacted:") { None } else { script.await }) else {
            return Some(Found::unsure(frame, Doubt::Unfetched));
        };
        // Vite puts the time of a hot update into the URL.
        let updated_at = frame.url.rsplit_once("t=").and_then(|(_, time)| time.get(..13)?.parse().ok()).unwrap_or(0);
        let loaded_at = load.map_or(if is_on_server { ts } else { since }, |load| load.at).max(updated_at);
        if script.has_changed_since(loaded_at, load.and_then(|load| load.size)) {
            let original = script.code.only_original().cloned();
            return Some(
                original.map_or(Found::unsure(frame, Doubt::Outdated), |it| Found(it, Err(Doubt::Outdated), 0)),
            );
        }
        let Found(original, mut line, served_at) = Found::at(&script.code, frame, script.fetched_at)?;
        // After an edit, Next.js runs a server component's new code and may still hand out the old map.
        if is_on_server && self.tracked(original.path.clone()).await.is_some_and(|file| file.text != original.text) {
            line = Err(Doubt::Unknown);
        }
        Some(Found(original, line, served_at))
    }

    pub(crate) fn loads(&self, document: &DocumentKey, ts: u64, is_wanted: impl Fn(&Load) -> bool) -> Vec<Load> {
        self.sources.documents.lock().loads(document, ts, is_wanted)
    }

    pub(crate) async fn in_time<T>(&self, work: impl Future<Output = Option<T>>) -> Option<T> {
        timeout_at(self.deadline, work).await.ok()?
    }

    pub(crate) async fn locate(&self, original: Original, line: Result<u32, Doubt>, served_at: u64) -> Place {
        let unlocated = Place::alone(original.path.clone(), Doubt::Unknown);
        let place = self.with_files(move |files| Some(Place::locate(files, &original, line, served_at))).await;
        let place = place.unwrap_or(unlocated);
        Place { text: place.text.map(|text| self.redactor.text(&text).into_owned()), ..place }
    }

    pub(crate) async fn with_files<T: Send + 'static>(
        &self,
        work: impl FnOnce(Option<&Files>) -> Option<T> + Send + 'static,
    ) -> Option<T> {
        let (sources, page) = (self.sources.clone(), self.page.clone());
        let working = tokio::task::spawn_blocking(move || work(sources.projects.files(&page).as_ref()));
        // Time of its own, so that one hanging server does not cost the lines of what was fetched.
        timeout_at(self.deadline + TIME_LIMIT, working).await.ok()?.ok()?
    }
}

impl Found {
    pub fn unsure(frame: Frame, doubt: Doubt) -> Self {
        Self(Original::new(path_of(frame.url, None), None), Err(doubt), 0)
    }

    pub fn at(code: &Code, frame: Frame, served_at: u64) -> Option<Self> {
        let position = code.position(frame.line, frame.column)?;
        Some(Self(position.original.clone(), position.line.ok_or(Doubt::Unknown), served_at))
    }
}
