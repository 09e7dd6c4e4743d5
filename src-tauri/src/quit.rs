//! Quitting, which asks first if it would stop something.

use tauri::{AppHandle, Manager};

use crate::{
    state::{self, AppState, Shared},
    window,
};

pub fn ask(app: &AppHandle) {
    let running = would_stop(&app.state::<Shared>().borrow());
    if running.is_empty() {
        return app.exit(0);
    }
    state::change(app, |state| state.quit_would_stop = running);
    window::open(app);
}

pub fn answer(app: &AppHandle, confirmed: bool) {
    state::dismiss_quit_prompt(app);
    if confirmed {
        app.exit(0);
    }
}

/// Logging out or Ctrl-C asks nothing, but still lets the hub end its processes.
pub async fn on_signal(app: AppHandle) -> std::io::Result<()> {
    tabwire_hub::interrupted()?.await;
    app.exit(0);
    Ok(())
}

/// Agents and tabs are not among these: they move to the hub that a launcher starts next.
fn would_stop(state: &AppState) -> Vec<String> {
    let Some(status) = state.status.as_ref().filter(|_| state.hosts_hub) else { return Vec::new() };
    let processes = status.processes.iter().filter(|process| process.running && !process.in_terminal);
    let proxies = status.proxies.iter().map(|proxy| format!("proxy at {}", proxy.url));
    processes.map(|process| process.command.clone()).chain(proxies).collect()
}
