//! A browser tab, which outlives the documents that load in it.

use std::{
    ops::Range,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tabwire_protocol::wire::link::Presence;
use tokio::sync::watch;

use crate::{clock, journal::Source, link::Link, origin::Origin, state::Route, text};

/// A closed tab and a reloading one look the same at first. One that is not back after this long has closed.
pub const RETURN_TIME: Duration = Duration::from_secs(4);
/// A navigation that has not replaced the page by then may be a download, or one that the user called off.
const NAVIGATION_TIME: Duration = Duration::from_secs(3);
const MAX_TEXT: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Script {
    Tabwire,
    /// Answers the 16 original tools itself, logs included, and streams nothing.
    Feedthrough,
}

pub struct Tab {
    pub id: String,
    pub origin: Origin,
    pub script: Script,
    pub user_agent: String,
    /// Held for the length of an action.
    pub turn: Arc<tokio::sync::Mutex<()>>,
    /// The project of the last agent that saw it, whose next agent gets the messages sent in between.
    pub last_project: Mutex<Option<PathBuf>>,
    route: Mutex<Route>,
    /// The times of its latest pause, which has no end while it lasts.
    pause: Mutex<Range<u64>>,
    page: watch::Sender<Page>,
}

/// The tab's current document.
#[derive(Clone)]
pub struct Page {
    /// `None` between documents, and once the tab has closed.
    pub link: Option<Arc<Link>>,
    pub presence: Presence,
    /// When the link last went, or the document began to leave.
    since: Instant,
}

impl Tab {
    pub fn new(id: String, origin: Origin, route: Route, script: Script, user_agent: String) -> Self {
        let page = watch::Sender::new(Page { link: None, presence: Presence::default(), since: Instant::now() });
        let (turn, last_project, pause) = Default::default();
        Self { id, origin, script, user_agent, turn, last_project, route: route.into(), pause, page }
    }

    pub fn source(&self) -> Source {
        Source::Tab(self.id.clone())
    }

    pub fn route(&self) -> Route {
        self.route.lock().clone()
    }

    pub fn set_route(&self, route: Route) {
        *self.route.lock() = route;
    }

    /// While the user has paused a tab, agents cannot reach it and nothing of it is recorded.
    pub fn is_paused(&self) -> bool {
        self.pause.lock().end == u64::MAX
    }

    /// A page holds some events back, so those of a pause may arrive after it.
    pub fn latest_pause(&self) -> Range<u64> {
        self.pause.lock().clone()
    }

    pub fn set_paused(&self, paused: bool) {
        let mut pause = self.pause.lock();
        match (pause.end == u64::MAX, paused) {
            (false, true) => *pause = clock::now()..u64::MAX,
            (true, false) => pause.end = clock::now(),
            _ => {}
        }
    }

    pub fn link(&self) -> Option<Arc<Link>> {
        self.page.borrow().link.clone()
    }

    pub fn presence(&self) -> Presence {
        self.page.borrow().presence.clone()
    }

    pub fn focused_at(&self) -> u64 {
        self.page.borrow().presence.focused_at
    }

    /// Follows the tab through its documents.
    pub fn pages(&self) -> watch::Receiver<Page> {
        self.page.subscribe()
    }

    /// Connected, or gone for so short a time that it may be reloading.
    pub fn is_open(&self) -> bool {
        let page = self.page.borrow();
        page.link.is_some() || (self.script == Script::Tabwire && page.since.elapsed() < RETURN_TIME)
    }

    /// Waits out a reload or a navigation. `None` means that the tab has closed, or left its origin.
    pub async fn settled_link(&self) -> Option<Arc<Link>> {
        let mut pages = self.pages();
        loop {
            let Page { link, presence, since } = pages.borrow_and_update().clone();
            let patience = match (&link, presence.leaving) {
                (Some(_), Some(_)) => NAVIGATION_TIME,
                (None, _) if self.script == Script::Tabwire => RETURN_TIME,
                _ => return link,
            };
            if tokio::time::timeout_at((since + patience).into(), pages.changed()).await.is_err() {
                return link;
            }
        }
    }

    /// Makes `link` the tab's connection, in place of any earlier one.
    pub fn attach(&self, link: Arc<Link>, presence: Presence) {
        self.page.send_modify(|page| {
            if let Some(earlier) = page.link.replace(link) {
                earlier.superseded();
            }
            page.presence.leaving = None;
            page.take_presence(presence);
        });
    }

    pub fn detach(&self, link: &Arc<Link>) {
        self.change_page_of(link, |page| (page.link, page.since) = (None, Instant::now()));
    }

    pub fn set_presence(&self, link: &Arc<Link>, presence: Presence) {
        self.change_page_of(link, |page| page.take_presence(presence));
    }

    /// For a document that left before its socket opened.
    pub fn set_presence_if_away(&self, presence: Presence) {
        self.page.send_modify(|page| {
            if page.link.is_none() {
                page.take_presence(presence);
                page.since = Instant::now();
            }
        });
    }

    fn change_page_of(&self, link: &Arc<Link>, change: impl FnOnce(&mut Page)) {
        self.page.send_if_modified(|page| {
            let is_current = page.link.as_ref().is_some_and(|current| Arc::ptr_eq(current, link));
            is_current.then(|| change(page)).is_some()
        });
    }

    pub fn browser(&self) -> &'static str {
        let names = [
            ("Firefox/", "Firefox"),
            ("Edg/", "Edge"),
            ("OPR/", "Opera"),
            ("Chrome/", "Chrome"),
            ("Safari/", "Safari"),
        ];
        names.iter().find(|(sign, _)| self.user_agent.contains(sign)).map_or("Browser", |(_, name)| name)
    }
}

impl Page {
    fn take_presence(&mut self, mut presence: Presence) {
        for text in [&mut presence.url, &mut presence.title].into_iter().chain(&mut presence.leaving) {
            *text = text::cut(text, MAX_TEXT).into_owned();
        }
        // A page that claims the future would stay the active tab for ever.
        presence.focused_at = presence.focused_at.min(clock::now());
        if presence.leaving.is_some() && self.presence.leaving.is_none() {
            self.since = Instant::now();
        }
        self.presence = presence;
    }
}
