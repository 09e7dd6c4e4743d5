//! Pairs a request that a proxy saw with the page's report of it.
//!
//! A header would make this exact, but servers and service workers would see it. So they pair by method, URL and time,
//! one to one, whichever comes first.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
};

use parking_lot::Mutex;

/// A browser may queue a request this long behind others.
const LONGEST_GAP_MS: u64 = 30_000;
/// As many as the journal keeps.
const REMEMBERED: usize = 1000;
/// The journal cuts longer URLs.
const COMPARED_BYTES: usize = 1000;

pub struct SeenRequest {
    id: String,
    ts: u64,
    request: u64,
    is_paired: bool,
}

impl SeenRequest {
    /// `url` is redacted.
    pub fn new(id: String, ts: u64, method: &str, url: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        let sent_part = url.split('#').next().unwrap_or(url);
        (method.to_ascii_uppercase(), &sent_part[..sent_part.floor_char_boundary(COMPARED_BYTES)]).hash(&mut hasher);
        Self { id, ts, request: hasher.finish(), is_paired: false }
    }
}

#[derive(Default)]
pub struct RequestDedup(Mutex<Sides>);

/// Newest first.
#[derive(Default)]
struct Sides {
    proxy: VecDeque<SeenRequest>,
    page: VecDeque<SeenRequest>,
}

impl RequestDedup {
    /// Runs `record` unless the page has reported the request. No report can slip in between.
    pub fn proxy_saw(&self, seen: SeenRequest, record: impl FnOnce()) {
        let Sides { proxy, page } = &mut *self.0.lock();
        if !pair(seen, proxy, page).0 {
            record();
        }
    }

    /// Returns the id under which the proxy has recorded the request.
    pub fn page_saw(&self, seen: SeenRequest) -> Option<String> {
        let Sides { proxy, page } = &mut *self.0.lock();
        pair(seen, page, proxy).1
    }
}

/// Returns whether the other side has reported the request too, and that report's id if they were paired just now.
fn pair(
    mut seen: SeenRequest,
    own: &mut VecDeque<SeenRequest>,
    other: &mut VecDeque<SeenRequest>,
) -> (bool, Option<String>) {
    let (request, ts) = (seen.request, seen.ts);
    if let Some(earlier) = own.iter().find(|earlier| earlier.request == request && earlier.id == seen.id) {
        return (earlier.is_paired, None);
    }
    let candidates = other.iter_mut().filter(|other_report| other_report.request == request && !other_report.is_paired);
    let other_report = candidates
        .min_by_key(|other_report| other_report.ts.abs_diff(ts))
        .filter(|other_report| other_report.ts.abs_diff(ts) <= LONGEST_GAP_MS);
    let paired_id = other_report.map(|other_report| {
        (other_report.is_paired, seen.is_paired) = (true, true);
        other_report.id.clone()
    });
    own.truncate(REMEMBERED - 1);
    own.push_front(seen);
    (paired_id.is_some(), paired_id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get(id: &str, ts: u64) -> SeenRequest {
        SeenRequest::new(id.into(), ts, "GET", "http://localhost:1/a")
    }

    fn is_recorded(dedup: &RequestDedup, seen: SeenRequest) -> bool {
        let mut recorded = false;
        dedup.proxy_saw(seen, || recorded = true);
        recorded
    }

    #[test]
    fn one_report_stands_for_one_request_however_often_each_is_updated() {
        let dedup = RequestDedup::default();
        for _ in 0..2 {
            assert_eq!(dedup.page_saw(SeenRequest::new("page".into(), 0, "get", "http://localhost:1/a#b")), None);
        }
        assert_eq!(["a", "a", "b", "b"].map(|id| is_recorded(&dedup, get(id, 5))), [false, false, true, true]);
    }

    #[test]
    fn a_late_report_takes_the_nearest_request() {
        let dedup = RequestDedup::default();
        assert!(is_recorded(&dedup, get("early", 0)) && is_recorded(&dedup, get("late", 900)));
        assert_eq!(dedup.page_saw(get("much later", 60_000)), None);
        assert_eq!(dedup.page_saw(SeenRequest::new("post".into(), 0, "POST", "http://localhost:1/a")), None);
        assert_eq!(dedup.page_saw(get("page", 2)), Some("early".into()));
        assert!(!is_recorded(&dedup, get("early", 0)));
    }
}
