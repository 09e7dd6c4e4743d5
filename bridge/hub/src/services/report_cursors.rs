//! The journal's cursor at each session's last report on each tab, so that dev server news is told once.

use std::collections::HashMap;

use parking_lot::Mutex;

const MAX_CURSORS: usize = 1024;

#[derive(Default)]
pub struct ReportCursors(Mutex<HashMap<(String, String), u64>>);

impl ReportCursors {
    /// Returns the earlier cursor: for this tab, else the session's latest on any.
    pub fn advance(&self, session: &str, tab: &str, cursor: u64) -> u64 {
        let mut cursors = self.0.lock();
        let on_other_tabs = cursors.iter().filter(|((name, _), _)| name == session).map(|(_, cursor)| *cursor).max();
        if cursors.len() >= MAX_CURSORS {
            cursors.clear();
        }
        cursors.insert((session.to_owned(), tab.to_owned()), cursor).or(on_other_tabs).unwrap_or(0)
    }
}
