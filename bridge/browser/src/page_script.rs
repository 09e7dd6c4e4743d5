//! Drives the user's own tab through Tabwire's script, with synthetic input and redrawn screenshots.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::value::RawValue;
use tabwire_protocol::{
    clock::{self, ClockSkew},
    wire::link::{Command, HubMessage},
};

use crate::{
    driver::{Caller, Capabilities, CommandError, Driver},
    link::Link,
};

/// The page refuses to start a command this long before the hub gives up, so that none runs unseen.
const EXPIRY_MARGIN_MS: u64 = 250;

pub struct PageScriptDriver(pub Arc<Link>);

#[async_trait]
impl Driver for PageScriptDriver {
    fn capabilities(&self) -> Capabilities {
        Capabilities::FULL
    }

    fn clock_skew(&self) -> ClockSkew {
        self.0.skew()
    }

    async fn command(
        &self,
        caller: Caller<'_>,
        name: &str,
        args: Box<RawValue>,
    ) -> Result<Box<RawValue>, CommandError> {
        let deadline = clock::now() + caller.limit.as_millis() as u64;
        let send = |args| {
            let expires = self.0.skew().page_time(deadline - EXPIRY_MARGIN_MS);
            let command = move |id| Command { id, action: name.into(), session: caller.session.into(), expires, args };
            self.0.exchange(Duration::from_millis(deadline.saturating_sub(clock::now())), |id| {
                HubMessage::Command(command(id))
            })
        };
        match send(args.clone()).await {
            // It has not run, and the link has measured the page's clock again.
            Err(CommandError::Expired) => send(args).await,
            Err(CommandError::Unresponsive(_)) => Err(CommandError::Unresponsive(caller.limit)),
            result => result,
        }
    }
}
