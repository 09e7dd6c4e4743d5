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
        let remark = |kind, remark: &Remark| Ring::of(kind, remark.level == Some(Level::Error));
        match &self.event {
            Event::Console(console) => Ring::of(Kind::Console, console.level == Level::Error),
            Event::Http(http) => {
                let is_broken = http.error.as_deref().is_some_and(|error| error != ABORTED);
                Ring::of(Kind::Http, is_broken || http.status >= Some(400))
            }
            Event::Navigation(_) => Ring::of(Kind::Navigation, false),
            Event::Websocket(it) => remark(Kind::Websocket, it),
            Event::Performance(it) => remark(Kind::Performance, it),
            Event::Custom(it) => remark(Kind::Custom, it),
            Event::Interaction(it) => remark(Kind::Interaction, it),
            Event::Mutation(it) => remark(Kind::Mutation, it),
            Event::Build(it) => remark(Kind::Build, it),
            Event::Process(it) => remark(Kind::Process, it),
            Event::Screenshot(it) => remark(Kind::Screenshot, it),
            Event::Execution(it) => remark(Kind::Execution, it),
            Event::Response(it) => remark(Kind::Response, it),
            Event::PanelMessage(it) => remark(Kind::PanelMessage, it),
            Event::Sketch(it) => remark(Kind::Sketch, it),
            Event::DesignState(it) => remark(Kind::DesignState, it),
            Event::DesignRequest(it) => remark(Kind::DesignRequest, it),
            Event::DesignChat(it) => remark(Kind::DesignChat, it),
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
