use std::time::Instant;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use tabwire_protocol::wire::reading::TakeSnapshot;
use tabwire_redact::text::quote;

use crate::tools::{
    context::Call,
    definition::Tool,
    format::{outline::Outline, paging::count_fitting},
    info::Effect,
    reply::{BODY_LIMIT, Part, Reply},
};
use crate::{
    registry::Tab,
    services::{CachedSnapshot, SnapshotKey},
};

#[derive(Deserialize, JsonSchema)]
pub struct TakeOutline {
    selector: Option<String>,
    /// Only lines with this text
    find: Option<String>,
    /// Only controls
    #[serde(default)]
    interactive: bool,
}

impl Tool for TakeOutline {
    const NAME: &str = "snapshot";
    const DESCRIPTION: &str =
        "The page's text and controls as a compact outline, with refs (@e12) to use as selectors.";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let (tab, snapshots) = (call.tab().await?, call.snapshots());
        let document = tab.document().map(|document| document.id.clone());
        let key = SnapshotKey {
            session: call.session.name.clone(),
            document,
            selector: self.selector.clone(),
            find: self.find.clone(),
            interactive: self.interactive,
        };
        // After any other call the agent expects to see what that call did.
        let continues =
            call.offset > 0 && call.session.latest_calls().last().is_some_and(|last| last.tool == Self::NAME);
        let taken = match snapshots.remove(&key).filter(|_| continues) {
            Some(taken) => taken,
            None => self.take(call, &tab).await?,
        };

        let rest = taken.lines.get(call.offset..).unwrap_or_default();
        let lines = &rest[..count_fitting(rest.iter().map(|line| line.len() + 1), BODY_LIMIT + 1)];
        let is_long = rest.iter().map(String::len).sum::<usize>() > BODY_LIMIT / 2;
        let reply = Reply::lines(lines.to_vec(), Part { first: call.offset, total: taken.lines.len() });
        if taken.truncated {
            call.note(
                "The page is too large for one snapshot, and its end is missing. Give a selector to see that part.",
            );
        }
        if is_long {
            snapshots.keep(key, taken);
        }
        Ok(reply)
    }
}

impl TakeOutline {
    async fn take(&self, call: &Call, tab: &Tab) -> Result<CachedSnapshot> {
        let (snapshots, redactor) = (call.snapshots(), &call.redactor());
        let selector = self.selector.clone().filter(|selector| !selector.is_empty());
        let command = TakeSnapshot { selector, first_ref: snapshots.first_free_ref() };
        let snapshot = call.read(tab, &command).await?;
        snapshots.note_refs(command.first_ref, snapshot.next_ref).await;

        let mut outline = Outline::new(snapshot.pieces, redactor);
        if self.interactive {
            outline.keep_controls();
        }
        let find = self.find.as_deref().filter(|text| !text.trim().is_empty());
        if find.is_some() {
            outline.redact(redactor);
        }
        let mut lines = outline.lines(find);
        if lines.is_empty() {
            lines.push(match find {
                Some(text) => format!("No line has {}.", quote(text, 200)),
                None if self.interactive => "There are no controls.".into(),
                None => "There is no visible text, and no control.".into(),
            });
        }
        if command.selector.is_none() && find.is_none() {
            let [title, url] = [&snapshot.title, &snapshot.url].map(|text| redactor.quote(text, 300));
            lines.insert(0, format!("page {title} {url}"));
        }
        Ok(CachedSnapshot { taken_at: Instant::now(), lines, truncated: snapshot.truncated })
    }
}
