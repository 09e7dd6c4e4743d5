//! Runs the hub's file writes one at a time, in order, away from the async workers.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

type Job = Box<dyn FnOnce() + Send>;

/// `None` while no thread is working through it.
#[derive(Clone, Default)]
pub struct DiskQueue(Arc<Mutex<Option<VecDeque<Job>>>>);

impl DiskQueue {
    /// Queues a job and returns at once.
    pub fn push(&self, job: impl FnOnce() + Send + 'static) {
        let mut jobs = self.0.lock();
        let is_idle = jobs.is_none();
        jobs.get_or_insert_default().push_back(Box::new(job));
        drop(jobs);
        if is_idle {
            let queue = self.clone();
            tokio::task::spawn_blocking(move || {
                while let Some(job) = queue.next() {
                    let _ = catch_unwind(AssertUnwindSafe(job));
                }
            });
        }
    }

    /// Queues a job and waits for its result. The job still runs if the caller stops waiting.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let (sender, result) = oneshot::channel();
        self.push(move || drop(sender.send(job())));
        result.await?
    }

    /// Waits for every job that is queued by now.
    pub async fn flush(&self) {
        let _ = self.run(|| Ok(())).await;
    }

    fn next(&self) -> Option<Job> {
        let mut jobs = self.0.lock();
        let job = jobs.as_mut()?.pop_front();
        if job.is_none() {
            *jobs = None;
        }
        job
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn jobs_run_in_order_also_after_one_that_panics() {
        let (queue, done) = (DiskQueue::default(), Arc::new(Mutex::new(Vec::new())));
        for number in 0..100 {
            let done = done.clone();
            queue.push(move || {
                assert_ne!(number, 50);
                done.lock().push(number);
            });
        }
        queue.flush().await;
        assert_eq!(*done.lock(), Vec::from_iter((0..50).chain(51..100)));
    }
}
