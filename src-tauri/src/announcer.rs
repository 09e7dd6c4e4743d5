//! Tells the user when an origin asks to connect: a notification, and the window with its prompt.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use tabwire_protocol::control::PendingOrigin;
use tauri::{AppHandle, async_runtime};
use tauri_plugin_notification::NotificationExt;

use crate::{state, window};

/// Any site can ask, so it must not be able to flood the desktop. The tray and the window still list every request.
const MOST_IN_A_PERIOD: usize = 3;
const PERIOD: Duration = Duration::from_secs(60);

pub fn start(app: &AppHandle) {
    let handle = app.clone();
    // A click leads to the prompt, which explains the choice. The notification itself allows nothing.
    let _ = app.notification().on_action(move |_| window::open(&handle));
    async_runtime::spawn(announce_new_origins(app.clone()));
}

pub fn notify(app: &AppHandle, title: &str, text: &str) {
    // On Linux the body is markup.
    let body = if cfg!(target_os = "linux") { text.replace('&', "&amp;").replace('<', "&lt;") } else { text.into() };
    if let Err(error) = app.notification().builder().title(title).body(body).show() {
        tracing::warn!("cannot show a notification: {error}");
    }
}

async fn announce_new_origins(app: AppHandle) {
    let mut states = state::follow(&app);
    let mut recent = Recent::default();
    let mut waiting: Vec<PendingOrigin> = Vec::new();
    while states.changed().await.is_ok() {
        let pending = states.borrow_and_update().status.as_ref().map(|status| status.pending_origins.clone());
        let Some(pending) = pending else { continue };
        let before = std::mem::replace(&mut waiting, pending);
        for asking in waiting.iter().filter(|asking| before.iter().all(|known| known.origin != asking.origin)) {
            if recent.admit(&asking.origin, Instant::now()) {
                notify(&app, "A site asks to connect", &describe(asking));
                window::offer(&app);
            }
        }
        if waiting.is_empty() && !before.is_empty() {
            let app = app.clone();
            async_runtime::spawn_blocking(move || app.notification().remove_all_active());
        }
    }
}

fn describe(PendingOrigin { origin, sessions }: &PendingOrigin) -> String {
    let agents = if sessions.is_empty() { "Any agent that you start".into() } else { sessions.join(", ") };
    format!("{origin}\n{agents} could then read its pages and act there as you. Decide in Tabwire.")
}

/// When each origin of the last period was announced.
#[derive(Default)]
struct Recent(HashMap<String, Instant>);

impl Recent {
    fn admit(&mut self, origin: &str, now: Instant) -> bool {
        self.0.retain(|_, announced| now - *announced < PERIOD);
        let admitted = self.0.len() < MOST_IN_A_PERIOD && !self.0.contains_key(origin);
        if admitted {
            self.0.insert(origin.into(), now);
        }
        admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_most_three_origins_are_announced_in_a_minute_each_once() {
        let (mut recent, start) = (Recent::default(), Instant::now());
        assert_eq!(
            ["a", "a", "b", "c", "d"].map(|origin| recent.admit(origin, start)),
            [true, false, true, true, false]
        );
        assert_eq!(["d", "a"].map(|origin| recent.admit(origin, start + PERIOD)), [true, true]);
    }
}
