//! Follows an action from the document that it left into the next, through any redirects.

use std::{sync::Arc, time::Duration};

use tabwire_protocol::wire::acting::{Effects, Performed};
use tokio::time::Instant;

use super::{Patience, Run};
use crate::{
    link::{CommandError, Link},
    tab::{Page, RETURN_TIME, Tab},
};

/// Browsers end a chain of HTTP redirects at this length too.
const MAX_REDIRECTS: usize = 20;
/// WebKit announces a navigation 1 or 2 ms after the script that starts it, and later on a busy machine.
const ANNOUNCEMENT_TIME: Duration = Duration::from_millis(10);
/// Saying that nothing changed is worth more certainty.
const LONGEST_ANNOUNCEMENT_TIME: Duration = Duration::from_millis(200);

impl Run<'_> {
    /// Where the document of `link` is going, if it turns out to be leaving.
    pub(super) async fn late_departure(&self, link: &Arc<Link>) -> Option<String> {
        let is_eventless = self.report.is_eventless() && !self.report.touched;
        let limit = if is_eventless { LONGEST_ANNOUNCEMENT_TIME } else { ANNOUNCEMENT_TIME };
        let is_leaving = |page: &Page| {
            page.presence.leaving.is_some() || !page.link.as_ref().is_some_and(|it| Arc::ptr_eq(it, link))
        };
        let mut pages = self.tab().pages();
        let page = tokio::time::timeout(limit, pages.wait_for(is_leaving)).await.ok()?.ok()?;
        Some(page.presence.leaving.clone().unwrap_or_default())
    }

    pub(super) async fn follow(&mut self, left: Arc<Link>, destination: String, deadline: Instant, patience: Patience) {
        let (mut left, mut destination) = (left, destination);
        for _ in 0..MAX_REDIRECTS {
            let Some(link) = self.next_document(&left, deadline).await else { break };
            if link.document == left.document {
                return self.report.add_line("the page reconnected without navigating".into());
            }
            match self.arrive(&link, deadline, patience).await {
                Some(onward) => (left, destination) = (link, onward),
                None => return,
            }
        }
        self.report.unreached = Some(destination);
    }

    /// Reports on the document of a tab that has just been opened.
    pub async fn greet(&mut self, patience: Patience) {
        let deadline = self.after(patience.arrival);
        let Some(link) = self.tab().link() else { return };
        if let Some(onward) = self.arrive(&link, deadline, patience).await {
            self.follow(link, onward, deadline, patience).await;
        }
    }

    /// Waits until a new document has loaded. Returns where it is going, if it leaves in its turn.
    async fn arrive(&mut self, link: &Link, deadline: Instant, patience: Patience) -> Option<String> {
        let first_url = self.tab().presence().url;
        let mut effects = match self.ask::<Performed>(link, "arrive", &patience.watch()).await {
            Ok(performed) => self.effects(link, performed.effects, self.after(patience.work).min(deadline)).await,
            Err(CommandError::PageGone) => Effects { leaving: Some(String::new()), ..Effects::default() },
            Err(_) => Effects { pending: vec!["the new page, which does not answer".into()], ..Effects::default() },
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
        let Effects { dialogs, pending, .. } = effects;
        self.report.add_effects(Effects { dialogs, pending, ..Effects::default() });
        leaving
    }

    /// The connection of the document that comes after `left`'s, in this tab or under another origin.
    pub(super) async fn next_document(&mut self, left: &Arc<Link>, latest: Instant) -> Option<Arc<Link>> {
        let mut deadline = latest;
        let (mut pages, mut statuses) = (self.tab().pages(), self.call.hub.status_changes());
        loop {
            let Page { link, presence, .. } = pages.borrow_and_update().clone();
            // Firefox closes the socket as a navigation starts, and the page may reconnect before a slow one ends.
            let is_still_leaving = |link: &Link| link.document == left.document && presence.leaving.is_some();
            match link {
                Some(link) if !Arc::ptr_eq(&link, left) && !is_still_leaving(&link) => return Some(link),
                Some(_) => deadline = latest,
                None => {
                    if let Some((tab, link)) = self.successor() {
                        self.call.turn_to(&tab);
                        self.report.add_line(format!("this origin makes it tab {}", tab.id));
                        self.tabs.retain(|earlier| earlier.id != tab.id);
                        self.tabs.push(tab);
                        return Some(link);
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
    fn successor(&self) -> Option<(Arc<Tab>, Arc<Link>)> {
        let tabs = self.call.hub.state().tabs_of(&self.call.session);
        let is_new = |tab: &Arc<Tab>| !self.bystanders.iter().any(|other| Arc::ptr_eq(other, tab));
        let mut candidates =
            tabs.into_iter().filter(|tab| is_new(tab) && !tab.is_paused() && tab.origin != self.tab().origin);
        candidates.find_map(|tab| Some((tab.clone(), tab.link()?)))
    }
}
