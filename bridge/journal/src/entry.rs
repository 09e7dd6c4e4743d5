//! An entry of the journal, its kind, and the ring that it is kept in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IntoDeserializer};
use tabwire_protocol::wire::events::{Actor, Event, is_failed_request};

#[derive(Debug)]
pub struct Entry {
    /// When it happened; for a request, when it started.
    pub ts: u64,
    pub actor: Actor,
    pub event: Event,
    /// The journal's cursor when this was last updated.
    pub cursor: u64,
    /// The journal's cursor when this was first recorded.
    pub first_cursor: u64,
    pub(super) bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Kind {
    Error,
    Console,
    Http,
    Navigation,
    Websocket,
    Interaction,
    Action,
    Mutation,
    Performance,
    Process,
    Build,
    Custom,
    Screenshot,
    Execution,
    Response,
    PanelMessage,
    Sketch,
    DesignState,
    DesignRequest,
    DesignChat,
}

impl Kind {
    fn of(event: &Event) -> Self {
        match event {
            Event::Console(_) => Self::Console,
            Event::Http(_) => Self::Http,
            Event::Navigation(_) => Self::Navigation,
            Event::Websocket(_) => Self::Websocket,
            Event::Performance(_) => Self::Performance,
            Event::Custom(_) => Self::Custom,
            Event::Mutation(_) => Self::Mutation,
            Event::Build(_) => Self::Build,
            Event::Process(_) => Self::Process,
            Event::Screenshot(_) => Self::Screenshot,
            Event::PanelMessage(_) => Self::PanelMessage,
            Event::DesignState(_) => Self::DesignState,
            Event::DesignRequest(_) => Self::DesignRequest,
            Event::DesignChat(_) => Self::DesignChat,
            Event::Interaction(_) | Event::Dialog(_) => Self::Interaction,
            Event::Action(_) => Self::Action,
            Event::Execution { .. } => Self::Execution,
            Event::Response { .. } => Self::Response,
            Event::Sketch { .. } => Self::Sketch,
        }
    }
}

/// Each kind's failures have a ring of their own, so that noise never evicts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ring {
    pub kind: Kind,
    pub failed: bool,
}

impl Ring {
    /// Reads the name of one of a page's queues, like `http:500` or `console:error`.
    pub(super) fn of_queue(name: &str) -> Option<Self> {
        let (name, outcome) = name.split_once(':').map_or((name, None), |(name, outcome)| (name, Some(outcome)));
        let kind: Result<Kind, serde::de::value::Error> = Kind::deserialize(name.into_deserializer());
        let failed = match outcome.map(str::parse) {
            Some(Ok(status)) => is_failed_request(Some(status), None),
            _ => is_failed_request(None, outcome),
        };
        Some(Self::of(kind.ok()?, failed))
    }

    fn of(kind: Kind, failed: bool) -> Self {
        Self { kind: if kind == Kind::Console && failed { Kind::Error } else { kind }, failed }
    }
}

impl Entry {
    pub fn ring(&self) -> Ring {
        Ring::of(Kind::of(&self.event), self.is_failure())
    }

    pub fn is_failure(&self) -> bool {
        self.event.is_failure()
    }

    /// Sorts entries in the order in which they happened.
    pub fn position(&self) -> (u64, u64) {
        (self.ts, self.first_cursor)
    }
}
