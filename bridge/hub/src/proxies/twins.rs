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

pub struct Sighting {
    id: String,
    ts: u64,
    request: u64,
    is_paired: bool,
}

impl Sighting {
    /// `url` is redacted.
    pub fn new(id: String, ts: u64, method: &str, url: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        let sent_part = url.split('#').next().unwrap_or(url);
        (method.to_ascii_uppercase(), &sent_part[..sent_part.floor_char_boundary(COMPARED_BYTES)]).hash(&mut hasher);
        Self { id, ts, request: hasher.finish(), is_paired: false }
    }
}

#[derive(Default)]
pub struct Twins(Mutex<Sides>);

/// Newest first.
#[derive(Default)]
struct Sides {
    proxy: VecDeque<Sighting>,
    page: VecDeque<Sighting>,
}

impl Twins {
    /// Runs `record` unless the page has reported the request. No report can slip in between.
    pub fn proxy_saw(&self, sighting: Sighting, record: impl FnOnce()) {
        let Sides { proxy, page } = &mut *self.0.lock();
        if !pair(sighting, proxy, page).0 {
            record();
        }
    }

    /// Returns the id under which the proxy has recorded the request.
    pub fn page_saw(&self, sighting: Sighting) -> Option<String> {
        let Sides { proxy, page } = &mut *self.0.lock();
        pair(sighting, page, proxy).1
    }
}

/// Returns whether the sighting has a twin, and the twin's id if they were paired just now.
fn pair(
    mut sighting: Sighting,
    own: &mut VecDeque<Sighting>,
    other: &mut VecDeque<Sighting>,
) -> (bool, Option<String>) {
    let (request, ts) = (sighting.request, sighting.ts);
    if let Some(earlier) = own.iter().find(|earlier| earlier.request == request && earlier.id == sighting.id) {
        return (earlier.is_paired, None);
    }
    let candidates = other.iter_mut().filter(|twin| twin.request == request && !twin.is_paired);
    let twin = candidates.min_by_key(|twin| twin.ts.abs_diff(ts)).filter(|twin| twin.ts.abs_diff(ts) <= LONGEST_GAP_MS);
    let twin_id = twin.map(|twin| {
        (twin.is_paired, sighting.is_paired) = (true, true);
        twin.id.clone()
    });
    own.truncate(REMEMBERED - 1);
    own.push_front(sighting);
    (twin_id.is_some(), twin_id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get(id: &str, ts: u64) -> Sighting {
        Sighting::new(id.into(), ts, "GET", "http://localhost:1/a")
    }

    fn is_recorded(twins: &Twins, sighting: Sighting) -> bool {
        let mut recorded = false;
        twins.proxy_saw(sighting, || recorded = true);
        recorded
    }

    #[test]
    fn one_report_stands_for_one_request_however_often_each_is_updated() {
        let twins = Twins::default();
        for _ in 0..2 {
            assert_eq!(twins.page_saw(Sighting::new("page".into(), 0, "get", "http://localhost:1/a#b")), None);
        }
        assert_eq!(["a", "a", "b", "b"].map(|id| is_recorded(&twins, get(id, 5))), [false, false, true, true]);
    }

    #[test]
    fn a_late_report_takes_the_nearest_request() {
        let twins = Twins::default();
        assert!(is_recorded(&twins, get("early", 0)) && is_recorded(&twins, get("late", 900)));
        assert_eq!(twins.page_saw(get("much later", 60_000)), None);
        assert_eq!(twins.page_saw(Sighting::new("post".into(), 0, "POST", "http://localhost:1/a")), None);
        assert_eq!(twins.page_saw(get("page", 2)), Some("early".into()));
        assert!(!is_recorded(&twins, get("early", 0)));
    }
}
