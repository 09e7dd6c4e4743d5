use tabwire_hub::text::{one_line, quote};
use tabwire_protocol::{
    client::Client,
    control::{Request, Status, TabStatus},
    home::Home,
};

use super::say;

#[derive(clap::Args)]
pub struct Options {
    /// Print everything as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(home: &Home, options: Options) -> anyhow::Result<()> {
    let status: Status = Client::connect(home).await?.request(Request::Status).await?;
    if options.json {
        say(&serde_json::to_string_pretty(&status)?);
    } else {
        lines(&status).iter().for_each(|line| say(&one_line(line)));
    }
    Ok(())
}

fn lines(status: &Status) -> Vec<String> {
    let ports: Vec<_> = status.ports.iter().map(u16::to_string).collect();
    let ports = if ports.is_empty() { "none".into() } else { ports.join(", ") };
    let mut lines = vec![format!("Tabwire {}, pid {}, ports: {ports}", status.version, status.pid)];
    for session in &status.sessions {
        let project = session.project.as_ref().map_or("no project".into(), |project| project.to_string_lossy());
        let client = session.client.as_deref().unwrap_or("unknown client");
        lines.push(format!("{}  port {}  {project}  ({client})", session.name, session.port));
        let tabs = status.tabs.iter().filter(|tab| session.tabs.contains(&tab.id));
        lines.extend(tabs.map(|tab| tab_line(tab, session.active_tab.as_ref() == Some(&tab.id))));
    }
    if status.sessions.is_empty() {
        lines.push("No agent is connected.".into());
    }
    let unowned: Vec<_> = status.tabs.iter().filter(|tab| tab.sessions.is_empty()).collect();
    if !unowned.is_empty() {
        lines.push("Tabs with no session".into());
        lines.extend(unowned.iter().map(|tab| tab_line(tab, false)));
    }
    let running = status.processes.iter().filter(|process| process.running);
    lines.extend(running.map(|process| format!("Process {}  pid {}  {}", process.id, process.pid, process.command)));
    lines.extend(status.proxies.iter().map(|proxy| format!("Proxy {}  for {}", proxy.url, proxy.target)));
    lines.extend(status.pending_origins.iter().map(|pending| format!("Waiting for approval: {}", pending.origin)));
    lines.extend(status.problems.iter().map(|problem| format!("Problem: {problem}")));
    lines
}

fn tab_line(tab: &TabStatus, is_active: bool) -> String {
    let errors = if tab.errors > 0 { format!(", {} errors", tab.errors) } else { String::new() };
    let paused = if tab.paused { ", paused" } else { "" };
    let mark = if is_active { '*' } else { ' ' };
    format!("  {mark} {}  {}  {}  ({}{errors}{paused})", tab.id, quote(&tab.title, 60), tab.url, tab.browser)
}
