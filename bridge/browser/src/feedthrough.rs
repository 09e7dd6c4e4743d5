//! Drives a page that carries Feedthrough's script, which keeps its own history and watches no effects.

use std::sync::Arc;

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::{
    Map, Value, json,
    value::{RawValue, to_raw_value},
};
use tabwire_protocol::wire::{
    acting::{Perform, StepKind},
    commands::PageCommand,
    reading::{FlushEvents, QueryDom},
};

use crate::{
    driver::{Caller, Capabilities, CommandError, Driver, HistoryKind, InputOutcome},
    link::Link,
};

pub struct FeedthroughDriver(pub Arc<Link>);

impl FeedthroughDriver {
    /// Feedthrough's wire has the arguments beside the envelope's own fields.
    async fn send<T: DeserializeOwned>(
        &self,
        caller: Caller<'_>,
        action: &str,
        mut fields: Map<String, Value>,
    ) -> Result<T, CommandError> {
        let message = |id: String| {
            for (name, value) in [("type", "command"), ("id", &id), ("action", action)] {
                fields.insert(name.into(), value.into());
            }
            fields
        };
        Ok(serde_json::from_str(self.0.exchange(caller.limit, message).await?.get())?)
    }
}

#[async_trait]
impl Driver for FeedthroughDriver {
    fn capabilities(&self) -> Capabilities {
        Capabilities { survives_reload: false, all_tools: false }
    }

    async fn command(
        &self,
        caller: Caller<'_>,
        name: &str,
        args: Box<RawValue>,
    ) -> Result<Box<RawValue>, CommandError> {
        let fields = serde_json::from_str::<Option<Map<_, _>>>(args.get())?.unwrap_or_default();
        match name {
            FlushEvents::NAME => Ok(Box::default()),
            // The script answers with every match.
            QueryDom::NAME => {
                let QueryDom { offset, .. } = serde_json::from_str(args.get())?;
                let all: Vec<Value> = self.send(caller, name, fields).await?;
                Ok(to_raw_value(&json!({ "total": all.len(), "elements": all.get(offset..).unwrap_or_default() }))?)
            }
            _ => self.send(caller, name, fields).await,
        }
    }

    async fn input(&self, caller: Caller<'_>, step: &Perform) -> Result<InputOutcome, CommandError> {
        let (action, value_name) = match step.action {
            StepKind::Click => ("click", "value"),
            StepKind::Fill => ("fill", "value"),
            StepKind::Hover => ("hover", "value"),
            StepKind::Press => ("press_key", "key"),
            other => return Err(CommandError::Failed(format!("Feedthrough's script has no {other:?} step."))),
        };
        let mut fields = Map::new();
        fields.insert("selector".into(), step.selector.as_deref().unwrap_or("body").into());
        if let Some(value) = &step.value {
            fields.insert(value_name.into(), value.as_str().into());
        }
        Ok(InputOutcome::Unwatched(self.send(caller, action, fields).await?))
    }

    async fn own_history(
        &self,
        caller: Caller<'_>,
        kind: HistoryKind,
        mut filters: Map<String, Value>,
    ) -> Result<Option<Vec<Value>>, CommandError> {
        let action = match kind {
            HistoryKind::Console => "get_console_logs",
            HistoryKind::Network => "get_network_requests",
        };
        filters.retain(|_, value| !value.is_null());
        Ok(Some(self.send(caller, action, filters).await?))
    }
}
