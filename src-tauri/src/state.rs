//! What the tray and the window show. Both follow it by push.

use serde::Serialize;
use tabwire_protocol::control::Status;
use tauri::{AppHandle, Manager};
use tokio::sync::watch;

/// Its twin is in ui/src/backend.ts.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AppState {
    /// Absent while no hub answers.
    pub status: Option<Status>,
    /// Why none does, once that is known.
    pub failure: Option<String>,
    pub hosts_hub: bool,
    pub starts_at_login: bool,
    /// What quitting would stop, while the user is being asked about it.
    pub quit_would_stop: Vec<String>,
}

pub type Shared = watch::Sender<AppState>;

pub fn change(app: &AppHandle, edit: impl FnOnce(&mut AppState)) {
    app.state::<Shared>().send_modify(edit);
}

pub fn dismiss_quit_prompt(app: &AppHandle) {
    change(app, |state| state.quit_would_stop.clear());
}

/// The present state counts as the first change.
pub fn follow(app: &AppHandle) -> watch::Receiver<AppState> {
    let mut states = app.state::<Shared>().subscribe();
    states.mark_changed();
    states
}
