//! Fits a history into one reply: failures first, then the newest, and all of them shown oldest first.

use serde::Serialize;
use serde_json::{Map, Value};
use tabwire_protocol::wire::events::is_failed_request;

use crate::{
    reply::{BODY_LIMIT, Part, Reply},
    tab::Tab,
    tools::Call,
};

/// So many entries have their source line told: the failures, or all of a list that is no longer than this.
pub const PLACES_TOLD: usize = 10;

pub struct Page<'a> {
    call: &'a Call,
    total: usize,
    shown: Vec<(usize, String)>,
    /// An entry that is too large even alone. The gate cuts it.
    oversized: Option<Value>,
    room: usize,
    places_told: usize,
}

impl<'a> Page<'a> {
    /// With the indexes of `items`, which are oldest first, in the order in which to offer them.
    pub fn of<T>(call: &'a Call, items: &[T], is_failure: impl Fn(&T) -> bool) -> (Self, Vec<usize>) {
        let (failures, others): (Vec<_>, Vec<_>) = (0..items.len()).rev().partition(|&at| is_failure(&items[at]));
        let room = BODY_LIMIT - "[]".len();
        let page = Self { call, total: items.len(), shown: Vec::new(), oversized: None, room, places_told: 0 };
        (page, failures.into_iter().chain(others).skip(call.offset).collect())
    }

    /// Returns whether the item is on the page. Once one is not, the page is full.
    pub fn offer(&mut self, index: usize, mut item: Value) -> bool {
        if self.oversized.is_some() {
            return false;
        }
        // The journal may have learned a secret since it took this entry in.
        self.call.hub.redactor.value(&mut item);
        let json = item.to_string();
        match self.room.checked_sub(json.len() + 1) {
            Some(left) => {
                self.room = left;
                self.shown.push((index, json));
            }
            None if self.shown.is_empty() => self.oversized = Some(item),
            None => return false,
        }
        true
    }

    pub fn should_tell_place(&mut self, is_failure: bool) -> bool {
        self.places_told += 1;
        self.places_told <= PLACES_TOLD && (is_failure || self.total <= PLACES_TOLD)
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
        match paging_notice(self.call.offset, count, self.total) {
            Some(notice) if count > 0 => reply.left_out(format!("{notice} Failures come first. {advice}")),
            Some(notice) => reply.left_out(notice),
            None => reply,
        }
    }
}

/// For a page of `count` entries that starts `offset` back from the newest.
pub fn paging_notice(offset: usize, count: usize, total: usize) -> Option<String> {
    let next = offset.saturating_add(count);
    if offset >= total && offset > 0 {
        return Some(format!("There are only {total} entries, so offset={offset} is past the end."));
    }
    (next < total).then(|| format!("Showing {count} of {total} entries; offset={next} gives older ones."))
}

/// Asks a page that carries Feedthrough's script, which keeps and filters its own history.
pub async fn from_feedthrough<'a>(
    call: &'a Call,
    tab: &Tab,
    action: &str,
    arguments: &(impl Serialize + Sync),
) -> anyhow::Result<Page<'a>> {
    let mut arguments: Map<_, _> = serde_json::from_value(serde_json::to_value(arguments)?)?;
    arguments.retain(|_, value| !value.is_null());
    let mut items: Vec<Value> = call.read(tab, action, &arguments).await?;
    call.hub.redactor.values(&mut items);
    let is_failure = |item: &Value| {
        item["level"] == "error"
            || is_failed_request(
                item["status"].as_u64().and_then(|status| status.try_into().ok()),
                item["error"].as_str(),
            )
    };
    let (mut page, order) = Page::of(call, &items, is_failure);
    for index in order {
        if !page.offer(index, items[index].take()) {
            break;
        }
    }
    Ok(page)
}
