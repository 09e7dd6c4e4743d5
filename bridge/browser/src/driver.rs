//! What every way of driving a page provides.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Map, Value, value::RawValue};
use tabwire_protocol::clock::ClockSkew;
use tabwire_protocol::wire::{
    acting::{CollectNow, CollectWhenSettled, Effects, Navigate, Perform, Performed},
    commands::PageCommand,
    reading::{Screenshot, TakeScreenshot},
};

/// How long a page has to answer, on top of any wait that the command asks for.
pub const ANSWER_TIME: Duration = Duration::from_secs(10);
/// Under the 60 s that most MCP clients allow a call.
pub const LONGEST_COMMAND: Duration = Duration::from_secs(50);

/// Drives one document. The provided methods leave the work to the page's script.
#[async_trait]
pub trait Driver: Send + Sync {
    fn capabilities(&self) -> Capabilities;

    /// The page's own times, such as those of its stacks, are off by this much.
    fn clock_skew(&self) -> ClockSkew {
        ClockSkew::default()
    }

    /// Runs a command in the page. `Document::ask` is its typed form.
    async fn command(
        &self,
        caller: Caller<'_>,
        name: &str,
        arguments: Box<RawValue>,
    ) -> Result<Box<RawValue>, CommandError>;

    /// Has the page prepare a step, and gives the step's input.
    async fn input(&self, caller: Caller<'_>, step: &Perform) -> Result<InputOutcome, CommandError> {
        Ok(InputOutcome::Watched(Box::new(ask(self, caller, step).await?)))
    }

    async fn navigate(&self, caller: Caller<'_>, navigation: &Navigate) -> Result<Performed, CommandError> {
        ask(self, caller, navigation).await
    }

    /// The effects of the latest input or navigation, once the work that it started has ended.
    async fn collect_when_settled(&self, caller: Caller<'_>) -> Result<Effects, CommandError> {
        ask(self, caller, &CollectWhenSettled).await
    }

    /// Its effects so far.
    async fn collect_now(&self, caller: Caller<'_>) -> Result<Effects, CommandError> {
        ask(self, caller, &CollectNow).await
    }

    async fn screenshot(&self, caller: Caller<'_>, subject: &TakeScreenshot) -> Result<Screenshot, CommandError> {
        ask(self, caller, subject).await
    }

    /// The history that the page keeps and filters itself. `None` where it sends its events to the journal.
    async fn own_history(
        &self,
        _caller: Caller<'_>,
        _kind: HistoryKind,
        _filters: Map<String, Value>,
    ) -> Result<Option<Vec<Value>>, CommandError> {
        Ok(None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capabilities {
    /// The next document in the same browser tab connects as the same tab, and the hub keeps its history.
    pub survives_reload: bool,
    /// Without this, only the tools that Feedthrough had can be used.
    pub all_tools: bool,
}

impl Capabilities {
    pub const FULL: Self = Self { survives_reload: true, all_tools: true };
}

/// Who asks, and how long the page has to answer.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub session: &'a str,
    pub limit: Duration,
}

pub enum InputOutcome {
    Watched(Box<Performed>),
    /// From a driver that cannot watch for effects: the page's own answer, which is all there is to tell.
    Unwatched(Value),
}

#[derive(Clone, Copy, Debug)]
pub enum HistoryKind {
    Console,
    Network,
}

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
    #[error("The page did not start the command in time. It will not start later; try again.")]
    Expired,
    #[error("The page's answer is malformed ({0}). Reload the page.")]
    Malformed(#[from] serde_json::Error),
}

pub(crate) async fn ask<C: PageCommand>(
    driver: &(impl Driver + ?Sized),
    caller: Caller<'_>,
    command: &C,
) -> Result<C::Output, CommandError> {
    let output = driver.command(caller, C::NAME, serde_json::value::to_raw_value(command)?).await?;
    Ok(serde_json::from_str(output.get())?)
}
