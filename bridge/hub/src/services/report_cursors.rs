//! Where each session's last report on each tab ended, so that what happens between two reports is told once.

use std::collections::{HashMap, VecDeque};

use parking_lot::Mutex;

const MAX_CURSORS: usize = 1024;
const MAX_REQUESTS: usize = 100;

#[derive(Default)]
pub struct ReportCursors(Mutex<HashMap<(String, String), LastReport>>);

#[derive(Default)]
struct LastReport {
    cursor: u64,
    /// A request's entry is recorded anew as more of it becomes known, so the cursor cannot say that it was told.
    failed_requests: VecDeque<String>,
}

/// The journal's cursor at a session's last reports.
pub struct Since {
    pub on_this_tab: Option<u64>,
    /// For a tab that is new to the session.
    pub on_any_tab: u64,
}

impl ReportCursors {
    pub fn advance(&self, session: &str, tab: &str, cursor: u64) -> Since {
        let mut reports = self.0.lock();
        let key = (session.to_owned(), tab.to_owned());
        let own = reports.iter().filter(|((name, _), _)| name == session);
        let since = Since {
            on_any_tab: own.map(|(_, report)| report.cursor).max().unwrap_or(0),
            on_this_tab: reports.get(&key).map(|report| report.cursor),
        };
        if reports.len() >= MAX_CURSORS {
            reports.clear();
        }
        reports.entry(key).or_default().cursor = cursor;
        since
    }

    /// Notes that a report tells of this failed request. False if an earlier one did.
    pub fn claim_request(&self, session: &str, tab: &str, id: &str) -> bool {
        let mut reports = self.0.lock();
        let told = &mut reports.entry((session.to_owned(), tab.to_owned())).or_default().failed_requests;
        if told.iter().any(|earlier| earlier == id) {
            return false;
        }
        told.truncate(MAX_REQUESTS - 1);
        told.push_front(id.into());
        true
    }
}
