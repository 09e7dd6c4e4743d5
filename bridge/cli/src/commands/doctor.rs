//! Checks each link from an agent to a tab, and changes nothing.

use std::{net::Ipv4Addr, process::ExitCode, time::Duration};

use anyhow::Result;
use tabwire_hub::{
    HubLock,
    text::{one_line, quote},
};
use tabwire_protocol::{
    client::{Client, Error},
    control::{Request, Standing, Status},
    home::Home,
    script_tag,
    variables::Environment,
};
use tokio::{net::TcpStream, time::timeout};

use super::say;
use crate::agents::{Launcher, is_missing, known_clients};

const ANSWER_TIME: Duration = Duration::from_secs(5);

pub async fn run() -> Result<ExitCode> {
    let mut report = Report { faults: 0, has_tab: false };
    check_clients(&mut report)?;
    let environment = Environment::current();
    let port = environment.host_suffixes().and(environment.port());
    // The hub refuses a caller whose variables are wrong.
    match (port, Home::from_env()) {
        (Err(problem), _) => report.fault(&problem, ""),
        (_, Err(error)) => report.fault(&error.to_string(), ""),
        (Ok(port), Ok(home)) => check_hub(&mut report, &home, port).await?,
    }
    say(&match report.faults {
        0 if report.has_tab => "\nNothing is broken.".into(),
        0 => "\nNo tab is connected. The notes above name the possible causes.".into(),
        1 => "\n1 thing to fix.".into(),
        faults => format!("\n{faults} things to fix."),
    });
    Ok(if report.faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Report {
    faults: usize,
    has_tab: bool,
}

impl Report {
    fn ok(&self, fact: &str) {
        Self::print("ok", fact, "");
    }

    /// Not broken, yet a reason why an agent may see no tab.
    fn note(&self, fact: &str, remedy: &str) {
        Self::print("note", fact, remedy);
    }

    fn fault(&mut self, fact: &str, remedy: &str) {
        self.faults += 1;
        Self::print("FIX", fact, remedy);
    }

    fn print(label: &str, fact: &str, remedy: &str) {
        say(&format!("{label:6}{}", one_line(fact)));
        if !remedy.is_empty() {
            say(&format!("      {}", one_line(remedy)));
        }
    }
}

fn check_clients(report: &mut Report) -> Result<()> {
    let launcher = Launcher::current()?;
    let mut any_entry = false;
    for client in known_clients()?.iter().filter(|client| client.installed) {
        let (name, remedy) = (client.name, format!("Run: tabwire setup {}", client.id));
        match client.program() {
            Err(error) => report.fault(&format!("{name}: {error:#}"), ""),
            Ok(None) => report.note(&format!("{name} does not have Tabwire"), &remedy),
            Ok(Some(program)) => {
                any_entry = true;
                let starts = format!("{name} starts {}", quote(&program, 200));
                if is_missing(&program) {
                    report.fault(&format!("{starts}, which does not exist"), &remedy);
                } else if dunce::canonicalize(&program).ok() == dunce::canonicalize(&launcher.program).ok() {
                    report.ok(&format!("{name} has Tabwire, in {}", client.path.display()));
                } else {
                    report.note(&format!("{starts}, which may not be this program or its version"), &remedy);
                }
            }
        }
    }
    if !any_entry {
        let remedy = format!("Run `tabwire setup`, unless a project's own config starts: {} mcp", launcher.program);
        report.note("No client's user config has Tabwire", &remedy);
    }
    Ok(())
}

async fn check_hub(report: &mut Report, home: &Home, first_port: u16) -> Result<()> {
    let folder = home.path().display();
    let status = async { Client::connect(home).await?.request::<Status>(Request::Status).await };
    match status.await {
        Ok(status) => {
            report.ok(&format!(
                "The hub answers on its socket in {folder}: version {}, pid {}",
                status.version, status.pid
            ));
            status.problems.iter().for_each(|problem| report.fault(problem, ""));
            check_ports(report, &status.ports, first_port).await;
            check_tabs(report, &status);
            check_origins(report, &status);
        }
        Err(Error::NoHub) if HubLock::try_acquire(home)?.is_none() => report.fault(
            &format!("A hub is running in {folder}, but its socket cannot be reached"),
            "Quit the Tabwire app or end the `tabwire serve` process; agents then start a new hub.",
        ),
        Err(Error::NoHub) => {
            report
                .note("No hub is running", "An agent starts one by itself, as do the Tabwire app and `tabwire serve`.");
            check_ports(report, &[], first_port).await;
        }
        Err(Error::Io(error)) => report.fault(
            &format!("The hub's socket in {folder} cannot be used ({error})"),
            "Set TABWIRE_HOME to a short path on a local disk.",
        ),
        Err(error) => report.fault(&format!("The hub cannot be used: {error}"), ""),
    }
    Ok(())
}

async fn check_ports(report: &mut Report, hub_ports: &[u16], first_port: u16) {
    let answers =
        async |port| matches!(timeout(ANSWER_TIME, TcpStream::connect((Ipv4Addr::LOCALHOST, port))).await, Ok(Ok(_)));
    for &port in hub_ports {
        match answers(port).await {
            true => report.ok(&format!("Pages can connect on port {port}")),
            false => report.fault(&format!("Port {port} cannot be reached"), "Let 127.0.0.1 through your firewall."),
        }
    }
    if !hub_ports.contains(&first_port) && answers(first_port).await {
        report.fault(
            &format!("Another program holds port {first_port}, so pages that dial it do not reach Tabwire"),
            "End that program, set TABWIRE_PORT for the agent and the dev server, or use `tabwire proxy URL`.",
        );
    }
}

fn check_tabs(report: &mut Report, status: &Status) {
    report.has_tab = !status.tabs.is_empty();
    for session in &status.sessions {
        let client = quote(session.client.as_deref().unwrap_or("unknown"), 60);
        let who = format!("Session {} ({client}, port {})", session.name, session.port);
        match session.tabs.len() {
            0 => report.note(
                &format!("{who} sees no tab"),
                &format!("In its project, run `tabwire run -- npm run dev`, or add {}", script_tag(session.port)),
            ),
            1 => report.ok(&format!("{who} sees 1 tab")),
            count => report.ok(&format!("{who} sees {count} tabs")),
        }
    }
    if status.sessions.is_empty() {
        report.note("No agent is connected", "Start one. If it was running during `tabwire setup`, restart it.");
        if status.tabs.is_empty() {
            report.note("No tab is connected", "Run `tabwire run -- npm run dev` in your project, or `tabwire demo`.");
        }
    }
    // A blocked page never reaches the hub, so nothing here can show whether this is the cause.
    if status.tabs.is_empty() || status.sessions.iter().any(|session| session.tabs.is_empty()) {
        report.note(
            "If your page has the script and is not on localhost, the browser may block it from reaching 127.0.0.1",
            "Grant the site the local network access permission, in its site settings. Safari on https, and public http pages, cannot: use `tabwire proxy URL`.",
        );
    }
    for tab in &status.tabs {
        let which = format!("Tab {} at {}", tab.id, tab.origin);
        if tab.paused {
            report.note(&format!("{which} is paused"), "Resume it in Tabwire's window.");
        } else if tab.sessions.is_empty() {
            let remedy = "Start an agent in its project, or assign its origin to a project in Tabwire's window.";
            report.note(&format!("{which} belongs to no session"), remedy);
        }
    }
}

fn check_origins(report: &mut Report, status: &Status) {
    let remedy = |origin| format!("If it is your app, run: tabwire origins allow {origin}");
    for pending in &status.pending_origins {
        report.fault(&format!("{} waits for your approval", pending.origin), &remedy(&pending.origin));
    }
    for denied in status.origins.iter().filter(|known| known.standing == Standing::Denied) {
        report.note(&format!("{} is denied", denied.origin), &remedy(&denied.origin));
    }
}
