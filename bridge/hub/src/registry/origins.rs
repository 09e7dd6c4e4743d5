//! The origin policy: who connects at once, who must ask, and what the user answered.

use std::{sync::Arc, time::Instant};

use tabwire_protocol::control::{Decision, KnownOrigin, PendingOrigin, Standing};

use super::{
    approval::{ApprovalRequest, RELOAD_TIME},
    origin::Origin,
    route::Route,
    session::Session,
    state::Registry,
};

const MAX_ASKING_ORIGINS: usize = 16;
const MAX_SOCKETS_PER_ASKING_ORIGIN: usize = 8;

impl Registry {
    pub fn denies(&self, origin: &Origin) -> bool {
        (self.settings.denied_origins.contains(origin) || self.denied_unstored.contains(origin))
            && !self.allowed_once.contains(origin)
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
        self.approval_requests.retain(ApprovalRequest::is_current);
        if let Some(request) = self.approval_requests.iter_mut().find(|request| request.origin == *origin) {
            request.route = route.clone();
            return (Arc::strong_count(&request.sockets) <= MAX_SOCKETS_PER_ASKING_ORIGIN)
                .then(|| request.sockets.clone());
        }
        (self.approval_requests.len() < MAX_ASKING_ORIGINS).then(|| {
            tracing::info!("{origin} asks to connect; `tabwire origins allow {origin}` lets it");
            let request = ApprovalRequest::new(origin.clone(), route.clone());
            let sockets = request.sockets.clone();
            self.approval_requests.push(request);
            sockets
        })
    }

    /// One of an origin's pages has gone without an answer.
    pub fn stop_asking_soon(&mut self, origin: &Origin) {
        if let Some(request) = self.approval_requests.iter_mut().find(|request| request.origin == *origin) {
            request.expires = Instant::now() + RELOAD_TIME;
        }
    }

    /// Applies the part of a decision that is not stored. `is_stored` says whether the settings took the rest.
    pub fn decide(&mut self, origin: &Origin, decision: Decision, is_stored: bool) {
        if decision == Decision::Allow && !is_stored {
            return;
        }
        // Taking access away must work even when the file cannot be written.
        self.allowed_once.remove(origin);
        self.messages_once.remove(origin);
        self.denied_unstored.remove(origin);
        let earlier = self.approval_requests.extract_if(.., |request| request.origin == *origin).next();
        match decision {
            Decision::AllowOnce => drop(self.allowed_once.insert(origin.clone())),
            Decision::Deny if !is_stored => drop(self.denied_unstored.insert(origin.clone())),
            Decision::NotNow => {
                let request = earlier.unwrap_or_else(|| ApprovalRequest::new(origin.clone(), Route::default()));
                self.approval_requests.push(ApprovalRequest { is_postponed: true, ..request });
            }
            _ => {}
        }
    }

    /// Whether a remote origin may send messages from the panel. That ends with the grant that it was given under.
    pub fn may_send_messages(&self, origin: &Origin) -> bool {
        match self.allowed_once.contains(origin) {
            true => self.messages_once.contains(origin),
            false => self.settings.message_origins.contains(origin),
        }
    }

    /// For an origin that is allowed once. False for any other, whose permission belongs in the settings.
    pub fn set_messages_once(&mut self, origin: &Origin, allowed: bool) -> bool {
        self.messages_once.remove(origin);
        let is_allowed_once = self.allowed_once.contains(origin);
        if is_allowed_once && allowed {
            self.messages_once.insert(origin.clone());
        }
        is_allowed_once
    }

    /// Those that the user is being asked about.
    pub fn pending_origins(&self) -> Vec<PendingOrigin> {
        self.waiting_origins(|request| !request.is_postponed)
    }

    pub fn postponed_origins(&self) -> Vec<PendingOrigin> {
        self.waiting_origins(|request| request.is_postponed && Arc::strong_count(&request.sockets) > 1)
    }

    fn waiting_origins(&self, is_wanted: impl Fn(&ApprovalRequest) -> bool) -> Vec<PendingOrigin> {
        (self.approval_requests.iter())
            .filter(|request| {
                is_wanted(request) && request.is_current() && !self.admits(&request.origin, &request.route)
            })
            .map(|ApprovalRequest { origin, route, .. }| PendingOrigin {
                origin: origin.to_string(),
                sessions: self.would_reach(origin, route).iter().map(|session| session.name.clone()).collect(),
            })
            .collect()
    }

    pub fn known_origins(&self) -> Vec<KnownOrigin> {
        let stored =
            [(&self.settings.allowed_origins, Standing::Allowed), (&self.settings.denied_origins, Standing::Denied)];
        let standings: std::collections::BTreeMap<_, _> = (stored.into_iter())
            .chain([(&self.denied_unstored, Standing::Denied), (&self.allowed_once, Standing::AllowedOnce)])
            .flat_map(|(origins, standing)| origins.iter().map(move |origin| (origin, standing)))
            .collect();
        let known = |(origin, standing): (&Origin, Standing)| KnownOrigin {
            origin: origin.to_string(),
            standing,
            may_send_messages: self.may_send_messages(origin),
        };
        standings.into_iter().map(known).collect()
    }
}
