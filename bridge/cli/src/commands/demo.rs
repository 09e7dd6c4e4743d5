use tabwire_protocol::{client::Client, control::Request, home::Home, variables::Environment};

use super::{interrupted, say};

pub async fn run(home: &Home) -> anyhow::Result<()> {
    let interrupted = interrupted()?;
    let hub = Client::connect_or_start(home).await?;
    let url: String = hub.request(Request::Demo).await?;
    let launcher = std::env::current_exe()?;
    let launcher = launcher.display();
    say(&format!(
        "The demo is at {url}

Add Tabwire to your agent, if you have not yet:
  {launcher} setup

Then ask it:
  Use Tabwire to find out why \"Send invoice\" does nothing in the open tab.
  Why can't I click Export?
  Why does Remind fail for Corner Bakery?
  Why is the \"Awaiting payment\" label cut off?

Or see for yourself what the agent would get:
  {launcher} call click '{{\"selector\":\"#send\"}}'

Press Ctrl-C when you are done."
    ));
    if let Err(error) = tabwire_hub::open_in_browser(&url, &Environment::current()).await {
        say(&format!("No browser was opened ({error}), so open {url} yourself."));
    }
    tokio::select! {
        () = interrupted => Ok(()),
        ended = serve_after_restarts(home, hub) => ended,
    }
}

/// The hub serves the demo, so each later hub is asked to serve it again.
async fn serve_after_restarts(home: &Home, mut hub: Client) -> anyhow::Result<()> {
    loop {
        hub.closed().await;
        say("The hub has stopped. The demo comes back with the next one.");
        hub = Client::connect_when_running(home).await?;
        hub.request::<String>(Request::Demo).await?;
    }
}
