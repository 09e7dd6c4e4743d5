//! Where each client keeps its config, and in what form.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tabwire_hub::text::quote;

use super::{
    client::McpClient,
    entry::Format,
    json::{Json, Shape},
    toml::Toml,
};

pub fn known_clients() -> Result<Vec<McpClient>> {
    let base = directories::BaseDirs::new().context("this user has no home folder; set HOME")?;
    let (home, native) = (base.home_dir(), base.config_dir());
    let xdg = folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
    // These keep to ~/.config on macOS too.
    let unix_style = if cfg!(windows) { native } else { &xdg };
    let json = |section, shape| Box::new(Json { section, shape });

    let claude_folder = folder_in("CLAUDE_CONFIG_DIR");
    let claude_file = claude_folder.as_deref().unwrap_or(home).join(".claude.json");
    let claude_code = McpClient {
        id: "claude-code",
        name: "Claude Code",
        installed: claude_file.exists() || claude_folder.unwrap_or_else(|| home.join(".claude")).is_dir(),
        path: claude_file,
        format: json("mcpServers", Shape::Typed),
    };
    let desktop = store_packages(base.data_local_dir()).chain([native.to_owned()]);
    let desktop = desktop.map(|folder| folder.join("Claude/claude_desktop_config.json"));
    let codex = folder_in("CODEX_HOME").unwrap_or_else(|| home.join(".codex"));
    let windsurf = [home.join(".codeium/windsurf"), unix_style.join("devin")].map(|it| it.join("mcp_config.json"));
    let opencode = ["opencode.json", "opencode.jsonc"].map(|name| xdg.join("opencode").join(name));
    let plain = || json("mcpServers", Shape::Plain);

    Ok(vec![
        claude_code,
        client("claude-desktop", "Claude Desktop", desktop, plain()),
        client("cursor", "Cursor", [home.join(".cursor/mcp.json")], plain()),
        client("vscode", "VS Code", [native.join("Code/User/mcp.json")], json("servers", Shape::Typed)),
        client("codex", "Codex", [codex.join("config.toml")], Box::new(Toml)),
        client("gemini", "Gemini CLI", [home.join(".gemini/settings.json")], plain()),
        client("windsurf", "Windsurf", windsurf, plain()),
        client("zed", "Zed", [unix_style.join("zed/settings.json")], json("context_servers", Shape::Plain)),
        client("opencode", "OpenCode", opencode, json("mcp", Shape::OpenCode)),
    ])
}

/// Takes an id or a name, however it is spelt: `vscode`, `vs-code`, `VS Code`.
pub fn named_client(typed: &str) -> Result<McpClient> {
    let letters = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
    let clients = known_clients()?;
    let ids = clients.iter().map(|client| client.id).collect::<Vec<_>>().join(", ");
    let found = clients.into_iter().find(|client| [client.id, client.name].map(letters).contains(&letters(typed)));
    found.with_context(|| format!("there is no client {}; name one of {ids}", quote(typed, 40)))
}

/// Its config is the first of the files that exists, else the first whose folder does, else the first.
fn client(
    id: &'static str,
    name: &'static str,
    files: impl IntoIterator<Item = PathBuf>,
    format: Box<dyn Format>,
) -> McpClient {
    let files: Vec<PathBuf> = files.into_iter().map(|file| file.components().collect()).collect();
    let existing = files.iter().find(|file| file.symlink_metadata().is_ok());
    let found = existing.or_else(|| files.iter().find(|file| file.parent().is_some_and(Path::is_dir)));
    McpClient { id, name, path: found.unwrap_or(&files[0]).clone(), installed: found.is_some(), format }
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute())
}

/// Claude Desktop from the Microsoft Store has an AppData folder of its own.
fn store_packages(local_data: &Path) -> impl Iterator<Item = PathBuf> {
    let packages = std::fs::read_dir(local_data.join("Packages")).into_iter().flatten().flatten();
    let claude = packages.filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"));
    claude.map(|package| package.path().join("LocalCache/Roaming"))
}
