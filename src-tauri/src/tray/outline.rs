//! What the tray shows for a state, as plain data: it is redrawn only when this changes.

use serde::{Deserialize, Serialize};
use tabwire_hub::text::{cut, one_line};
use tabwire_protocol::control::{Decision, PendingOrigin, SessionStatus, Status, TabStatus};

use crate::state::AppState;

const MOST_ROWS: usize = 8;
/// In bytes.
const LONGEST_TEXT: usize = 60;

#[derive(Clone, PartialEq)]
pub struct Outline {
    pub look: Look,
    pub summary: String,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Idle,
    Connected,
    NeedsYou,
}

#[derive(Clone, PartialEq)]
pub enum Entry {
    Text(String),
    Item(String, Action),
    Check(String, bool, Action),
    Submenu(String, Vec<Entry>),
    Separator,
}

/// As JSON it is a menu item's id, so a click means what the item said, even if the menu has changed since.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Open,
    Decide(String, Decision),
    StartAtLogin(bool),
    Quit,
}

impl Outline {
    pub fn of(state: &AppState) -> Self {
        let (look, summary) = summarise(state);
        let mut entries = vec![Entry::Text(summary.clone()), Entry::Separator];
        for group in state.status.iter().flat_map(groups).filter(|group| !group.is_empty()) {
            entries.extend(group.into_iter().chain([Entry::Separator]));
        }
        entries.extend([
            Entry::Item("Open Tabwire".into(), Action::Open),
            Entry::Check("Start at login".into(), state.starts_at_login, Action::StartAtLogin(!state.starts_at_login)),
            Entry::Item("Quit".into(), Action::Quit),
        ]);
        Self { look, summary, entries }
    }
}

fn summarise(state: &AppState) -> (Look, String) {
    match &state.status {
        None if state.failure.is_some() => (Look::NeedsYou, "Cannot reach the hub".into()),
        None => (Look::Idle, "Starting the hub…".into()),
        Some(status) if !status.pending_origins.is_empty() => (Look::NeedsYou, "A site asks to connect".into()),
        Some(status) if !status.problems.is_empty() => (Look::NeedsYou, "A problem needs you".into()),
        Some(status) => match status.tabs.len() {
            0 => (Look::Idle, "No tab connected".into()),
            1 => (Look::Connected, "1 tab connected".into()),
            tabs => (Look::Connected, format!("{tabs} tabs connected")),
        },
    }
}

fn groups(status: &Status) -> [Vec<Entry>; 2] {
    let mut sessions = capped(status.sessions.iter().map(|session| session_entry(session, &status.tabs)));
    let unowned = capped(status.tabs.iter().filter(|tab| tab.sessions.is_empty()).map(tab_entry));
    if !unowned.is_empty() {
        sessions.push(Entry::Submenu("Tabs with no session".into(), unowned));
    }
    [capped(status.pending_origins.iter().map(origin_entry)), sessions]
}

fn origin_entry(PendingOrigin { origin, .. }: &PendingOrigin) -> Entry {
    let choices = [
        ("Not now", Decision::NotNow),
        ("Deny", Decision::Deny),
        ("Allow once", Decision::AllowOnce),
        ("Always allow", Decision::Allow),
    ];
    let choices = choices.map(|(label, decision)| Entry::Item(label.into(), Action::Decide(origin.clone(), decision)));
    let meaning = Entry::Text("Agents could read its pages and act there as you".into());
    // Never cut short: the end of an origin tells whose it is.
    Entry::Submenu(origin.clone(), [meaning].into_iter().chain(choices).collect())
}

fn session_entry(session: &SessionStatus, tabs: &[TabStatus]) -> Entry {
    let folder = session.project.as_ref().and_then(|project| project.file_name());
    let project = folder.map_or("no project".into(), |name| short_line(&name.to_string_lossy()));
    let mut tabs = capped(tabs.iter().filter(|tab| session.tabs.contains(&tab.id)).map(tab_entry));
    if tabs.is_empty() {
        tabs.push(Entry::Text("No tab yet".into()));
    }
    Entry::Submenu(format!("{} · {project} · port {}", session.name, session.port), tabs)
}

fn tab_entry(tab: &TabStatus) -> Entry {
    let title = Some(short_line(&tab.title)).filter(|title| !title.is_empty()).unwrap_or("Untitled".into());
    let paused = if tab.paused { " (paused)" } else { "" };
    Entry::Item(format!("{title} · {}{paused}", tab.origin), Action::Open)
}

fn capped(mut entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut shown: Vec<_> = entries.by_ref().take(MOST_ROWS).collect();
    match entries.count() {
        0 => {}
        rest => shown.push(Entry::Item(format!("{rest} more…"), Action::Open)),
    }
    shown
}

/// A page's text as one short line, unable to pose as another row or to turn its neighbours around.
fn short_line(text: &str) -> String {
    cut(&one_line(text), LONGEST_TEXT).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_says_what_it_left_out() {
        let rows = |count| capped((0..count).map(|_| Entry::Separator));
        assert!(rows(8).iter().all(|row| *row == Entry::Separator));
        assert!(rows(11)[8..] == [Entry::Item("3 more…".into(), Action::Open)]);
    }
}
