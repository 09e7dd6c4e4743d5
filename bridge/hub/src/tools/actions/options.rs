//! The arguments that every acting tool takes.

use std::time::Duration;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use tabwire_browser::{ANSWER_TIME, LONGEST_COMMAND};
use tabwire_protocol::wire::acting::Watch;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);
/// With the time that a page has to answer, this makes the longest command.
pub const LONGEST_TIMEOUT: Duration = LONGEST_COMMAND.saturating_sub(ANSWER_TIME);

/// A tool's `timeout` argument.
pub fn timeout_of(milliseconds: Option<u32>, default: Duration) -> Result<Duration> {
    let timeout = milliseconds.map_or(default, |milliseconds| Duration::from_millis(milliseconds.into()));
    let longest = LONGEST_TIMEOUT.as_millis();
    ensure!(timeout <= LONGEST_TIMEOUT, "timeout is at most {longest} ms. To wait longer, call wait_for again.");
    Ok(timeout)
}

#[derive(Clone, Copy)]
pub struct Timeouts {
    /// For the requests and timers that an action starts.
    pub work: Duration,
    /// For the document that it navigates to.
    pub navigation: Duration,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DialogAnswer {
    Accept,
    Dismiss,
}

#[derive(Clone, Copy)]
pub struct ActionOptions {
    pub timeouts: Timeouts,
    pub accept_dialogs: bool,
    pub force: bool,
    /// Where the step stands among those of its call.
    pub is_first: bool,
    pub is_last: bool,
}

impl ActionOptions {
    pub fn new(timeout: Option<u32>, dialog: Option<DialogAnswer>, force: Option<bool>) -> Result<Self> {
        let timeout = timeout_of(timeout, DEFAULT_TIMEOUT)?;
        Ok(Self {
            timeouts: Timeouts { work: timeout, navigation: timeout },
            accept_dialogs: dialog == Some(DialogAnswer::Accept),
            force: force == Some(true),
            is_first: true,
            is_last: true,
        })
    }

    pub fn without_waiting(self) -> Self {
        Self { timeouts: Timeouts { work: Duration::ZERO, ..self.timeouts }, ..self }
    }

    pub fn watch(self) -> Watch {
        Watch {
            timeout: self.timeouts.work.as_millis() as u32,
            accept_dialogs: self.accept_dialogs,
            continues_call: !self.is_first,
            has_next_step: !self.is_last,
        }
    }
}
