//! The proxies that were started for processes, and that end with them.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;

use super::process::DevProcess;
use crate::services::proxies::{Options, Proxies, RunningProxy};

/// After a crash or during a restart, tabs stay connected for this long, in case the server returns.
const LINGER: Duration = Duration::from_secs(60);

pub struct ProcessProxies {
    proxies: Arc<Proxies>,
    pairs: Mutex<Vec<Pair>>,
}

struct Pair {
    proxy: Arc<RunningProxy>,
    process: Arc<DevProcess>,
}

impl ProcessProxies {
    pub fn new(proxies: Arc<Proxies>) -> Self {
        Self { proxies, pairs: Mutex::default() }
    }

    /// Returns the URL on the proxy, or why there is none.
    pub async fn open(&self, process: &Arc<DevProcess>, url: &str) -> Result<String, String> {
        let is_at =
            |pair: &Pair| url == pair.proxy.target.as_str() || url.starts_with(&format!("{}/", pair.proxy.target));
        // A lingering proxy must not show this server to another project.
        let is_foreign = |pair: &Pair| is_at(pair) && pair.process.project() != process.project();
        self.close_where(|pair| is_foreign(pair) || (Arc::ptr_eq(&pair.process, process) && !is_at(pair))).await;
        let earlier = self.proxies.all();
        let proxy = self.proxies.start(&process.starter, url, Options::default()).await;
        let proxy = proxy.map_err(|error| format!("{error:#}"))?;
        let mut pairs = self.pairs.lock();
        let inherited = pairs.extract_if(.., |pair| Arc::ptr_eq(&pair.proxy, &proxy)).count() > 0;
        // One that somebody asked for by name stays theirs to stop.
        if inherited || !earlier.iter().any(|other| Arc::ptr_eq(other, &proxy)) {
            pairs.push(Pair { proxy: proxy.clone(), process: process.clone() });
        }
        Ok(proxy.url_for(url))
    }

    pub async fn close(&self, process: &DevProcess) {
        self.close_where(|pair| pair.process.is(process.project(), &process.id)).await;
    }

    pub fn close_later(self: &Arc<Self>, process: &Arc<DevProcess>, may_return: bool) {
        let (proxies, process) = (self.clone(), process.clone());
        tokio::spawn(async move {
            if may_return {
                tokio::time::sleep(LINGER).await;
            }
            proxies.close_where(|pair| Arc::ptr_eq(&pair.process, &process)).await;
        });
    }

    async fn close_where(&self, is_done: impl Fn(&Pair) -> bool) {
        let done: Vec<_> = self.pairs.lock().extract_if(.., |pair| is_done(pair)).collect();
        for pair in done {
            self.proxies.stop(&pair.proxy).await;
        }
    }
}
