//! One document's WebSocket: frames go out, and each command is matched with its result.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tabwire_protocol::{
    clock::ClockSkew,
    wire::link::{CommandResult, HubMessage},
};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::driver::CommandError;

const QUEUED_FRAMES: usize = 256;

pub struct Link {
    closed: CancellationToken,
    frames: mpsc::Sender<String>,
    skew: Mutex<ClockSkew>,
    awaiting: Mutex<HashMap<String, oneshot::Sender<CommandResult>>>,
}

/// Forgets its command when the caller stops waiting.
struct PendingCommand<'a> {
    link: &'a Link,
    id: String,
}

impl Link {
    /// Also returns the frames to write to the socket. `closed` is cancelled when the socket has closed.
    pub fn new(closed: CancellationToken, skew: ClockSkew) -> (Self, mpsc::Receiver<String>) {
        let (frames, outgoing) = mpsc::channel(QUEUED_FRAMES);
        (Self { closed, frames, skew: skew.into(), awaiting: Mutex::default() }, outgoing)
    }

    pub fn skew(&self) -> ClockSkew {
        *self.skew.lock()
    }

    /// Sends what needs no answer. A page that reads nothing loses it.
    pub fn notify(&self, message: &HubMessage) {
        if let Ok(frame) = serde_json::to_string(message) {
            let _ = self.frames.try_send(frame);
        }
    }

    /// Only the link that was asked can answer; any other id is ignored.
    pub fn answer(&self, result: CommandResult) {
        if let Some(asker) = self.awaiting.lock().remove(&result.command_id) {
            let _ = asker.send(result);
        }
    }

    /// Sends the message that `with_id` makes from a new command id, and waits for the result with that id.
    pub(crate) async fn exchange<Message: Serialize>(
        &self,
        limit: Duration,
        with_id: impl FnOnce(String) -> Message,
    ) -> Result<Box<RawValue>, CommandError> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let pending = PendingCommand { link: self, id: NEXT_ID.fetch_add(1, Ordering::Relaxed).to_string() };
        let frame = serde_json::to_string(&with_id(pending.id.clone()))?;
        let (sender, answer) = oneshot::channel();
        self.awaiting.lock().insert(pending.id.clone(), sender);
        let exchange = async {
            self.frames.send(frame).await.ok()?;
            answer.await.ok()
        };
        let result = tokio::select! {
            biased;
            result = exchange => result.ok_or(CommandError::PageGone)?,
            () = self.closed.cancelled() => return Err(CommandError::PageGone),
            () = tokio::time::sleep(limit) => return Err(CommandError::Unresponsive(limit)),
        };
        // The hub was still waiting, so the page's clock has jumped.
        if let Some(page_time) = result.expired_at {
            *self.skew.lock() = ClockSkew::measure(page_time);
            return Err(CommandError::Expired);
        }
        if !result.ok {
            return Err(CommandError::Failed(result.error.unwrap_or_else(|| "The page gave no reason.".into())));
        }
        Ok(result.value.unwrap_or_default())
    }
}

impl Drop for PendingCommand<'_> {
    fn drop(&mut self) {
        self.link.awaiting.lock().remove(&self.id);
    }
}
