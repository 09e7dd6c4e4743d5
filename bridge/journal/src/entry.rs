//! An entry of the journal, its kind, and the ring that it is kept in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::IntoDeserializer};
use tabwire_protocol::wire::events::{Event, Level, Remark};

/// What a page gives as the error of a request that the app itself called off.
const ABORTED: &str = "aborted";

#[derive(Debug)]
pub struct Entry {
    /// When it happened; for a request, when it started.
    pub ts: u64,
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

/// Each kind's failures have a ring of their own, so that noise never evicts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ring {
    pub kind: Kind,
    pub failed: bool,
}

impl Ring {
    /// A page names a ring by its events' type, after `failed_` for failures.
    pub(super) fn named(name: &str) -> Option<Self> {
        let (name, failed) = name.strip_prefix("failed_").map_or((name, false), |name| (name, true));
        let kind: Result<Kind, serde::de::value::Error> = Kind::deserialize(name.into_deserializer());
        Some(Self::of(kind.ok()?, failed))
    }

    fn of(kind: Kind, failed: bool) -> Self {
        Self { kind: if kind == Kind::Console && failed { Kind::Error } else { kind }, failed }
    }
}

impl Entry {
    pub fn ring(&self) -> Ring {
        let (kind, remark) = self.kind_and_remark();
        let failed = match &self.event {
            Event::Console(console) => console.level == Level::Error,
            Event::Http(http) => {
                http.status >= Some(400) || http.error.as_deref().is_some_and(|error| error != ABORTED)
            }
            _ => remark.is_some_and(|remark| remark.level == Some(Level::Error)),
        };
        Ring::of(kind, failed)
    }

    /// The content of an entry that is one line of text.
    pub fn remark(&self) -> Option<&Remark> {
        self.kind_and_remark().1
    }

    fn kind_and_remark(&self) -> (Kind, Option<&Remark>) {
        match &self.event {
            Event::Console(_) => (Kind::Console, None),
            Event::Http(_) => (Kind::Http, None),
            Event::Navigation(_) => (Kind::Navigation, None),
            Event::Websocket(remark) => (Kind::Websocket, Some(remark)),
            Event::Performance(remark) => (Kind::Performance, Some(remark)),
            Event::Custom(remark) => (Kind::Custom, Some(remark)),
            Event::Interaction(remark) => (Kind::Interaction, Some(remark)),
            Event::Mutation(remark) => (Kind::Mutation, Some(remark)),
            Event::Build(remark) => (Kind::Build, Some(remark)),
            Event::Process(remark) => (Kind::Process, Some(remark)),
            Event::Screenshot(remark) => (Kind::Screenshot, Some(remark)),
            Event::Execution(remark) => (Kind::Execution, Some(remark)),
            Event::Response(remark) => (Kind::Response, Some(remark)),
            Event::PanelMessage(remark) => (Kind::PanelMessage, Some(remark)),
            Event::Sketch(remark) => (Kind::Sketch, Some(remark)),
            Event::DesignState(remark) => (Kind::DesignState, Some(remark)),
            Event::DesignRequest(remark) => (Kind::DesignRequest, Some(remark)),
            Event::DesignChat(remark) => (Kind::DesignChat, Some(remark)),
        }
    }

    /// Whether this is an error or a failed request. A request that the app aborted has not failed.
    pub fn is_failure(&self) -> bool {
        self.ring().failed
    }

    /// Sorts entries in the order in which they happened.
    pub fn position(&self) -> (u64, u64) {
        (self.ts, self.first_cursor)
    }
}
