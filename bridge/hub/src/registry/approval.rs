//! An origin that waits for the user's decision.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{origin::Origin, route::Route};

/// A request outlives its page, so that reloading cannot raise prompt after prompt.
const REQUEST_LIFE: Duration = Duration::from_secs(600);

pub struct ApprovalRequest {
    pub origin: Origin,
    pub route: Route,
    pub since: Instant,
    /// Each waiting socket holds a clone.
    pub sockets: Arc<()>,
}

impl ApprovalRequest {
    pub fn is_current(&self) -> bool {
        Arc::strong_count(&self.sockets) > 1 || self.since.elapsed() < REQUEST_LIFE
    }
}
