use tabwire_protocol::{
    client::{Client, Connection, Error},
    control::{Request, Role},
    home::Home,
};

use super::say;

pub async fn run(home: &Home) -> anyhow::Result<()> {
    let hub: Client = match Connection::open_any_version(home, Role::Control).await {
        Err(Error::NoHub) => {
            say("No hub is running.");
            return Ok(());
        }
        opened => opened?.into(),
    };
    match hub.request(Request::Stop).await {
        Ok(()) | Err(Error::HubStopped) => hub.closed().await,
        Err(error) => return Err(error.into()),
    }
    say("The hub has stopped.");
    Ok(())
}
