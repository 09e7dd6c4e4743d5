//! A hub's life: the lock that makes it the only one in its home, and its start and end.

use std::{
    fs::{File, TryLockError},
    io,
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use tabwire_protocol::{VERSION, home::Home, socket, variables::Environment};

use super::{local_socket::accept_clients, web::WebServer};
use crate::services::{Hub, processes};

const IDLE_LIMIT: Duration = Duration::from_secs(600);

/// The right to be a home's hub. The system releases it however the process ends.
pub struct HubLock {
    home: Home,
    file: File,
}

pub enum Lifetime {
    UntilStopped,
    /// Also ends after ten minutes with no client, process or proxy.
    UntilIdle,
}

impl HubLock {
    pub fn try_acquire(home: &Home) -> io::Result<Option<Self>> {
        let lock = Self::unlocked(home)?;
        match lock.file.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Blocks until the running hub, if any, is gone.
    pub fn acquire(home: &Home) -> io::Result<Self> {
        let lock = Self::unlocked(home)?;
        lock.file.lock()?;
        Ok(lock)
    }

    fn unlocked(home: &Home) -> io::Result<Self> {
        let path = home.path().join("hub.lock");
        let file = File::options().create(true).write(true).truncate(false).open(&path).map_err(|error| {
            let advice = "set TABWIRE_HOME to a folder that you can write";
            io::Error::new(error.kind(), format!("cannot write {} ({error}); {advice}", path.display()))
        })?;
        Ok(Self { home: home.clone(), file })
    }
}

/// Two workers: the hub mostly waits, and each thread costs memory.
pub fn runtime() -> io::Result<tokio::runtime::Runtime> {
    return_large_blocks();
    tokio::runtime::Builder::new_multi_thread().worker_threads(2).max_blocking_threads(16).enable_all().build()
}

/// Once glibc has seen a large block freed, such as a source map, it keeps up to 64 MB of them for each thread.
/// A fixed threshold makes it give them back.
fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets parameters of the allocator, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

/// Runs the hub until `stop` resolves, a client asks it to stop, or its lifetime is over.
pub async fn serve(lock: HubLock, lifetime: Lifetime, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
    let own_port = Environment::current().port().map_err(anyhow::Error::msg)?;
    let hub = Hub::new(lock.home.clone(), own_port, |hub| Arc::new(WebServer(hub)))?;
    processes::end_orphans(&hub.home);
    let listener = socket::listen(&hub.home).context("cannot open the hub's socket")?;
    hub.restore_sessions();
    tracing::info!("Tabwire {VERSION} is running in {}", hub.home.path().display());

    tokio::select! {
        () = accept_clients(&hub, &listener) => {}
        () = hub.follow_settings_file() => {}
        () = hub.keep_rewriting_stored() => {}
        () = stop => {}
        () = hub.stopping.cancelled() => {}
        () = hub.idle_for(IDLE_LIMIT), if matches!(lifetime, Lifetime::UntilIdle) => {}
    }
    drop(listener);
    hub.shut_down().await;
    tracing::info!("stopped");
    Ok(())
}
