//! Drives the user's own tab through Tabwire's script, with synthetic input and redrawn screenshots.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::value::RawValue;
use tabwire_protocol::{
    clock,
    wire::link::{Command, HubMessage},
};

use crate::{
    driver::{Caller, Capabilities, CommandError, Driver},
    link::Link,
};

/// The page refuses to start a command this long before the hub gives up, so that none runs unseen.
const EXPIRY_MARGIN: Duration = Duration::from_millis(250);

pub struct PageScriptDriver(pub Arc<Link>);

#[async_trait]
impl Driver for PageScriptDriver {
    fn capabilities(&self) -> Capabilities {
        Capabilities::FULL
    }

    async fn command(
        &self,
        caller: Caller<'_>,
        name: &str,
        args: Box<RawValue>,
    ) -> Result<Box<RawValue>, CommandError> {
        let expires = clock::now() + caller.limit.saturating_sub(EXPIRY_MARGIN).as_millis() as u64;
        let command = |id| Command { id, action: name.into(), session: caller.session.into(), expires, args };
        self.0.exchange(caller.limit, |id| HubMessage::Command(command(id))).await
    }
}
