//! Pairs a request that a proxy saw with the page's report of it.
//!
//! A header would make this exact, but servers and service workers would see it. So they pair by method, URL and time,
//! one to one, whichever comes first.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
};

use parking_lot::Mutex;
use tabwire_journal::Source;

use super::hidden_details::HiddenDetails;

/// A browser may queue a request this long behind others.
const LONGEST_GAP_MS: u64 = 30_000;
/// As many as the journal keeps.
const REMEMBERED: usize = 1000;
/// The journal cuts longer URLs.
const COMPARED_BYTES: usize = 1000;

/// `Detail` is what this side has for the other.
pub struct SeenRequest<Detail> {
    id: String,
    ts: u64,
    /// Absent when any will do.
    method: Option<String>,
    url: u64,
    detail: Detail,
    /// The id of the other side's report.
    partner: Option<String>,
}

impl<Detail> SeenRequest<Detail> {
    /// `url` is redacted.
    pub fn new(id: String, ts: u64, method: Option<&str>, url: &str, detail: Detail) -> Self {
        let mut hasher = DefaultHasher::new();
        let sent_part = url.split('#').next().unwrap_or(url);
        sent_part[..sent_part.floor_char_boundary(COMPARED_BYTES)].hash(&mut hasher);
        Self { id, ts, method: method.map(str::to_ascii_uppercase), url: hasher.finish(), detail, partner: None }
    }

    fn may_be<Other>(&self, other: &SeenRequest<Other>) -> bool {
        self.url == other.url && (self.method.is_none() || other.method.is_none() || self.method == other.method)
    }
}

#[derive(Default)]
pub struct RequestDedup(Mutex<Sides>);

/// Newest first.
#[derive(Default)]
struct Sides {
    proxy: VecDeque<SeenRequest<HiddenDetails>>,
    page: VecDeque<SeenRequest<Source>>,
}

impl RequestDedup {
    /// Returns the id and the tab of the page's report, or else runs `record`. No report can slip in between.
    pub fn proxy_saw(&self, seen: SeenRequest<HiddenDetails>, record: impl FnOnce()) -> Option<(String, Source)> {
        let Sides { proxy, page } = &mut *self.0.lock();
        let report = pair(seen, proxy, page);
        if report.is_none() {
            record();
        }
        report
    }

    /// Returns the id under which the proxy has recorded the request, and what only it saw.
    pub fn page_saw(&self, seen: SeenRequest<Source>) -> Option<(String, HiddenDetails)> {
        let Sides { proxy, page } = &mut *self.0.lock();
        pair(seen, page, proxy)
    }
}

/// Returns the id and the detail of the other side's report, if it has made one.
fn pair<Own, Other: Clone>(
    mut seen: SeenRequest<Own>,
    own: &mut VecDeque<SeenRequest<Own>>,
    other: &mut VecDeque<SeenRequest<Other>>,
) -> Option<(String, Other)> {
    if let Some(earlier) = own.iter_mut().find(|it| it.url == seen.url && it.id == seen.id && it.method == seen.method)
    {
        earlier.detail = seen.detail;
        let id = earlier.partner.as_ref()?;
        return other.iter().find(|it| it.id == *id).map(|partner| (id.clone(), partner.detail.clone()));
    }
    let candidates = other.iter_mut().filter(|it| it.partner.is_none() && it.may_be(&seen));
    let nearest = candidates.min_by_key(|it| it.ts.abs_diff(seen.ts));
    let mut report = None;
    if let Some(partner) = nearest.filter(|it| it.ts.abs_diff(seen.ts) <= LONGEST_GAP_MS) {
        (partner.partner, seen.partner) = (Some(seen.id.clone()), Some(partner.id.clone()));
        report = Some((partner.id.clone(), partner.detail.clone()));
    }
    own.truncate(REMEMBERED - 1);
    own.push_front(seen);
    report
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "http://localhost:1/a";

    fn is_recorded(dedup: &RequestDedup, id: &str, ts: u64) -> bool {
        let mut recorded = false;
        dedup
            .proxy_saw(SeenRequest::new(id.into(), ts, Some("GET"), URL, HiddenDetails::default()), || recorded = true);
        recorded
    }

    /// The id of the proxy's record that the page's report replaces.
    fn report(dedup: &RequestDedup, id: &str, ts: u64, method: Option<&str>) -> Option<String> {
        let seen = SeenRequest::new(id.into(), ts, method, &format!("{URL}#b"), Source::Tab("t".into()));
        dedup.page_saw(seen).map(|(id, _)| id)
    }

    #[test]
    fn one_report_stands_for_one_request_however_often_each_is_updated() {
        let dedup = RequestDedup::default();
        for _ in 0..2 {
            assert_eq!(report(&dedup, "page", 0, Some("get")), None);
        }
        assert_eq!(["a", "a", "b", "b"].map(|id| is_recorded(&dedup, id, 5)), [false, false, true, true]);
    }

    #[test]
    fn a_late_report_takes_the_nearest_request() {
        let dedup = RequestDedup::default();
        assert!(is_recorded(&dedup, "early", 0) && is_recorded(&dedup, "late", 900));
        assert_eq!(report(&dedup, "much later", 60_000, Some("GET")), None);
        assert_eq!(report(&dedup, "post", 0, Some("POST")), None);
        assert_eq!(report(&dedup, "page", 2, Some("GET")), Some("early".into()));
        assert!(!is_recorded(&dedup, "early", 0));
        assert_eq!(report(&dedup, "redirected", 2, None), Some("late".into()));
    }
}
