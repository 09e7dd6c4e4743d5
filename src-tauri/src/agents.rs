//! Adds Tabwire to agents by running `tabwire setup`, the sidecar and the only program that the app runs for the window.

use anyhow::{Context, ensure};
use serde_json::Value;
use tauri::AppHandle;
use tauri_plugin_shell::ShellExt;

pub async fn list(app: &AppHandle) -> anyhow::Result<Value> {
    Ok(serde_json::from_slice(&setup(app, &["--json"]).await?)?)
}

pub async fn set_up(app: &AppHandle, id: &str, wanted: bool) -> anyhow::Result<()> {
    let arguments: &[&str] = if wanted { &["--", id] } else { &["--remove", "--", id] };
    setup(app, arguments).await.map(drop)
}

async fn setup(app: &AppHandle, arguments: &[&str]) -> anyhow::Result<Vec<u8>> {
    let output = app.shell().sidecar("tabwire")?.arg("setup").args(arguments).output().await;
    let output = output.context("cannot run `tabwire`, which belongs in the same folder as this app")?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("tabwire: ")
    );
    Ok(output.stdout)
}
