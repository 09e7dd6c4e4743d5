//! The proxies that were started for processes, and that end with them.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;

use super::DevProcess;
use crate::{
    hub::Hub,
    proxies::{self, Options, RunningProxy},
};

/// After a crash or during a restart, tabs stay connected for this long, in case the server returns.
const LINGER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Fronts(Mutex<Vec<Front>>);

struct Front {
    proxy: Arc<RunningProxy>,
    process: Arc<DevProcess>,
}

impl Fronts {
    /// Returns the URL on the proxy, or why there is none.
    pub(super) async fn open(&self, hub: &Arc<Hub>, process: &Arc<DevProcess>, url: &str) -> Result<String, String> {
        let is_at =
            |front: &Front| url == front.proxy.target.as_str() || url.starts_with(&format!("{}/", front.proxy.target));
        // A lingering proxy must not show this server to another project.
        let is_foreign = |front: &Front| is_at(front) && front.process.project() != process.project();
        self.close_where(hub, |front| is_foreign(front) || (Arc::ptr_eq(&front.process, process) && !is_at(front)))
            .await;

        let earlier = hub.proxies.all();
        let proxy = proxies::start(hub, &process.starter, url, Options::default()).await;
        let proxy = proxy.map_err(|error| format!("{error:#}"))?;
        let mut fronts = self.0.lock();
        let inherited = fronts.extract_if(.., |front| Arc::ptr_eq(&front.proxy, &proxy)).count() > 0;
        // One that somebody asked for by name stays theirs to stop.
        if inherited || !earlier.iter().any(|other| Arc::ptr_eq(other, &proxy)) {
            fronts.push(Front { proxy: proxy.clone(), process: process.clone() });
        }
        Ok(proxy.url_for(url))
    }

    pub(super) async fn close(&self, hub: &Hub, process: &DevProcess) {
        self.close_where(hub, |front| front.process.is(process.project(), &process.id)).await;
    }

    async fn close_where(&self, hub: &Hub, is_done: impl Fn(&Front) -> bool) {
        let done: Vec<_> = self.0.lock().extract_if(.., |front| is_done(front)).collect();
        for front in done {
            proxies::end(hub, &front.proxy).await;
        }
    }
}

pub(super) fn close_later(hub: &Arc<Hub>, process: &Arc<DevProcess>, may_return: bool) {
    let (hub, process) = (hub.clone(), process.clone());
    tokio::spawn(async move {
        if may_return {
            tokio::time::sleep(LINGER).await;
        }
        hub.processes.fronts.close_where(&hub, |front| Arc::ptr_eq(&front.process, &process)).await;
    });
}
