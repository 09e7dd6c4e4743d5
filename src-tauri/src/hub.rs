//! Hosts the hub whenever no other process does, and stays a client of whichever hub runs.

use std::{sync::Arc, time::Duration};

use serde::de::DeserializeOwned;
use tabwire_hub::{HubLock, Lifetime};
use tabwire_protocol::{
    client::{Client, Error},
    control::Request,
    home::Home,
    variables::Environment,
};
use tauri::{AppHandle, Manager, async_runtime};
use tokio::{sync::watch, time::timeout};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::state;

const FIRST_RETRY: Duration = Duration::from_millis(4);
const SLOWEST_RETRY: Duration = Duration::from_secs(1);
/// How long a request waits for a hub, and quitting for the hub's processes to end.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Hub {
    client: watch::Sender<Option<Arc<Client>>>,
    stop: CancellationToken,
    hosting: TaskTracker,
}

pub fn start(app: &AppHandle) {
    async_runtime::spawn(app.state::<Hub>().hosting.track_future(host(app.clone())));
    async_runtime::spawn(stay_connected(app.clone()));
}

pub async fn request<T: DeserializeOwned>(app: &AppHandle, request: Request) -> Result<T, Error> {
    let mut clients = app.state::<Hub>().client.subscribe();
    let connected = async { clients.wait_for(Option::is_some).await.ok()?.clone() };
    let client = timeout(PATIENCE, connected).await.ok().flatten().ok_or(Error::NoHub)?;
    client.request(request).await
}

pub async fn open_demo(app: &AppHandle) -> anyhow::Result<()> {
    let url: String = request(app, Request::Demo).await?;
    tabwire_hub::open_in_browser(&url, &Environment::current())
        .await
        .map_err(|error| anyhow::anyhow!("cannot start a browser ({error}); open {url} yourself"))
}

pub fn is_stopping(app: &AppHandle) -> bool {
    app.state::<Hub>().stop.is_cancelled()
}

impl Hub {
    /// Lets a hosted hub end its processes. Another process's hub is left running.
    pub fn stop_and_wait(&self) {
        self.stop.cancel();
        self.hosting.close();
        let _ = async_runtime::block_on(async { timeout(PATIENCE, self.hosting.wait()).await });
    }
}

async fn host(app: AppHandle) {
    let stop = &app.state::<Hub>().inner().stop;
    while let Err(error) = take_over(app.state::<Home>().inner().clone(), stop).await {
        tracing::error!("cannot run the hub: {error:#}");
        state::change(&app, |state| state.failure = Some(format!("{error:#}")));
        // Trying again would fail again, until some other hub has shown that the cause is gone.
        let mut states = state::follow(&app);
        stop.run_until_cancelled(states.wait_for(|state| state.failure.is_none())).await;
    }
    // `tabwire stop` has ended the hosted hub.
    if !stop.is_cancelled() {
        app.exit(0);
    }
}

async fn take_over(home: Home, stop: &CancellationToken) -> anyhow::Result<()> {
    let vacancy = async_runtime::spawn_blocking(move || HubLock::acquire(&home));
    let Some(lock) = stop.run_until_cancelled(vacancy).await else { return Ok(()) };
    tabwire_hub::serve(lock??, Lifetime::UntilStopped, stop.cancelled()).await
}

async fn stay_connected(app: AppHandle) {
    let mut pause = FIRST_RETRY;
    loop {
        match mirror_status(&app).await {
            Ok(()) => pause = FIRST_RETRY,
            Err(Error::NoHub | Error::HubStopped) => {}
            Err(error) => state::change(&app, |state| state.failure = Some(error.to_string())),
        }
        tokio::time::sleep(pause).await;
        pause = SLOWEST_RETRY.min(pause * 2);
    }
}

/// Copies the hub's status into the app's state until that hub goes.
async fn mirror_status(app: &AppHandle) -> Result<(), Error> {
    let client = Arc::new(Client::connect(&app.state::<Home>()).await?);
    let mut statuses = client.watch().await?;
    app.state::<Hub>().client.send_replace(Some(client));
    while statuses.changed().await.is_ok() {
        let status = statuses.borrow_and_update().clone();
        state::change(app, |state| {
            state.hosts_hub = status.as_ref().is_some_and(|status| status.pid == std::process::id());
            state.status = status;
            state.failure = None;
        });
    }
    app.state::<Hub>().client.send_replace(None);
    state::change(app, |state| state.status = None);
    Ok(())
}
