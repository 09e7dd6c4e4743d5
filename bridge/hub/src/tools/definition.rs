//! What a tool is.

use std::sync::{Arc, OnceLock};

use anyhow::anyhow;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Call, schema};
use crate::{reply::Reply, text};

/// A tool is its arguments. Doc comments on the fields become the schema's descriptions, so each costs tokens.
pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;
    const SCOPE: Scope = Scope::Tab;
    /// Adds the `offset` argument, which arrives as [`Call::offset`].
    const PAGED: bool = false;

    /// An error becomes an `isError` result: it names the cause and the next step.
    fn run(self, call: &Call) -> impl Future<Output = anyhow::Result<Reply>> + Send;
}

/// Gives the MCP hints. A tab runs one tool at a time of those that do more than read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Reads,
    /// Changes only what can be undone, and only on this machine.
    Previews,
    /// Does what a user could, with whatever consequences.
    Acts,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Has no `tab` argument.
    Session,
    /// Needs Tabwire's own script in the tab.
    Tab,
    /// Also works in a tab that carries Feedthrough's script.
    AnyTab,
}

type Handler = for<'a> fn(Map<String, Value>, &'a Call) -> BoxFuture<'a, anyhow::Result<Reply>>;

pub struct Definition {
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub scope: Scope,
    pub paged: bool,
    derive_schema: fn(&Definition) -> Map<String, Value>,
    schema: OnceLock<Arc<Map<String, Value>>>,
    handler: Handler,
}

impl Definition {
    pub fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            effect: T::EFFECT,
            scope: T::SCOPE,
            paged: T::PAGED,
            derive_schema: schema::of::<T>,
            schema: OnceLock::new(),
            handler: |arguments, call| Box::pin(async move { parse::<T>(T::NAME, arguments)?.run(call).await }),
        }
    }

    pub fn schema(&self) -> Arc<Map<String, Value>> {
        self.schema.get_or_init(|| Arc::new((self.derive_schema)(self))).clone()
    }

    pub(super) fn run<'a>(
        &self,
        arguments: Map<String, Value>,
        call: &'a Call,
    ) -> BoxFuture<'a, anyhow::Result<Reply>> {
        (self.handler)(arguments, call)
    }
}

/// Unknown arguments are tolerated, since some clients add their own, and `null` counts as absent.
pub(super) fn parse<T: DeserializeOwned>(tool: &str, mut arguments: Map<String, Value>) -> anyhow::Result<T> {
    arguments.retain(|_, value| !value.is_null());
    serde_path_to_error::deserialize(Value::Object(arguments)).map_err(|error| {
        let problem = error.to_string();
        let plain = ["u64", "u32", "u16", "usize"]
            .iter()
            .fold(problem, |text, rust| text.replace(&format!("expected {rust}"), "expected a whole number in range"));
        anyhow!("Bad arguments for {tool}: {}. Correct the call and try again.", text::cut(&plain, 1000))
    })
}
