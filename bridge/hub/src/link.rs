//! One document's WebSocket, as tools see it: commands go in, and their results come out.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};
use tabwire_protocol::wire::link::{Command, CommandResult, HubMessage};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::{clock, tab::Script};

/// How long a page has to answer, on top of any wait that the command asks for.
pub const ANSWER_TIME: Duration = Duration::from_secs(10);
/// Under the 60 s that most MCP clients allow a call.
pub const LONGEST_COMMAND: Duration = Duration::from_secs(50);
/// The page refuses to start a command this long before the hub gives up, so that none runs unseen.
const EXPIRY_MARGIN: Duration = Duration::from_millis(250);
const QUEUED_FRAMES: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// The page's own words.
    #[error("{0}")]
    Failed(String),
    #[error("The page is unresponsive: it did not answer in {} s. A script may be looping, or a dialog or the debugger may have paused it. The command will not start later.", .0.as_secs())]
    Unresponsive(Duration),
    #[error(
        "The page went away before it answered: it navigated, reloaded, closed or lost its connection. The command is not repeated; check the page before you try again."
    )]
    PageGone,
    #[error("The page's answer is malformed ({0}). Reload the page.")]
    Malformed(serde_json::Error),
}

pub struct Link {
    /// Tells this page load from the tab's others.
    pub document: String,
    /// Cancelled when the socket has closed, or must.
    pub closed: CancellationToken,
    script: Script,
    frames: mpsc::Sender<String>,
    asked: Mutex<HashMap<String, oneshot::Sender<CommandResult>>>,
}

struct Question<'a>(&'a Link, String);

impl Link {
    pub fn new(document: String, script: Script, closed: CancellationToken) -> (Self, mpsc::Receiver<String>) {
        let (frames, outgoing) = mpsc::channel(QUEUED_FRAMES);
        (Self { document, closed, script, frames, asked: Mutex::default() }, outgoing)
    }

    /// Sends what needs no answer. A page that reads nothing loses it.
    pub fn notify(&self, message: &HubMessage) {
        if let Ok(frame) = serde_json::to_string(message) {
            let _ = self.frames.try_send(frame);
        }
    }

    pub async fn command<T: DeserializeOwned>(
        &self,
        session: &str,
        action: &str,
        arguments: &impl Serialize,
        limit: Duration,
    ) -> Result<T, CommandError> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let question = Question(self, NEXT_ID.fetch_add(1, Ordering::Relaxed).to_string());
        let command = Command {
            id: question.1.clone(),
            action: action.into(),
            session: session.into(),
            expires: clock::now() + limit.saturating_sub(EXPIRY_MARGIN).as_millis() as u64,
            args: serde_json::value::to_raw_value(arguments).map_err(CommandError::Malformed)?,
        };
        let frame = self.frame_of(command).map_err(CommandError::Malformed)?;
        let (sender, answer) = oneshot::channel();
        self.asked.lock().insert(question.1.clone(), sender);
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
        if !result.ok {
            return Err(CommandError::Failed(result.error.unwrap_or_else(|| "The page gave no reason.".into())));
        }
        serde_json::from_str(result.value.as_deref().map_or("null", RawValue::get)).map_err(CommandError::Malformed)
    }

    fn frame_of(&self, command: Command) -> serde_json::Result<String> {
        if self.script == Script::Tabwire {
            return serde_json::to_string(&HubMessage::Command(command));
        }
        // Feedthrough's wire has the arguments beside the envelope's own fields.
        let mut fields = serde_json::from_str::<Option<serde_json::Map<_, _>>>(command.args.get())?.unwrap_or_default();
        for (name, value) in [("type", "command".into()), ("id", command.id), ("action", command.action)] {
            fields.insert(name.into(), Value::String(value));
        }
        serde_json::to_string(&fields)
    }

    /// Only the link that was asked can answer; any other id is ignored.
    pub fn answer(&self, result: CommandResult) {
        if let Some(asker) = self.asked.lock().remove(&result.command_id) {
            let _ = asker.send(result);
        }
    }

    /// The tab's next document has connected. This one's last results may still be on their way.
    pub fn superseded(&self) {
        let closed = self.closed.clone();
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(1)).await;
            closed.cancel();
        });
    }
}

impl Drop for Question<'_> {
    fn drop(&mut self) {
        self.0.asked.lock().remove(&self.1);
    }
}
