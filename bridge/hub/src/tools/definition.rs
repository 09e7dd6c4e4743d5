//! What a tool is.

use std::sync::{Arc, OnceLock};

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    arguments::{ignored_notice, parse},
    context::Call,
    info::{Effect, Scope, ToolInfo},
    reply::Reply,
    schema,
};

/// A tool is its arguments. Doc comments on the fields become the schema's descriptions, so each costs tokens.
pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;
    const SCOPE: Scope = Scope::Tab;
    /// Adds the `offset` argument, which arrives as [`Call::offset`].
    const PAGED: bool = false;
    /// A read that follows up an action stays in that action's tab, where other reads follow the user's focus.
    const CONTINUES: bool = false;

    /// An error becomes an `isError` result: it names the cause and the next step.
    fn run(self, call: &Call) -> impl Future<Output = anyhow::Result<Reply>> + Send;
}

type Handler = for<'a> fn(Map<String, Value>, &'a Call) -> BoxFuture<'a, anyhow::Result<Reply>>;

pub struct Definition {
    pub info: ToolInfo,
    derive_schema: fn(&ToolInfo) -> Map<String, Value>,
    schema: OnceLock<Arc<Map<String, Value>>>,
    handler: Handler,
}

impl std::ops::Deref for Definition {
    type Target = ToolInfo;

    fn deref(&self) -> &ToolInfo {
        &self.info
    }
}

impl Definition {
    pub fn of<T: Tool>() -> Self {
        Self {
            info: ToolInfo {
                name: T::NAME,
                description: T::DESCRIPTION,
                effect: T::EFFECT,
                scope: T::SCOPE,
                paged: T::PAGED,
                continues: T::CONTINUES,
            },
            derive_schema: schema::of::<T>,
            schema: OnceLock::new(),
            handler: |arguments, call| {
                Box::pin(async move {
                    let (tool, ignored) = parse::<T>(T::NAME, arguments)?;
                    if !ignored.is_empty() {
                        call.note(ignored_notice(T::NAME, &ignored));
                    }
                    tool.run(call).await
                })
            },
        }
    }

    pub fn schema(&self) -> Arc<Map<String, Value>> {
        self.schema.get_or_init(|| Arc::new((self.derive_schema)(&self.info))).clone()
    }

    pub(super) fn run<'a>(
        &self,
        arguments: Map<String, Value>,
        call: &'a Call,
    ) -> BoxFuture<'a, anyhow::Result<Reply>> {
        (self.handler)(arguments, call)
    }
}
