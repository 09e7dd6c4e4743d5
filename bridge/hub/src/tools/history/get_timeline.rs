use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwire_journal::{Entry, Kind, Ring, Source};
use tabwire_protocol::clock;
use tabwire_redact::text::one_line;

use super::{
    export::{self, Format},
    filter::Filter,
    ranked_page::MAX_PLACES,
};
use crate::registry::Tab;
use crate::tools::{
    context::Call,
    definition::Tool,
    format::{
        paging::{Budget, Order, Paging},
        place,
        timeline::{self, dropped_notice},
    },
    info::Effect,
    reply::{BODY_LIMIT, Reply},
};

const DEFAULT_LINES: usize = 100;
/// Room for a line's time, at its longest.
const TIME_BYTES: usize = 23;

#[derive(Deserialize, JsonSchema)]
pub struct GetTimeline {
    types: Option<Vec<Kind>>,
    /// ms timestamp
    since: Option<f64>,
    r#match: Option<String>,
    limit: Option<usize>,
    /// To a file
    export: Option<Format>,
}

impl Tool for GetTimeline {
    const NAME: &str = "get_timeline";
    const DESCRIPTION: &str = "What the user did, the page did and the server printed: a line each, in time order.";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let filter = Filter::new(self.since, self.r#match.as_deref())?;
        let tab = call.history_tab_if_any(filter.since).await?;

        let types = self.types.unwrap_or_default();
        let is_wanted = |ring: Ring| {
            (types.is_empty() || types.contains(&ring.kind) || (types.contains(&Kind::Error) && is_error(ring)))
                && (self.export != Some(Format::Har) || ring.kind == Kind::Http)
        };

        let journal = call.journal();
        let project = call.session.project.clone();
        let own_proxies = project.is_none().then_some(Source::Port(call.session.port));
        let sources: Vec<_> =
            tab.iter().map(|tab| tab.source()).chain([Source::Project(project)]).chain(own_proxies).collect();
        let mut entries: Vec<_> = sources.iter().flat_map(|source| read(call, source, is_wanted)).collect();
        entries.retain(|entry| filter.admits(entry, || timeline::searchable(entry)));
        entries.sort_by_key(|entry| entry.position());
        let dropped =
            sources.iter().map(|source| journal.dropped(source, filter.since, is_wanted)).fold(0, u64::saturating_add);
        if tab.is_none() && entries.is_empty() {
            call.note(call.why_no_tab());
        }

        let total = entries.len();
        entries.truncate(total.saturating_sub(call.offset));
        let reply = match self.export {
            Some(format) => {
                entries.drain(..entries.len().saturating_sub(self.limit.unwrap_or(usize::MAX)));
                export::write(call, format, entries).await?
            }
            None => listing(call, tab.as_deref(), &entries, self.limit.unwrap_or(DEFAULT_LINES), total).await,
        };
        Ok(reply.notes(dropped_notice(dropped, "entries")))
    }
}

/// What an agent means by an error, wherever it was printed. Failed requests have a type of their own.
fn is_error(ring: Ring) -> bool {
    ring.failed && matches!(ring.kind, Kind::Process | Kind::Build | Kind::Custom | Kind::Websocket)
}

fn read(call: &Call, source: &Source, is_wanted: impl Fn(Ring) -> bool) -> Vec<Arc<Entry>> {
    let mut entries = call.journal().read(source, is_wanted);
    if !matches!(source, Source::Tab(_)) {
        call.remove_hidden_traffic(&mut entries);
    }
    entries
}

/// The newest lines that fit, the newest failures with their source line.
async fn listing(call: &Call, tab: Option<&Tab>, entries: &[Arc<Entry>], limit: usize, total: usize) -> Reply {
    let mut lookup = tab.map(|tab| call.lookup(tab));
    let redactor = call.redactor();
    let origin = tab.map_or("", |tab| tab.origin.as_str());
    let (mut lines, mut budget, mut places_left) = (Vec::new(), Budget::new(BODY_LIMIT), MAX_PLACES);
    for entry in entries.iter().rev().take(limit) {
        let mut line = timeline::of(entry, origin);
        if let Some(lookup) = lookup.as_mut().filter(|_| entry.is_failure() && places_left > 0) {
            places_left -= 1;
            line.extend(
                place::made_by(lookup, entry, place::short).await.map(|cause| format!("  from {}", one_line(&cause))),
            );
        }
        let line = redactor.text(&line).into_owned();
        if !budget.take(line.len() + TIME_BYTES) {
            break;
        }
        lines.push((entry.ts, line));
    }

    let reply = match lines.last() {
        None => Reply::text(["No entries."]),
        Some(&(start, _)) => {
            let timed: Vec<_> = lines.iter().rev().map(|(ts, line)| format!("+{} {line}", ts - start)).collect();
            let age = clock::now().saturating_sub(start) / 1000;
            Reply::prepared(timed.join("\n")).note(format!("Times are ms after {start}, which was {age} s ago."))
        }
    };
    let failures = entries[..entries.len() - lines.len()].iter().filter(|entry| entry.is_failure()).count();
    let notice = Paging { offset: call.offset, shown: lines.len(), total, unit: "entries" }.notice(Order::NewestFirst);
    reply.left_out(
        notice.map(|notice| if failures > 0 { format!("{notice} Failures among them: {failures}.") } else { notice }),
    )
}
