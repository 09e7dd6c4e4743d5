//! `tabwire`: the MCP launcher, the headless hub, and the hub's commands for a terminal.

mod agents;
mod commands;
mod launcher;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tabwire_protocol::home::Home;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve MCP on stdin and stdout; this is what an agent's config names
    Mcp,
    /// Run the hub without the tray app
    Serve(commands::serve::Options),
    /// Stop the hub, with its dev processes and proxies
    Stop,
    /// Show sessions, tabs and origins that wait for approval
    Status(commands::status::Options),
    /// List, allow, deny or forget page origins
    #[command(subcommand)]
    Origins(commands::origins::Action),
    /// Call a tool, as an agent would
    Call(commands::call::Options),
    /// Run a dev server here, with a proxy before it and its output in the journal
    Run(commands::run::Options),
    /// Put a proxy that adds the page script before a dev server
    Proxy(commands::proxy::Options),
    /// Add Tabwire to your agents' MCP configs
    Setup(commands::setup::Options),
    /// Check each link from agent to tab, and say how to mend it
    Doctor,
    /// Print the messages that the user sent from the in-page panel
    Inbox(commands::inbox::Options),
    /// Open a small app with planted bugs for an agent to find
    Demo,
    /// Print the tool reference as Markdown
    Tools,
}

fn main() -> ExitCode {
    // A launcher lives as long as its agent, and uses less memory if the parser's code is never paged in.
    let command = if std::env::args_os().skip(1).eq(["mcp"]) { Command::Mcp } else { Arguments::parse().command };
    run(command).unwrap_or_else(|error| {
        commands::print_error(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    let runtime = match command {
        Command::Serve(_) => tabwire_hub::runtime()?,
        _ => tokio::runtime::Builder::new_current_thread().enable_all().build()?,
    };
    let outcome = runtime.block_on(async {
        let home = Home::from_env;
        match command {
            Command::Mcp => launcher::run(home()?).await?,
            Command::Serve(options) => commands::serve::run(&home()?, options).await?,
            Command::Stop => commands::stop::run(&home()?).await?,
            Command::Status(options) => commands::status::run(&home()?, options).await?,
            Command::Origins(action) => commands::origins::run(&home()?, action).await?,
            Command::Call(options) => return commands::call::run(&home()?, options).await,
            Command::Run(options) => return commands::run::run(options).await,
            Command::Proxy(options) => commands::proxy::run(&home()?, options).await?,
            Command::Setup(options) => return commands::setup::run(options),
            Command::Doctor => return commands::doctor::run().await,
            Command::Inbox(options) => return commands::inbox::run(&home()?, options).await,
            Command::Demo => commands::demo::run(&home()?).await?,
            Command::Tools => commands::say(tabwire_hub::tool_reference().trim_end()),
        }
        Ok(ExitCode::SUCCESS)
    });
    // Dropping the runtime would wait for a read of stdin that may never end.
    runtime.shutdown_background();
    outcome
}
