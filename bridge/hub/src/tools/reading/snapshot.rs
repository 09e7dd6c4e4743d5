use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use tabwire_protocol::wire::reading::{Snapshot, TakeSnapshot};

use super::outline::Outline;
use crate::{
    reply::{BODY_LIMIT, Part, Reply},
    tab::Tab,
    text::quote,
    tools::{Call, Effect, Tool},
};

const KEPT_COUNT: usize = 4;
const KEPT_TIME: Duration = Duration::from_secs(60);
/// More than a page can send in one snapshot, so that no page can use up the numbers.
const MOST_NEW_REFS: u64 = 1 << 20;

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
pub struct TakeOutline {
    selector: Option<String>,
    /// Only lines with this text
    find: Option<String>,
    /// Only controls
    #[serde(default)]
    interactive: bool,
}

/// The latest long snapshots, whose later pages need no new walk, and the count that keeps refs apart across tabs.
#[derive(Default)]
pub struct Snapshots {
    kept: Mutex<VecDeque<(Subject, Taken)>>,
    next_ref: AtomicU64,
}

#[derive(PartialEq)]
struct Subject {
    session: String,
    document: Option<String>,
    arguments: TakeOutline,
}

struct Taken {
    at: Instant,
    lines: Vec<String>,
    truncated: bool,
}

impl Tool for TakeOutline {
    const NAME: &str = "snapshot";
    const DESCRIPTION: &str =
        "The page's text and controls as a compact outline, with refs (@e12) to use as selectors.";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let (tab, snapshots) = (call.tab().await?, &call.hub.snapshots);
        let document = tab.link().map(|link| link.document.clone());
        let subject = Subject { session: call.session.name.clone(), document, arguments: self.clone() };
        // After any other call the agent expects to see what that call did.
        let continues =
            call.offset > 0 && call.session.latest_calls().last().is_some_and(|last| last.tool == Self::NAME);
        let taken = match snapshots.remove(&subject).filter(|_| continues) {
            Some(taken) => taken,
            None => self.take(call, &tab).await?,
        };

        let mut bytes = 0;
        let rest = taken.lines.iter().skip(call.offset);
        let lines = rest.take_while(|line| {
            bytes += line.len();
            bytes - line.len() <= BODY_LIMIT
        });
        let reply = Reply::lines(lines.cloned().collect(), Part { first: call.offset, total: taken.lines.len() });
        if taken.truncated {
            call.note(
                "The page is too large for one snapshot, and its end is missing. Give a selector to see that part.",
            );
        }
        if bytes > BODY_LIMIT / 2 {
            snapshots.keep(subject, taken);
        }
        Ok(reply)
    }
}

impl TakeOutline {
    async fn take(&self, call: &Call, tab: &Tab) -> Result<Taken> {
        let (next_ref, redactor) = (&call.hub.snapshots.next_ref, &call.hub.redactor);
        let selector = self.selector.clone().filter(|selector| !selector.is_empty());
        let command = TakeSnapshot { selector, first_ref: next_ref.load(Ordering::Relaxed) };
        let snapshot: Snapshot = call.read(tab, Self::NAME, &command).await?;
        next_ref.fetch_max(snapshot.next_ref.min(command.first_ref + MOST_NEW_REFS), Ordering::Relaxed);

        let mut outline = Outline::new(snapshot.pieces, redactor);
        if self.interactive {
            outline.keep_controls();
        }
        let find = self.find.as_deref().filter(|text| !text.trim().is_empty());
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
        Ok(Taken { at: Instant::now(), lines, truncated: snapshot.truncated })
    }
}

impl Snapshots {
    fn remove(&self, subject: &Subject) -> Option<Taken> {
        let mut kept = self.kept.lock();
        kept.retain(|(_, taken)| taken.at.elapsed() < KEPT_TIME);
        let index = kept.iter().position(|(other, _)| other == subject)?;
        kept.remove(index).map(|(_, taken)| taken)
    }

    fn keep(&self, subject: Subject, taken: Taken) {
        let mut kept = self.kept.lock();
        kept.push_front((subject, taken));
        kept.truncate(KEPT_COUNT);
    }
}
