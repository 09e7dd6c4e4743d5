use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwire_browser::HistoryKind;
use tabwire_journal::{Entry, Kind, Ring};
use tabwire_protocol::wire::events::{ConsoleEvent, Event, Level};
use tabwire_redact::text::quote;
use tabwire_sources::Lookup;

use super::{
    filter::Filter,
    ranked_page::{RankedPage, own_history},
};
use crate::tools::{
    context::Call,
    definition::Tool,
    format::{
        place,
        timeline::{dropped_notice, printed},
    },
    info::{Effect, Scope},
    reply::Reply,
};

/// How much is shown of a stack that has no frame in the app's own code.
const RAW_LINES: usize = 6;
const ADVICE: &str = "levels, match and since narrow the list.";

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct GetConsoleLogs {
    #[schemars(extend("items" = { "type": "string", "enum": ["log", "info", "debug", "warn", "error"] }))]
    #[schemars(with = "Option<Vec<String>>")]
    levels: Option<Vec<Level>>,
    r#match: Option<String>,
    /// ms timestamp
    since: Option<f64>,
    /// The newest N
    limit: Option<usize>,
}

impl Tool for GetConsoleLogs {
    const NAME: &str = "get_console_logs";
    const DESCRIPTION: &str =
        "Console output, uncaught errors, rejections and failed resource loads, oldest first. Kept across reloads.";
    const EFFECT: Effect = Effect::Reads;
    const SCOPE: Scope = Scope::AnyTab;
    const PAGED: bool = true;

    async fn run(self, call: &Call) -> anyhow::Result<Reply> {
        let filter = Filter::new(self.since, self.r#match.as_deref())?;
        let tab = call.history_tab(filter.since).await?;
        if let Some(page) = own_history(call, &tab, HistoryKind::Console, &self, &filter).await? {
            return Ok(page.into_reply(ADVICE));
        }

        let levels = self.levels.unwrap_or_default();
        let is_wanted = |ring: Ring| match ring.kind {
            Kind::Error => levels.is_empty() || levels.contains(&Level::Error),
            Kind::Console => levels.is_empty() || levels.iter().any(|level| *level != Level::Error),
            _ => false,
        };
        let entries = call.journal().read(&tab.source(), is_wanted);
        let logs: Vec<(&Entry, &ConsoleEvent)> = (entries.iter())
            .filter_map(|entry| {
                let Event::Console(log) = &entry.event else { return None };
                let text = || format!("{} {}", printed(&log.args), log.stack.as_deref().unwrap_or_default());
                ((levels.is_empty() || levels.contains(&log.level)) && filter.admits(entry, text))
                    .then_some((&**entry, log))
            })
            .collect();
        let older = logs.len().saturating_sub(self.limit.unwrap_or(usize::MAX));
        let dropped = if older > 0 { 0 } else { call.journal().dropped(&tab.source(), filter.since, is_wanted) };
        let logs = &logs[older..];

        let (mut page, order) = RankedPage::of(call, logs, |(entry, _)| entry.is_failure());
        let mut lookup = call.lookup(&tab);
        let mut notes = Vec::new();
        for index in order {
            let (entry, log) = logs[index];
            if !page.offer(index, render(&mut lookup, entry.ts, log).await) {
                break;
            }
            if page.wants_place(entry.is_failure())
                && let Some(note) = origin(&mut lookup, entry, log).await.filter(|note| !notes.contains(note))
            {
                notes.push(note);
            }
        }
        Ok(page.into_reply(ADVICE).notes(notes.into_iter().rev()).notes(dropped_notice(dropped, "logs")))
    }
}

async fn render(lookup: &mut Lookup, ts: u64, log: &ConsoleEvent) -> Value {
    let mut shown = json!({ "ts": ts, "level": log.level, "args": log.args });
    if let Some(method) = &log.method {
        shown["method"] = json!(method);
    }
    if let Some(stack) = &log.stack {
        let app_stack = lookup.app_stack(stack, ts).await;
        let raw = || stack.lines().take(RAW_LINES).collect::<Vec<_>>().join("\n");
        shown["stack"] = if app_stack.frames.is_empty() { raw() } else { place::stack(&app_stack) }.into();
    }
    shown
}

/// What the entry itself does not tell: the component that crashed, or else the line that logged it.
async fn origin(lookup: &mut Lookup, entry: &Entry, log: &ConsoleEvent) -> Option<String> {
    let origin = match &log.component {
        Some(component) => format!("in {}", quote(component, 400)),
        None if log.stack.is_none() => format!("from {}", place::with_text(&lookup.blame(entry).await?.place)),
        None => return None,
    };
    Some(format!("{} {origin}", quote(&printed(&log.args), 40)))
}
