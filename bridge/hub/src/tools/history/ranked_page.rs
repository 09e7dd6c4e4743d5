//! Fits a history into one reply: failures first, then the newest, and all of them shown oldest first.

use std::{sync::Arc, time::Duration};

use serde::Serialize;
use serde_json::{Map, Value};
use tabwire_browser::HistoryKind;
use tabwire_protocol::wire::events::is_failed_request;
use tabwire_redact::Redactor;

use super::filter::Filter;
use crate::{
    registry::Tab,
    tools::{
        context::Call,
        format::{
            paging::{Budget, Order, Paging},
            timeline::printed,
        },
        reply::{BODY_LIMIT, Part, Reply},
    },
};

/// So many entries have their source line given: the failures, or all of a list that is no longer than this.
pub const MAX_PLACES: usize = 10;
const ROOM: usize = BODY_LIMIT - "[]".len();

pub struct RankedPage {
    redactor: Arc<Redactor>,
    offset: usize,
    total: usize,
    shown: Vec<(usize, String)>,
    /// An entry that is too large even alone. The output cuts it.
    oversized: Option<Value>,
    budget: Budget,
    places_given: usize,
}

impl RankedPage {
    /// With the indexes of `items`, which are oldest first, in the order in which to offer them.
    pub fn of<T>(call: &Call, items: &[T], is_failure: impl Fn(&T) -> bool) -> (Self, Vec<usize>) {
        let (failures, others): (Vec<_>, Vec<_>) = (0..items.len()).rev().partition(|&at| is_failure(&items[at]));
        let page = Self {
            redactor: call.redactor(),
            offset: call.offset,
            total: items.len(),
            shown: Vec::new(),
            oversized: None,
            budget: Budget::new(ROOM),
            places_given: 0,
        };
        (page, failures.into_iter().chain(others).skip(call.offset).collect())
    }

    /// Returns whether the item is on the page. Once one is not, the page is full.
    pub fn offer(&mut self, index: usize, mut item: Value) -> bool {
        if self.oversized.is_some() {
            return false;
        }
        // The journal may have learned a secret since it took this entry in.
        self.redactor.value(&mut item);
        let json = item.to_string();
        if !self.budget.take(json.len() + 1) {
            return false;
        }
        if json.len() < ROOM {
            self.shown.push((index, json));
        } else {
            self.oversized = Some(item);
        }
        true
    }

    pub fn wants_place(&mut self, is_failure: bool) -> bool {
        self.places_given += 1;
        self.places_given <= MAX_PLACES && (is_failure || self.total <= MAX_PLACES)
    }

    /// `advice` says how else to ask for less.
    pub fn into_reply(mut self, advice: &str) -> Reply {
        let count = self.shown.len() + usize::from(self.oversized.is_some());
        self.shown.sort_unstable_by_key(|(index, _)| *index);
        let shown: Vec<String> = self.shown.into_iter().map(|(_, json)| json).collect();
        let reply = match self.oversized {
            Some(item) => Reply::items(vec![item], Part { first: 0, total: 1 }),
            None => Reply::prepared(format!("[{}]", shown.join(","))),
        };
        let notice =
            Paging { offset: self.offset, shown: count, total: self.total, unit: "entries" }.notice(Order::NewestFirst);
        reply.left_out(
            notice.map(|notice| if count > 0 { format!("{notice} Failures come first. {advice}") } else { notice }),
        )
    }
}

fn searchable(item: &Value) -> String {
    let args = item["args"].as_array().map(|args| printed(args)).unwrap_or_default();
    let texts = ["method", "url", "stack"].map(|name| item[name].as_str().unwrap_or_default());
    format!("{args} {}", texts.join(" "))
}

/// The history of a page that keeps and filters its own. `None` where the journal has it.
pub async fn own_history(
    call: &Call,
    tab: &Tab,
    kind: HistoryKind,
    filters: &(impl Serialize + Sync),
    filter: &Filter,
) -> anyhow::Result<Option<RankedPage>> {
    let Some(document) = tab.document() else { return Ok(None) };
    let filters: Map<_, _> = serde_json::from_value(serde_json::to_value(filters)?)?;
    let Some(mut items) = document.driver.own_history(call.caller(Duration::ZERO), kind, filters).await? else {
        return Ok(None);
    };
    call.redactor().values(&mut items);
    // The page's own filter saw the secrets.
    items.retain(|item| filter.has_phrase(|| searchable(item)));
    let is_failure = |item: &Value| {
        item["level"] == "error"
            || is_failed_request(
                item["status"].as_u64().and_then(|status| status.try_into().ok()),
                item["error"].as_str(),
            )
    };
    let (mut page, order) = RankedPage::of(call, &items, is_failure);
    for index in order {
        if !page.offer(index, items[index].take()) {
            break;
        }
    }
    Ok(Some(page))
}
