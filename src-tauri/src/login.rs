//! Start at login.

use anyhow::Context;
use tauri::{AppHandle, Wry, plugin::TauriPlugin};
use tauri_plugin_autostart::ManagerExt;

use crate::state;

pub fn plugin() -> TauriPlugin<Wry> {
    tauri_plugin_autostart::Builder::new().arg("--hidden").build()
}

pub fn refresh(app: &AppHandle) {
    let enabled = app.autolaunch().is_enabled().unwrap_or(false);
    state::change(app, |state| state.starts_at_login = enabled);
}

pub fn set(app: &AppHandle, wanted: bool) -> anyhow::Result<()> {
    let changed = if wanted { enable(app) } else { app.autolaunch().disable().map_err(Into::into) };
    refresh(app);
    changed.context("cannot change the login items")
}

fn enable(app: &AppHandle) -> anyhow::Result<()> {
    app.autolaunch().enable()?;
    #[cfg(target_os = "linux")]
    quote_program(app)?;
    Ok(())
}

/// The plugin writes the program's path bare, which breaks the entry when the path has a space.
/// <https://specifications.freedesktop.org/desktop-entry-spec/latest/exec-variables.html>
#[cfg(target_os = "linux")]
fn quote_program(app: &AppHandle) -> anyhow::Result<()> {
    use tauri::Manager;
    let entry = app.path().home_dir()?.join(format!(".config/autostart/{}.desktop", app.package_info().name));
    let program = std::env::current_exe()?.display().to_string();
    let in_quotes = ['\\', '"', '`', '$'].iter().fold(program.clone(), |text, &c| text.replace(c, &format!("\\{c}")));
    let quoted = format!("Exec=\"{}\"", in_quotes.replace('\\', "\\\\").replace('%', "%%"));
    Ok(std::fs::write(&entry, std::fs::read_to_string(&entry)?.replace(&format!("Exec={program}"), &quoted))?)
}
