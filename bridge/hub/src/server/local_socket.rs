//! The local socket's clients: launchers, which speak MCP, and users of the control API.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use serde_json::Value;
use tabwire_protocol::{
    VERSION,
    control::{Admission, Opening, Role},
    socket::*,
};
use tokio::io::BufReader;

use super::{control, demo::Demo, mcp};
use crate::{
    registry::Session,
    services::{Hub, project_of},
};

pub async fn accept_clients(hub: &Arc<Hub>, listener: &Listener) {
    let demo = Arc::<Demo>::default();
    loop {
        match listener.accept().await {
            Ok(stream) => drop(tokio::spawn(serve_client(hub.clone(), demo.clone(), stream))),
            Err(error) => {
                tracing::warn!("cannot accept a client: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve_client(hub: Arc<Hub>, demo: Arc<Demo>, stream: Stream) -> std::io::Result<()> {
    let _alive = hub.keep_alive();
    let (reader, mut writer) = tokio::io::split(stream);
    let mut reader = BufReader::new(reader);
    let Some(opening) = read_line(&mut reader).await? else { return Ok(()) };
    let admitted = admit(&hub, opening).await;
    let admission = Admission {
        version: VERSION.into(),
        pid: std::process::id(),
        refusal: admitted.as_ref().err().map(|error| format!("{error:#}")),
        session: admitted.iter().find(|(_, session)| !session.is_terminal()).map(|(_, session)| session.name.clone()),
    };
    // A client that is already gone is noticed by the first read.
    let _ = write_line(&mut writer, &admission).await;
    match admitted {
        Ok((Role::Control, session)) => control::serve(&hub, demo, session, reader, writer).await,
        Ok((Role::Discovery, session)) => mcp::serve(&hub, session, reader, writer).await,
        Ok((Role::Session { .. }, session)) => {
            mcp::serve(&hub, session.clone(), reader, writer).await;
            hub.end_session(&session);
        }
        Err(_) => {}
    }
    Ok(())
}

async fn admit(hub: &Arc<Hub>, opening: Value) -> anyhow::Result<(Role, Arc<Session>)> {
    let theirs = opening["version"].as_str().unwrap_or("unknown").to_owned();
    let mismatch = || {
        format!(
            "the running hub is version {VERSION} and this program is {theirs}; quit the Tabwire app or run `tabwire stop`, then restart both"
        )
    };
    let Opening { role, directory, environment, .. } = serde_json::from_value(opening).ok().with_context(mismatch)?;
    // Any version may open a control connection, so that it can stop this hub.
    anyhow::ensure!(theirs == VERSION || matches!(role, Role::Control), mismatch());
    let project = project_of(&directory);
    let caller = Session::terminal(directory, project, environment).map_err(anyhow::Error::msg)?;
    let session = match &role {
        Role::Session { resume } => hub.start_session(caller, resume.as_deref()).await?,
        Role::Discovery | Role::Control => hub.registry().continue_terminal(caller),
    };
    Ok((role, session))
}
