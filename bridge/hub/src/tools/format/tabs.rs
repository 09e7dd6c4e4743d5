//! What a reply says about its tab, or about having none.

use std::path::Path;

use serde_json::{Value, json};
use tabwire_protocol::{VERSION, clock, control::ProxyStatus, script_tag};
use tabwire_redact::{Redactor, text::quote};

use crate::registry::{Registration, Session};

pub const HIDDEN: &str = "The tab is hidden, so its animations and timers may be paused.";
pub const UNRESPONSIVE_HISTORY: &str = "The page is unresponsive, so its newest entries may be missing.";

pub fn pending_approval(origins: &[String]) -> Option<String> {
    let advice = "Ask the user to allow it in Tabwire's window, or with `tabwire origins allow`.";
    (!origins.is_empty()).then(|| format!("Approval is pending for {}. {advice}", origins.join(", ")))
}

/// `proxy` is the project's newest.
pub fn why_no_tab(session: &Registration, pending_origins: &[String], proxy: Option<&ProxyStatus>) -> String {
    if let Some(pending) = pending_approval(pending_origins) {
        return format!("No tab is connected. {pending}");
    }
    if let Some(ProxyStatus { url, target, .. }) = proxy {
        return format!("No tab is connected. This project's proxy for {target} is running: navigate to {url}");
    }
    let port = session.port;
    let mut advice = format!(
        "No tab is connected. Start the app with the proc tool or put the proxy tool before it, then navigate to the proxy's URL; or add {} to the page.",
        script_tag(port)
    );
    if session.has_fallback_port() {
        let first = session.first_choice_port;
        advice += &format!(
            " Port {first} was taken: for a dev server outside this project, set TABWIRE_PORT={port} (or FEEDTHROUGH_PORT)."
        );
    }
    advice
}

pub fn closed(redactor: &Redactor, tab: &str, left_for: Option<&str>) -> String {
    match left_for.filter(|url| !url.is_empty()) {
        Some(url) => format!("Tab {tab} navigated to {}, which has not connected.", redactor.quote(url, 200)),
        None => format!("Tab {tab} has closed, or gone to a page without Tabwire's script."),
    }
}

/// `url` is empty when it is unknown.
pub fn leaving(redactor: &Redactor, url: &str) -> String {
    let destination = if url.is_empty() { String::new() } else { format!(" to {}", redactor.quote(url, 200)) };
    format!("A navigation{destination} has begun and not finished; this is the page before it.")
}

pub fn paused(tab: &str) -> String {
    format!("The user has paused agents' access to tab {tab}. Ask them to resume it in Tabwire's window.")
}

pub fn needs_own_script(tool: &str, port: u16) -> String {
    format!(
        "{tool} needs Tabwire's own script, and this page carries Feedthrough's. Load it through the proxy tool, or replace that script with {}.",
        script_tag(port)
    )
}

/// For a call that did not name its tab.
pub fn switched(redactor: &Redactor, tab: &str, url: &str, earlier: &str, is_earlier_connected: bool) -> String {
    let gone = if is_earlier_connected { "" } else { ", which has gone" };
    format!("This is tab {tab} at {}. The last call was in tab {earlier}{gone}.", redactor.quote(url, 120))
}

pub fn history_lost(restart: u64) -> String {
    let age = clock::now().saturating_sub(restart) / 1000;
    format!(
        "The hub has restarted. This tab's logs, requests and actions, and server output, from before {restart} ({age} s ago) went with the earlier one. Reload or repeat the action to see them again."
    )
}

pub fn of_other_folder(folder: &Path) -> String {
    format!("dev server runs in another folder of this project: {}", quote(&folder.to_string_lossy(), 200))
}

pub fn of_other_project(project: &Path) -> String {
    format!("dev server runs in another project: {}", quote(&project.to_string_lossy(), 200))
}

/// The `server` block: the asking session's, whichever port the page dialled.
pub fn server(session: &Session) -> Value {
    json!({ "name": (!session.is_terminal()).then_some(&session.name), "version": VERSION, "port": session.port })
}
