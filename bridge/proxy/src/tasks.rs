//! A proxy's tasks, which stop together.

use std::sync::{Arc, OnceLock};

use tokio_util::{sync::CancellationToken, task::TaskTracker};

#[derive(Clone, Default)]
pub struct Tasks {
    pub stop: CancellationToken,
    pub tracker: TaskTracker,
    pub failure: Arc<OnceLock<String>>,
}

impl Tasks {
    pub fn spawn(&self, work: impl Future<Output: Send> + Send + 'static) {
        self.tracker.spawn(self.stop.clone().run_until_cancelled_owned(work));
    }
}
