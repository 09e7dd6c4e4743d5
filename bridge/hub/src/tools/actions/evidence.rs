//! Sorts what the journal has gained since the session's last report: what came with this call, what came before it,
//! and what a fix may have outdated since.

use std::sync::Arc;

use tabwire_journal::Entry;
use tabwire_protocol::wire::events::{BuildEvent, Event, NavigationKind, ProcessEvent};

use crate::tools::context::Unreported;

/// Each list has its oldest entry first.
#[derive(Default)]
pub struct Evidence {
    /// All that began during the call.
    pub during: Vec<Arc<Entry>>,
    /// Failures that came too late for the last report, or between two actions.
    pub earlier: Vec<Arc<Entry>>,
    /// Hot updates, and the build errors that still hold.
    pub builds: Vec<Arc<Entry>>,
    /// The dev server's output, less what is outdated.
    pub printed: Vec<Arc<Entry>>,
    /// How many earlier failures were left out because the code has been loaded anew since.
    pub outdated: usize,
}

impl Evidence {
    /// The call began when the journal stood at `cursor`.
    pub fn sort(Unreported { mut in_tabs, printed, is_first_report }: Unreported, cursor: u64) -> Self {
        in_tabs.sort_by_key(|entry| entry.position());
        let last_where = |holds: fn(&Event) -> bool| {
            in_tabs.iter().filter(|entry| holds(&entry.event)).map(|entry| entry.first_cursor).max().unwrap_or(0)
        };
        let (reloaded, loaded) = (last_where(is_reload_or_update), last_where(is_load_or_update));

        let mut evidence = Self::default();
        let mut has_build_error = false;
        for entry in in_tabs {
            if let Event::Build(_) = entry.event {
                has_build_error |= entry.is_failure();
                // A new document hears of the errors that still hold. Vite announces an update before one that fails.
                if !entry.is_failure() || entry.first_cursor > loaded {
                    evidence.builds.push(entry);
                }
            } else if entry.first_cursor > cursor {
                evidence.during.push(entry);
            } else if is_first_report || !is_failure_of_app(&entry) {
                continue;
            } else if entry.first_cursor < reloaded {
                evidence.outdated += 1;
            } else {
                evidence.earlier.push(entry);
            }
        }

        for (index, entry) in printed.iter().enumerate() {
            let is_before_load = entry.first_cursor <= cursor && entry.first_cursor < loaded;
            if entry.is_failure() && (is_before_load || was_restarted(entry, &printed[index..])) {
                // The process prints its build errors too, and those have been mended.
                evidence.outdated += usize::from(!has_build_error);
            } else {
                evidence.printed.push(entry.clone());
            }
        }
        evidence
    }
}

/// As opposed to one of the agent's own, such as an `evaluate` that threw.
pub fn is_failure_of_app(entry: &Entry) -> bool {
    entry.is_failure() && !matches!(entry.event, Event::Response { .. })
}

fn is_reload_or_update(event: &Event) -> bool {
    match event {
        Event::Navigation(navigation) => navigation.how == NavigationKind::Reload,
        _ => matches!(event, Event::Build(BuildEvent::Update { .. })),
    }
}

fn is_load_or_update(event: &Event) -> bool {
    is_reload_or_update(event)
        || matches!(event, Event::Navigation(navigation) if navigation.how == NavigationKind::Load)
}

/// Whether the entry's process has ended and printed again. `rest` starts with the entry itself.
fn was_restarted(entry: &Entry, rest: &[Arc<Entry>]) -> bool {
    let mut own = rest.iter().filter(|later| process_of(later) == process_of(entry));
    own.any(|later| matches!(later.event, Event::Process(ProcessEvent::Exit { .. }))) && own.next().is_some()
}

fn process_of(entry: &Entry) -> Option<&str> {
    match &entry.event {
        Event::Process(ProcessEvent::Line { process, .. } | ProcessEvent::Exit { process, .. }) => Some(process),
        _ => None,
    }
}
