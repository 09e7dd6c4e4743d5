//! Stores what the user decides, and then applies it: settings, origins and pauses.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use tabwire_protocol::control::Decision;
use tabwire_redact::text::quote;

use super::{hub::Hub, pause_file, settings_file};
use crate::registry::{Origin, Registry, Settings};

const SETTINGS_POLL: Duration = Duration::from_secs(1);

impl Hub {
    pub async fn change_settings(self: &Arc<Self>, change: impl FnOnce(&mut Settings) + Send + 'static) -> Result<()> {
        self.store_and_apply(change, |_, _| {}).await
    }

    pub async fn decide_origin(self: &Arc<Self>, origin: Origin, decision: Decision) -> Result<()> {
        let is_always_allowed = self.registry().settings.allowed_origins.contains(&origin);
        if decision == Decision::AllowOnce || (decision == Decision::NotNow && !is_always_allowed) {
            self.change_rules(|registry| registry.decide(&origin, decision, true));
            return Ok(());
        }
        let stored = origin.clone();
        let store = move |settings: &mut Settings| settings.decide(&stored, decision);
        self.store_and_apply(store, move |registry, is_stored| registry.decide(&origin, decision, is_stored)).await
    }

    pub async fn allow_messages(self: &Arc<Self>, origin: Origin, allowed: bool) -> Result<()> {
        if self.change_rules(|registry| registry.set_messages_once(&origin, allowed)) {
            return Ok(());
        }
        let change = move |settings: &mut Settings| {
            settings.message_origins.remove(&origin);
            settings.message_origins.extend(allowed.then_some(origin));
        };
        self.change_settings(change).await
    }

    /// Applies edits to the settings file as they are saved.
    pub async fn follow_settings_file(self: &Arc<Self>) {
        let path = self.home.path().join(settings_file::NAME);
        let stamp = || std::fs::metadata(&path).ok().map(|file| (file.modified().ok(), file.len()));
        let (mut applied, mut latest) = (stamp(), stamp());
        loop {
            tokio::time::sleep(SETTINGS_POLL).await;
            let earlier = std::mem::replace(&mut latest, stamp());
            // A file that is being saved may be empty or missing for a moment.
            if latest != applied && latest == earlier {
                applied = latest;
                let _ = self.change_settings(|_| {}).await;
            }
        }
    }

    /// `apply` runs under the same lock as the new settings take effect, and is told whether they were stored.
    async fn store_and_apply(
        self: &Arc<Self>,
        store: impl FnOnce(&mut Settings) + Send + 'static,
        apply: impl FnOnce(&mut Registry, bool) + Send + 'static,
    ) -> Result<()> {
        let hub = self.clone();
        let job = move || {
            let mut file = hub.settings_file.lock();
            let stored = file.update(store);
            hub.change_rules(|registry| {
                file.copy_to(registry);
                apply(registry, stored.is_ok());
            });
            stored
        };
        self.disk.run(job).await
    }

    pub async fn set_paused(self: &Arc<Self>, id: &str, paused: bool) -> Result<()> {
        self.change_rules(|registry| -> Result<()> {
            let tab = registry.tab(id).with_context(|| format!("there is no tab {}", quote(id, 20)))?.clone();
            registry.set_paused(&tab, paused);
            Ok(())
        })?;
        let hub = self.clone();
        self.disk.run(move || hub.store_pauses()).await
    }

    pub fn store_pauses_later(self: &Arc<Self>) {
        let hub = self.clone();
        self.disk
            .push(move || hub.store_pauses().unwrap_or_else(|error| tracing::warn!("a tab was paused, but {error:#}")));
    }

    fn store_pauses(&self) -> Result<()> {
        let tabs = self.registry().paused_tabs.clone();
        pause_file::write(&self.home, tabs)
    }
}
