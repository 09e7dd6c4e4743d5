//! `tabwire mcp`: relays an MCP client's lines to the hub and back, and reconnects when the hub restarts.

mod input;
mod message;
mod relay;

use tabwire_protocol::{home::Home, variables::Environment};
use tokio::sync::mpsc;

use self::{input::read_stdin, relay::Relay};

pub async fn run(home: Home) -> anyhow::Result<()> {
    let environment = Environment::current();
    environment.port().and(environment.host_suffixes()).map_err(anyhow::Error::msg)?;
    let (sender, inputs) = mpsc::channel(16);
    std::thread::spawn(move || read_stdin(&sender));
    // Taken now, since an upgrade may replace the file while this process runs.
    Relay::new(home, std::env::current_exe()?).run(inputs).await;
    Ok(())
}
