//! An origin that waits for the user's decision.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{origin::Origin, route::Route};

/// For a request with no page behind it, such as a proxy's, or whose page has yet to reconnect.
const UNATTENDED_LIFE: Duration = Duration::from_secs(600);
/// A request outlives its last page by this long, so that reloading does not raise prompt after prompt.
pub const RELOAD_TIME: Duration = Duration::from_secs(2);

pub struct ApprovalRequest {
    pub origin: Origin,
    pub route: Route,
    /// The user has answered "Not now".
    pub is_postponed: bool,
    /// When it ends, unless a socket still waits.
    pub expires: Instant,
    /// Each waiting socket holds a clone.
    pub sockets: Arc<()>,
}

impl ApprovalRequest {
    pub fn new(origin: Origin, route: Route) -> Self {
        Self { origin, route, is_postponed: false, expires: Instant::now() + UNATTENDED_LIFE, sockets: Arc::default() }
    }

    pub fn is_current(&self) -> bool {
        Arc::strong_count(&self.sockets) > 1 || Instant::now() < self.expires
    }
}
