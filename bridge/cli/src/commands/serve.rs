use anyhow::bail;
use tabwire_hub::{HubLock, Lifetime};
use tabwire_protocol::home::Home;

#[derive(clap::Args)]
pub struct Options {
    /// Exit after ten minutes with no client, process or proxy, and quietly if a hub is running
    #[arg(long)]
    on_demand: bool,
}

pub async fn run(home: &Home, Options { on_demand }: Options) -> anyhow::Result<()> {
    let Some(lock) = HubLock::try_acquire(home)? else {
        if on_demand {
            return Ok(());
        }
        bail!(
            "a hub is already running in {}; `tabwire status` shows it and `tabwire stop` ends it",
            home.path().display()
        );
    };
    let _log = tabwire_hub::logging::start(home);
    let lifetime = if on_demand { Lifetime::UntilIdle } else { Lifetime::UntilStopped };
    tabwire_hub::serve(lock, lifetime, super::interrupted()?).await
}
