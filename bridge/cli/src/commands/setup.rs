use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{print_error, say};
use crate::agents::{Launcher, McpClient, is_missing, known_clients, named_client};

#[derive(clap::Args)]
pub struct Options {
    /// claude-code, claude-desktop, cursor, vscode, codex, gemini, windsurf, zed or opencode [default: all that are installed]
    client: Option<String>,
    /// Take Tabwire out again
    #[arg(long)]
    remove: bool,
    /// Change nothing, and list the clients as JSON
    #[arg(long, conflicts_with = "remove")]
    json: bool,
}

#[derive(Serialize)]
struct Listing {
    id: &'static str,
    name: &'static str,
    path: String,
    installed: bool,
    /// An entry whose program is gone does not count.
    configured: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<String>,
}

pub fn run(Options { client, remove, json }: Options) -> Result<ExitCode> {
    let clients = match client {
        Some(name) => vec![named_client(&name)?],
        None => known_clients()?.into_iter().filter(|client| json || client.installed).collect(),
    };
    if json {
        say(&serde_json::to_string_pretty(&clients.iter().map(listing).collect::<Vec<_>>())?);
        return Ok(ExitCode::SUCCESS);
    }
    let launcher = Launcher::current()?;
    ensure!(
        remove || !clients.is_empty(),
        "no MCP client was found; name one (see `tabwire setup --help`), or have yours run: {} mcp",
        launcher.program
    );
    if clients.is_empty() {
        say("No MCP client was found.");
    }
    // One broken config does not stop the others.
    let mut code = ExitCode::SUCCESS;
    for client in &clients {
        match if remove { remove_entry(client) } else { add_entry(client, &launcher) } {
            Ok(outcome) => say(&format!("{}: {outcome}", client.name)),
            Err(error) => {
                print_error(&format!("{}: {error:#}", client.name));
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

fn add_entry(client: &McpClient, launcher: &Launcher) -> Result<String> {
    let path = client.path.display();
    Ok(match client.add(launcher)? {
        true => format!("added Tabwire to {path}. Restart {} to use it.", client.name),
        false => format!("Tabwire is already in {path}"),
    })
}

fn remove_entry(client: &McpClient) -> Result<String> {
    let path = client.path.display();
    Ok(if client.remove()? { format!("removed Tabwire from {path}") } else { format!("Tabwire is not in {path}") })
}

fn listing(client: &McpClient) -> Listing {
    let program = client.program();
    Listing {
        id: client.id,
        name: client.name,
        path: client.path.to_string_lossy().into_owned(),
        installed: client.installed,
        configured: matches!(&program, Ok(Some(program)) if !is_missing(program)),
        problem: program.err().map(|error| format!("{error:#}")),
    }
}
