//! The report's lines on the dev server since the session's last report: hot updates, build errors and its own errors.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use tabwire_journal::Entry;
use tabwire_protocol::clock;
use tabwire_protocol::wire::events::{BuildEvent, Event};
use tabwire_redact::text::quote;
use tabwire_sources::Lookup;

use super::{event_text, place};

const MAX_ERRORS: usize = 2;
const MAX_FILES: usize = 4;
const MESSAGE_BYTES: usize = 240;
/// How many of a process's lines after an error are searched for its frame.
const STACK_LINES: usize = 12;
/// What a process printed longer ago is not reported.
const RECENT_MS: u64 = 10 * 60 * 1000;

static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"((?:[A-Z]:)?[^ \t\n(\['`:]+\.[a-z]{2,6})(?:\?[^ \n:]*)?:([0-9]+):[0-9]+").expect("valid")
});

/// Both lists hold what is current of all that came since the last report: in the tab, and from the project's processes.
pub async fn error_lines(builds: &[Arc<Entry>], output: &[Arc<Entry>], lookup: &Lookup) -> Vec<String> {
    let mut lines = Vec::new();
    for error in builds.iter().filter(|entry| entry.is_failure()).take(MAX_ERRORS) {
        lines.extend(build_error(error, lookup).await);
    }
    // The process prints its build errors too.
    if lines.is_empty() {
        let recent: Vec<_> = output.iter().filter(|entry| entry.ts + RECENT_MS > clock::now()).cloned().collect();
        lines = server_errors(&recent, lookup).await;
    }
    lines
}

/// Nothing after a build error, since the page then runs older code.
pub async fn update_line(builds: &[Arc<Entry>], lookup: &Lookup) -> Option<String> {
    if builds.iter().any(|entry| entry.is_failure()) {
        return None;
    }
    let updates = builds.iter().filter_map(|entry| match &entry.event {
        Event::Build(BuildEvent::Update { files, reload }) => Some((files, *reload)),
        _ => None,
    });
    let updates: Vec<_> = updates.collect();
    let how = if updates.iter().any(|(_, reload)| *reload) { "page reloaded" } else { "hot update" };
    let mut files = Vec::new();
    let names = updates.iter().rev().flat_map(|(files, _)| *files);
    for name in names.take(4 * MAX_FILES).collect::<Vec<_>>() {
        let file = lookup.reported(name, None, 0).await.file;
        if !files.contains(&file) && files.len() < MAX_FILES {
            files.push(file);
        }
    }
    let files = if files.is_empty() { String::new() } else { format!(": {}", files.join(", ")) };
    (!updates.is_empty()).then(|| format!("since the last action, {how}{files}"))
}

async fn build_error(entry: &Entry, lookup: &Lookup) -> Option<String> {
    let Event::Build(BuildEvent::Error { message, file, line }) = &entry.event else { return None };
    let text = anstream::adapter::strip_str(message).to_string();
    let given = file.as_deref().map(|file| (file, *line));
    let at = match given.filter(|(_, line)| line.is_some()).or(position_in(&text)).or(given) {
        Some((file, line)) => format!("  {}", place::with_text(&lookup.reported(file, line, entry.ts).await)),
        None => String::new(),
    };
    // The rest is a picture of the code.
    let is_prose = |line: &&str| !line.contains(['|', '│', '╭', '╰']) && POSITION.replace(line, "").trim().len() > 1;
    let message: Vec<_> = text.lines().filter(is_prose).map(str::trim).take(2).collect();
    Some(format!("build error, so the page runs older code: {}{at}", quote(&message.join(" "), MESSAGE_BYTES)))
}

fn position_in(text: &str) -> Option<(&str, Option<u64>)> {
    let found = POSITION.captures(text)?;
    Some((found.get(1)?.as_str(), found[2].parse().ok()))
}

async fn server_errors(output: &[Arc<Entry>], lookup: &Lookup) -> Vec<String> {
    let printed: Vec<_> = output.iter().filter_map(|entry| Some((entry, event_text::text(&entry.event)?))).collect();
    // Dev servers echo the browser's errors, which the report has already.
    let is_own = |text: &str| !text.contains("[browser]") && !text.contains("(client)");
    let errors = printed.iter().enumerate().filter(|(_, (entry, text))| entry.is_failure() && is_own(text));
    let mut lines: Vec<String> = Vec::new();
    for (index, (entry, text)) in errors.rev().take(MAX_ERRORS).collect::<Vec<_>>() {
        let stack = printed[index + 1..].iter().take(STACK_LINES).take_while(|(entry, _)| !entry.is_failure());
        let is_own_frame =
            |text: &&String| text.contains(" at ") && !text.contains("node_modules") && !text.contains("node:");
        let position = stack.map(|(_, text)| text).filter(is_own_frame).find_map(|text| position_in(text));
        let at = match position {
            // The line is the server's word, and it may run an older file, so no text is shown for it.
            Some((file, line)) => format!(" at {}", place::short(&lookup.reported(file, line, entry.ts).await)),
            None => String::new(),
        };
        lines.insert(0, format!("dev server printed {}{at}", quote(text, MESSAGE_BYTES)));
    }
    lines.dedup();
    lines
}
