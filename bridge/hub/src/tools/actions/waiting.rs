//! Waits for something to show on the page or to go, in whichever document the tab has by then.

use std::time::Duration;

use anyhow::{Result, bail};
use tabwire_browser::{Caller, CommandError, Document};
use tabwire_protocol::wire::acting::{CheckFor, Condition, Perform, StepKind, WaitFor};
use tokio::time::Instant;

use super::{options::ActionOptions, run::Run};

/// The page stops watching when its command expires, which must not be before the hub's own deadline.
const EXPIRY_MARGIN: Duration = Duration::from_secs(1);

impl Run<'_> {
    pub async fn wait_for(&mut self, condition: &Condition, timeout: Duration) -> Result<()> {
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

    pub async fn pause(&self, time: Duration) {
        tokio::time::sleep_until(self.after(time)).await;
    }

    /// A step with no input. One before a wait and one after it tell what the page did meanwhile.
    pub async fn collect_changes(&mut self, options: ActionOptions) {
        let Some(document) = self.tab().document() else { return self.report.note_gap() };
        let (selector, value, files) = (None, None, Vec::new());
        let step = Perform { action: StepKind::Wait, selector, value, files, force: false, watch: options.watch() };
        let answer = document.ask(self.caller(), &step).await;
        if self.await_effects(document, answer, options).await.is_err() {
            self.report.note_gap();
        }
    }
}
