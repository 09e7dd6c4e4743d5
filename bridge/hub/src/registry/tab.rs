//! A browser tab, which outlives the documents that load in it.

use std::{
    ops::Range,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tabwire_browser::{Capabilities, Document};
use tabwire_journal::Source;
use tabwire_protocol::clock;
use tabwire_protocol::wire::link::Presence;
use tabwire_redact::text;
use tokio::sync::watch;

use super::{origin::Origin, route::Route};

/// A closed tab and a reloading one look the same at first. One that is not back after this long has closed.
pub const RETURN_TIME: Duration = Duration::from_secs(4);
/// A navigation that has not replaced the page by then may be a download, or one that the user called off.
const NAVIGATION_TIME: Duration = Duration::from_secs(3);
const MAX_TEXT: usize = 4000;

pub struct Tab {
    pub id: String,
    pub origin: Origin,
    pub capabilities: Capabilities,
    pub user_agent: String,
    /// What it did before this time was recorded by a hub that has gone.
    pub history_lost_until: Option<u64>,
    /// Held for the length of an action.
    pub action_lock: Arc<tokio::sync::Mutex<()>>,
    /// The project of the last agent that saw it, whose next agent gets the messages sent in between.
    pub last_project: Mutex<Option<PathBuf>>,
    /// The session whose design alternatives wait for the user's choice here.
    pub offered_by: Mutex<Option<String>>,
    route: Mutex<Route>,
    /// The times of its latest pause, which has no end while it lasts.
    pause: Mutex<Range<u64>>,
    page: watch::Sender<Page>,
}

/// The tab's current document.
#[derive(Clone)]
pub struct Page {
    /// `None` between documents, and once the tab has closed.
    pub document: Option<Arc<Document>>,
    pub presence: Presence,
    /// When the last document went, or began to leave.
    since: Instant,
}

impl Tab {
    pub fn new(id: String, origin: Origin, route: Route, capabilities: Capabilities, user_agent: String) -> Self {
        let page = watch::Sender::new(Page { document: None, presence: Presence::default(), since: Instant::now() });
        let (action_lock, last_project, offered_by, pause) = Default::default();
        Self {
            id,
            origin,
            capabilities,
            user_agent,
            history_lost_until: None,
            action_lock,
            last_project,
            offered_by,
            route: route.into(),
            pause,
            page,
        }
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

    pub fn document(&self) -> Option<Arc<Document>> {
        self.page.borrow().document.clone()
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
        page.document.is_some() || (self.capabilities.survives_reload && page.since.elapsed() < RETURN_TIME)
    }

    /// When it last had a document: now, if it has one.
    pub fn last_seen(&self) -> Instant {
        let page = self.page.borrow();
        if page.document.is_some() { Instant::now() } else { page.since }
    }

    /// When its document went or began to leave, unless it has one that stays.
    pub fn away_since(&self) -> Option<Instant> {
        let page = self.page.borrow();
        (page.document.is_none() || page.presence.leaving.is_some()).then_some(page.since)
    }

    /// Waits out a reload or a navigation. `None` means that the tab has closed, or left its origin.
    pub async fn settled_document(&self) -> Option<Arc<Document>> {
        let mut pages = self.pages();
        loop {
            let Page { document, presence, since } = pages.borrow_and_update().clone();
            let limit = match (&document, presence.leaving) {
                (Some(_), Some(_)) => NAVIGATION_TIME,
                (None, _) if self.capabilities.survives_reload => RETURN_TIME,
                _ => return document,
            };
            if tokio::time::timeout_at((since + limit).into(), pages.changed()).await.is_err() {
                return document;
            }
        }
    }

    /// Makes `document` the tab's current one, and returns the one that it replaces.
    pub fn attach(&self, document: Arc<Document>, presence: Presence) -> Option<Arc<Document>> {
        let mut earlier = None;
        self.page.send_modify(|page| {
            earlier = page.document.replace(document);
            page.presence.leaving = None;
            page.set_presence(presence);
        });
        earlier
    }

    pub fn detach(&self, document: &Arc<Document>) {
        self.change_page_of(document, |page| (page.document, page.since) = (None, Instant::now()));
    }

    pub fn set_presence(&self, document: &Arc<Document>, presence: Presence) {
        self.change_page_of(document, |page| page.set_presence(presence));
    }

    /// For a document that left before its socket opened.
    pub fn set_presence_if_away(&self, presence: Presence) {
        self.page.send_modify(|page| {
            if page.document.is_none() {
                page.set_presence(presence);
                page.since = Instant::now();
            }
        });
    }

    fn change_page_of(&self, document: &Arc<Document>, change: impl FnOnce(&mut Page)) {
        self.page.send_if_modified(|page| {
            let is_current = page.document.as_ref().is_some_and(|current| Arc::ptr_eq(current, document));
            if is_current {
                change(page);
            }
            is_current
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
    fn set_presence(&mut self, mut presence: Presence) {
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
