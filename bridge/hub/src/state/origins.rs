//! The origin policy: who connects at once, who must ask, and what the user answered.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tabwire_protocol::control::{Decision, KnownOrigin, PendingOrigin, Standing};

use super::{Route, State};
use crate::{origin::Origin, session::Session};

const MAX_ASKING_ORIGINS: usize = 16;
const MAX_SOCKETS_PER_ASKING_ORIGIN: usize = 8;
/// A request outlives its page, so that reloading cannot raise prompt after prompt.
const REQUEST_LIFE: Duration = Duration::from_secs(600);

pub struct Asking {
    origin: Origin,
    route: Route,
    since: Instant,
    /// Each waiting socket holds a clone.
    sockets: Arc<()>,
}

impl Asking {
    fn is_current(&self) -> bool {
        Arc::strong_count(&self.sockets) > 1 || self.since.elapsed() < REQUEST_LIFE
    }
}

impl State {
    pub fn denies(&self, origin: &Origin) -> bool {
        self.settings.denied_origins.contains(origin) && !self.allowed_once.contains(origin)
    }

    /// Whether an origin is local by the session's host suffixes, or with no session by the user's.
    pub fn counts_as_local(&self, session: Option<&Session>, origin: &Origin) -> bool {
        let own_suffixes = session.and_then(|session| session.host_suffixes.as_ref());
        origin.is_local(own_suffixes.unwrap_or(&self.settings.host_suffixes))
    }

    pub fn permits(&self, session: Option<&Session>, origin: &Origin) -> bool {
        let approved = || self.settings.allowed_origins.contains(origin) || self.allowed_once.contains(origin);
        !self.denies(origin) && (self.counts_as_local(session, origin) || approved())
    }

    /// Whether a page may connect.
    pub fn admits(&self, origin: &Origin, route: &Route) -> bool {
        match self.would_reach(origin, route).as_slice() {
            [] => self.permits(None, origin),
            sessions => sessions.iter().any(|session| self.permits(Some(session), origin)),
        }
    }

    /// Puts an origin before the user. The page may wait while it holds the returned place; `None` turns it away.
    pub fn ask_about(&mut self, origin: &Origin, route: &Route) -> Option<Arc<()>> {
        if self.denies(origin) {
            return None;
        }
        self.asking.retain(Asking::is_current);
        if let Some(asking) = self.asking.iter_mut().find(|asking| asking.origin == *origin) {
            asking.route = route.clone();
            return (Arc::strong_count(&asking.sockets) <= MAX_SOCKETS_PER_ASKING_ORIGIN)
                .then(|| asking.sockets.clone());
        }
        (self.asking.len() < MAX_ASKING_ORIGINS).then(|| {
            tracing::info!("{origin} asks to connect; `tabwire origins allow {origin}` lets it");
            let sockets = Arc::new(());
            self.asking.push(Asking {
                origin: origin.clone(),
                route: route.clone(),
                since: Instant::now(),
                sockets: sockets.clone(),
            });
            sockets
        })
    }

    pub fn decide(&mut self, origin: &Origin, decision: Decision) -> anyhow::Result<()> {
        if decision == Decision::AllowOnce {
            self.allowed_once.insert(origin.clone());
        } else {
            // Taking access away must work even when the file cannot be written.
            if decision != Decision::Allow {
                self.allowed_once.remove(origin);
            }
            self.settings.update(|settings| {
                settings.allowed_origins.remove(origin);
                settings.denied_origins.remove(origin);
                match decision {
                    Decision::Allow => settings.allowed_origins.insert(origin.clone()),
                    Decision::Deny => settings.denied_origins.insert(origin.clone()),
                    _ => false,
                };
                if decision != Decision::Allow {
                    settings.message_origins.remove(origin);
                }
            })?;
            self.allowed_once.remove(origin);
        }
        self.asking.retain(|asking| asking.origin != *origin);
        Ok(())
    }

    pub fn pending_origins(&self) -> Vec<PendingOrigin> {
        (self.asking.iter())
            .filter(|asking| asking.is_current() && !self.admits(&asking.origin, &asking.route))
            .map(|Asking { origin, route, .. }| PendingOrigin {
                origin: origin.to_string(),
                sessions: self.would_reach(origin, route).iter().map(|session| session.name.clone()).collect(),
            })
            .collect()
    }

    pub fn known_origins(&self) -> Vec<KnownOrigin> {
        let stored =
            [(&self.settings.allowed_origins, Standing::Allowed), (&self.settings.denied_origins, Standing::Denied)];
        let standings: std::collections::BTreeMap<_, _> = (stored.into_iter())
            .chain([(&self.allowed_once, Standing::AllowedOnce)])
            .flat_map(|(origins, standing)| origins.iter().map(move |origin| (origin, standing)))
            .collect();
        let known = |(origin, standing): (&Origin, Standing)| KnownOrigin {
            origin: origin.to_string(),
            standing,
            may_send_messages: self.settings.message_origins.contains(origin),
        };
        standings.into_iter().map(known).collect()
    }
}
