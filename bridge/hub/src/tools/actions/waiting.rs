//! Waits for something to show on the page or to go, in whichever document the tab has by then.

use std::time::Duration;

use anyhow::{Result, bail};
use tabwire_browser::{Caller, CommandError, Document};
use tabwire_protocol::wire::{
    acting::{CheckFor, Condition, WaitFor},
    reading::FlushEvents,
};
use tokio::time::Instant;

use super::run::Run;

/// The page stops watching when its command expires, which must not be before the hub's own deadline.
const EXPIRY_MARGIN: Duration = Duration::from_secs(1);

impl Run<'_> {
    pub async fn wait_for(&mut self, condition: &Condition, timeout: Duration) -> Result<()> {
        self.report.note_gap();
        let deadline = self.after(timeout);
        let mut document = self.tab().document();
        if document.is_none() {
            document = self.tab().settled_document().await;
        }
        while let Some(current) = document {
            match self.holds_by(&current, condition, deadline).await {
                Ok(true) => return Ok(()),
                Ok(false) => break,
                Err(CommandError::PageGone) => document = self.next_document(&current, deadline).await,
                Err(error) => return Err(error.into()),
            }
            match document {
                Some(_) => self.report.add_arrival(self.tab().presence().url, String::new()),
                None => self.report.unreached = Some(String::new()),
            }
        }
        let shown = |text: &Option<String>| text.as_ref().map(|text| self.call.redactor().quote(text, 200));
        let subject = match (shown(&condition.selector), shown(&condition.text)) {
            (Some(selector), Some(text)) => format!("{selector} with the text {text}"),
            (None, Some(text)) => format!("The text {text}"),
            (selector, None) => selector.unwrap_or_default(),
        };
        let outcome = if condition.gone { "is still shown" } else { "has not shown" };
        bail!("{subject} {outcome} after {} ms. Take a snapshot to see the page, or wait longer.", timeout.as_millis())
    }

    async fn holds_by(
        &self,
        document: &Document,
        condition: &Condition,
        deadline: Instant,
    ) -> Result<bool, CommandError> {
        // Asked apart, so that a short timeout still gets its answer from a slow page.
        if document.ask(self.caller(), &CheckFor(condition.clone())).await? {
            return Ok(true);
        }
        let limit = deadline.saturating_duration_since(Instant::now()) + EXPIRY_MARGIN;
        let command = WaitFor(condition.clone());
        let waiting = document.ask(Caller { limit, ..self.caller() }, &command);
        tokio::time::timeout_at(deadline, waiting).await.unwrap_or(Ok(false))
    }

    pub async fn pause(&mut self, time: Duration) {
        self.report.note_gap();
        tokio::time::sleep_until(self.after(time)).await;
        // What the page logged meanwhile is in the journal once it has answered.
        drop(self.call.read(self.tab(), &FlushEvents).await);
    }
}
