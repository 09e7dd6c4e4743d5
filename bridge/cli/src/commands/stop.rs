use std::time::{Duration, Instant};

use anyhow::ensure;
use tabwire_hub::HubLock;
use tabwire_protocol::{
    client::{Client, Connection, Error},
    control::{Request, Role},
    home::Home,
};

use super::say;

/// Longer than a hub takes to end its dev processes.
const STOPPING_TIME: Duration = Duration::from_secs(20);

/// Returns once a new hub can start.
pub async fn run(home: &Home) -> anyhow::Result<()> {
    let Some(hub) = running_hub(home).await? else {
        say("No hub is running.");
        return Ok(());
    };
    match hub.request(Request::Stop).await {
        Ok(()) | Err(Error::HubStopped) => hub.closed().await,
        Err(error) => return Err(error.into()),
    }
    say("The hub has stopped.");
    Ok(())
}

/// A hub that is starting or already stopping has the lock and no socket, and is waited for.
async fn running_hub(home: &Home) -> anyhow::Result<Option<Client>> {
    let began = Instant::now();
    loop {
        match Connection::open_any_version(home, Role::Control).await {
            Err(Error::NoHub) if HubLock::try_acquire(home)?.is_some() => return Ok(None),
            Err(Error::NoHub) => tokio::time::sleep(Duration::from_millis(50)).await,
            opened => return Ok(Some(opened?.into())),
        }
        let advice = "quit the Tabwire app or end the `tabwire serve` process";
        ensure!(began.elapsed() < STOPPING_TIME, "a hub is running, but its socket cannot be reached; {advice}");
    }
}
