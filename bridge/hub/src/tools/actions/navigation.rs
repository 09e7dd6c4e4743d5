//! Follows an action from the document that it left into the next, through any redirects.

use std::{sync::Arc, time::Duration};

use tabwire_browser::{CommandError, Document};
use tabwire_protocol::wire::acting::{Effects, Navigate, Performed, WatchLoad};
use tokio::time::Instant;

use super::{options::ActionOptions, run::Run};
use crate::registry::{Page, RETURN_TIME, Tab};

/// Browsers end a chain of HTTP redirects at this length too.
const MAX_REDIRECTS: usize = 20;
/// WebKit announces a navigation 1 or 2 ms after the script that starts it, and later on a busy machine.
const ANNOUNCEMENT_TIME: Duration = Duration::from_millis(10);
/// Saying that nothing changed is worth more certainty.
const LONGEST_ANNOUNCEMENT_TIME: Duration = Duration::from_millis(200);

impl Run<'_> {
    /// `to` is a URL, `back`, `forward` or `reload`.
    pub async fn navigate(&mut self, to: String, options: ActionOptions) -> Result<Performed, CommandError> {
        let document = self.tab().settled_document().await.ok_or(CommandError::PageGone)?;
        let answer = document.driver.navigate(self.caller(), &Navigate { to, watch: options.watch() }).await;
        self.await_effects(document, answer, options).await
    }

    /// After an input or a navigation: collects its effects, and follows it into the next document if it leaves.
    pub(super) async fn await_effects(
        &mut self,
        document: Arc<Document>,
        answer: Result<Performed, CommandError>,
        options: ActionOptions,
    ) -> Result<Performed, CommandError> {
        let (work_deadline, deadline) = (self.after(options.timeouts.work), self.after(options.timeouts.navigation));
        if matches!(answer, Err(CommandError::PageGone)) {
            self.follow(document, String::new(), deadline, options).await;
            return answer;
        }
        let mut performed = answer?;
        let mut effects = self.collect(&document, performed.effects.take(), work_deadline).await;
        let (mut leaving, announces_late) = (effects.leaving.take(), effects.announces_late);
        self.report.add_effects(effects);
        if leaving.is_none() && announces_late && performed.refusal.is_none() && !options.timeouts.work.is_zero() {
            leaving = self.late_departure(&document).await;
        }
        if let Some(destination) = leaving {
            self.follow(document, destination, deadline, options).await;
        }
        Ok(performed)
    }

    /// Where a document is going, if it turns out to be leaving.
    async fn late_departure(&self, document: &Arc<Document>) -> Option<String> {
        let is_eventless = self.report.is_eventless() && !self.report.touched;
        let limit = if is_eventless { LONGEST_ANNOUNCEMENT_TIME } else { ANNOUNCEMENT_TIME };
        self.departure_within(document, limit).await
    }

    async fn departure_within(&self, document: &Arc<Document>, limit: Duration) -> Option<String> {
        let is_leaving = |page: &Page| {
            page.presence.leaving.is_some() || !page.document.as_ref().is_some_and(|it| Arc::ptr_eq(it, document))
        };
        let mut pages = self.tab().pages();
        let page = tokio::time::timeout(limit, pages.wait_for(is_leaving)).await.ok()?.ok()?;
        Some(page.presence.leaving.clone().unwrap_or_default())
    }

    async fn follow(&mut self, left: Arc<Document>, destination: String, deadline: Instant, options: ActionOptions) {
        let (mut left, mut destination) = (left, destination);
        for _ in 0..MAX_REDIRECTS {
            let Some(document) = self.next_document(&left, deadline).await else { break };
            if document.id == left.id {
                return self.report.add_line("the page reconnected without navigating".into());
            }
            match self.watch_load(&document, deadline, options).await {
                Some(onward) => (left, destination) = (document, onward),
                None => return,
            }
        }
        self.report.unreached = Some(destination);
    }

    /// Reports on the document of a tab that has just been opened.
    pub async fn watch_new_tab(&mut self, options: ActionOptions) {
        let deadline = self.after(options.timeouts.navigation);
        let Some(document) = self.tab().document() else { return };
        if let Some(onward) = self.watch_load(&document, deadline, options).await {
            self.follow(document, onward, deadline, options).await;
        }
    }

    /// Waits until a new document's app is interactive. Returns where it is going, if it leaves in its turn.
    async fn watch_load(
        &mut self,
        document: &Arc<Document>,
        deadline: Instant,
        options: ActionOptions,
    ) -> Option<String> {
        let first_url = self.tab().presence().url;
        let mut effects = match document.ask(self.caller(), &WatchLoad(options.watch())).await {
            Ok(performed) => self.collect(document, performed.effects, deadline).await,
            Err(CommandError::PageGone) => Effects { leaving: Some(String::new()), ..Effects::default() },
            // A page that redirects as it loads drops its request for the module that answers.
            Err(_) => Effects {
                leaving: self.departure_within(document, LONGEST_ANNOUNCEMENT_TIME).await,
                pending: vec!["the new page, which does not answer".into()],
                ..Effects::default()
            },
        };
        let leaving = effects.leaving.take();
        match leaving {
            Some(_) => self.report.add_arrival(first_url, String::new()),
            None => {
                let presence = self.tab().presence();
                self.report.add_arrival(presence.url, presence.title);
            }
        }
        // A page that is being built changes everywhere.
        let Effects { dialogs, browser_effects, pending, deferred, status, .. } = effects;
        self.report.add_effects(Effects { dialogs, browser_effects, pending, deferred, status, ..Effects::default() });
        leaving
    }

    /// The document that comes after `left`, in this tab or under another origin.
    pub(super) async fn next_document(&mut self, left: &Arc<Document>, latest: Instant) -> Option<Arc<Document>> {
        let mut deadline = latest;
        let (mut pages, mut statuses) = (self.tab().pages(), self.call.tab_changes());
        loop {
            let Page { document, presence, .. } = pages.borrow_and_update().clone();
            // Firefox closes the socket as a navigation starts, and the page may reconnect before a slow one ends.
            let is_still_leaving = |document: &Document| document.id == left.id && presence.leaving.is_some();
            match document {
                Some(document) if !Arc::ptr_eq(&document, left) && !is_still_leaving(&document) => {
                    return Some(document);
                }
                Some(_) => deadline = latest,
                None => {
                    if let Some((tab, document)) = self.successor() {
                        self.call.use_tab(&tab);
                        self.report.add_line(format!("this origin makes it tab {}", tab.id));
                        self.tabs.retain(|earlier| earlier.id != tab.id);
                        self.tabs.push(tab);
                        return Some(document);
                    }
                    deadline = deadline.min(Instant::now() + RETURN_TIME);
                }
            }
            tokio::select! {
                _ = pages.changed() => {}
                _ = statuses.changed() => {}
                () = tokio::time::sleep_until(deadline) => return None,
            }
        }
    }

    /// A tab of another origin that has connected since the run began.
    fn successor(&self) -> Option<(Arc<Tab>, Arc<Document>)> {
        let tabs = self.call.tabs();
        let is_new = |tab: &Arc<Tab>| !self.other_tabs.iter().any(|other| Arc::ptr_eq(other, tab));
        let mut candidates =
            tabs.into_iter().filter(|tab| is_new(tab) && !tab.is_paused() && tab.origin != self.tab().origin);
        candidates.find_map(|tab| Some((tab.clone(), tab.document()?)))
    }
}
