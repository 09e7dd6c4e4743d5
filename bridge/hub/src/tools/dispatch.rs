//! Runs one call, from its arguments to the redacted and fitted output.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Instant};

use anyhow::anyhow;
use futures_util::FutureExt;
use serde_json::{Map, Value};
use tabwire_protocol::{
    clock,
    control::{CallStatus, ToolOutput},
};
use tabwire_redact::text::cut;

use super::{context::Call, definition::Definition, reply::Reply};
use crate::{
    registry::Session,
    services::{Hub, inbox::Delivery},
};

/// Confirm the delivery once the output has been sent.
pub async fn call(
    hub: &Arc<Hub>,
    session: &Arc<Session>,
    tool: &'static Definition,
    mut arguments: Map<String, Value>,
) -> (ToolOutput, Option<Delivery>) {
    let (ts, began) = (clock::now(), Instant::now());
    let mut redactor = hub.redactor(session.project.as_deref());
    let target = ["selector", "url"].iter().find_map(|name| arguments.get(*name)?.as_str());
    let target = target.map(|target| cut(&redactor.prefix(target, 2000), 120).into_owned());
    let (reply, delivery) = match Call::new(hub, session, tool.info, &mut arguments) {
        Ok(call) => {
            let outcome = AssertUnwindSafe(call.supervise(tool.run(arguments, &call))).catch_unwind().await;
            let outcome =
                outcome.unwrap_or_else(|_| Err(anyhow!("Tabwire failed inside {}. Please report it.", tool.name)));
            redactor = call.redactor();
            let (notes, delivery) = call.finish();
            (outcome.unwrap_or_else(Reply::from).notes(notes), delivery)
        }
        Err(error) => (error.into(), None),
    };
    let output = reply.into_output(&redactor, tool.effect);
    let milliseconds = began.elapsed().as_millis() as u64;
    session.remember_call(CallStatus { tool: tool.name.into(), target, ts, milliseconds, failed: output.is_error });
    hub.status_changed();
    (output, delivery)
}
