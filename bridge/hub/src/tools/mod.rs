//! The tools. Each one's name, description, schema, hints and handler stand together in its own file.

mod acting;
mod audit;
mod call;
mod conversation;
mod definition;
pub mod history;
mod orientation;
pub mod reading;
mod reference;
mod schema;
mod serving;

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, LazyLock},
    time::Instant,
};

use anyhow::{Context, anyhow};
use futures_util::FutureExt;
use serde_json::{Map, Value};
use tabwire_protocol::control::{CallStatus, ToolOutput};

pub use self::{
    call::Call,
    conversation::NO_MESSAGES,
    definition::{Definition, Effect, Scope, Tool},
    orientation::GUIDE,
    reference::reference,
};
use crate::{
    clock,
    hub::Hub,
    inbox::{self, Handover},
    reply::Reply,
    session::Session,
    text,
};

pub fn all() -> &'static [Definition] {
    static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
        let groups = [
            orientation::tools(),
            history::tools(),
            reading::tools(),
            acting::tools(),
            serving::tools(),
            audit::tools(),
            conversation::tools(),
        ];
        groups.into_iter().flatten().collect()
    });
    &ALL
}

pub fn named(name: &str) -> anyhow::Result<&'static Definition> {
    all().iter().find(|tool| tool.name == name).with_context(|| {
        let names: Vec<_> = all().iter().map(|tool| tool.name).collect();
        format!("There is no tool {}. The tools are: {}.", text::quote(name, 60), names.join(", "))
    })
}

/// Runs a tool, and passes whatever comes of it through the reply gate. Confirm the handover once the reply has left.
pub async fn call(
    hub: &Arc<Hub>,
    session: &Arc<Session>,
    tool: &'static Definition,
    mut arguments: Map<String, Value>,
) -> (ToolOutput, Option<Handover>) {
    let (ts, began) = (clock::now(), Instant::now());
    let target = ["selector", "url"].iter().find_map(|name| arguments.get(*name)?.as_str());
    let target = target.map(|target| text::cut(&hub.redactor.prefix(target, 2000), 120).into_owned());

    let mut handover = None;
    let reply = match Call::new(hub, session, tool, &mut arguments) {
        Ok(call) => {
            let outcome = AssertUnwindSafe(call.supervise(tool.run(arguments, &call))).catch_unwind().await;
            handover = call.handover.lock().take();
            let outcome =
                outcome.unwrap_or_else(|_| Err(anyhow!("Tabwire failed inside {}. Please report it.", tool.name)));
            outcome.unwrap_or_else(Reply::from).notes(inbox::mention(hub, session).into_iter().chain(call.into_notes()))
        }
        Err(error) => error.into(),
    };
    let output = reply.through_gate(&hub.redactor, tool.effect);

    let milliseconds = began.elapsed().as_millis() as u64;
    session.remember_call(CallStatus { tool: tool.name.into(), target, ts, milliseconds, failed: output.is_error });
    hub.status_changed();
    (output, handover)
}
