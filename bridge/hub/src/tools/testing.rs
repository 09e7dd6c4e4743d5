//! A hub that listens nowhere, and a tab with no browser behind it.

use std::{
    collections::{HashMap, VecDeque},
    io,
    sync::Arc,
};

use async_trait::async_trait;
use bytes::Bytes;
use futures_util::future::BoxFuture;
use http_body_util::Full;
use hyper::{Request, Response, body::Incoming};
use parking_lot::Mutex;
use serde_json::{Value, value::RawValue};
use tabwire_browser::{Caller, Capabilities, CommandError, Document, Driver};
use tabwire_journal::Source;
use tabwire_protocol::{clock, control::Block, home::Home, variables::Environment, wire::link::Presence};
use tempfile::TempDir;
use tokio_util::task::AbortOnDropHandle;

use super::{catalog::named, dispatch};
use crate::{
    registry::{NewTab, Origin, Route, Session},
    services::{Hub, PageServer, project_of},
};

const TAB: &str = "fake";

struct NoPages;

impl PageServer for NoPages {
    fn listen(&self, _: u16) -> io::Result<AbortOnDropHandle<()>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn respond(&self, _: Route, _: String, _: Request<Incoming>) -> BoxFuture<'static, Response<Full<Bytes>>> {
        Box::pin(std::future::pending())
    }
}

/// With a caller whose project is the hub's own folder.
pub fn scratch_hub() -> (TempDir, Arc<Hub>, Arc<Session>) {
    let folder = tempfile::tempdir().unwrap();
    let hub = Hub::new(Home::open(folder.path()).unwrap(), 1, |_| Arc::new(NoPages)).unwrap();
    let session = Session::terminal(folder.path().into(), project_of(folder.path()), Environment::current()).unwrap();
    (folder, hub, Arc::new(session))
}

/// Answers each command with the next answer that was queued for it, and never if there is none.
#[derive(Clone)]
struct FakeDriver {
    hub: Arc<Hub>,
    answers: Arc<Mutex<HashMap<String, VecDeque<Value>>>>,
    events: Arc<Mutex<HashMap<String, Vec<Value>>>>,
}

#[async_trait]
impl Driver for FakeDriver {
    fn capabilities(&self) -> Capabilities {
        Capabilities::FULL
    }

    async fn command(&self, _: Caller<'_>, name: &str, _: Box<RawValue>) -> Result<Box<RawValue>, CommandError> {
        for event in self.events.lock().remove(name).unwrap_or_default() {
            self.hub.journal.record(&Source::Tab(TAB.into()), clock::now(), serde_json::from_value(event).unwrap());
        }
        let answer = self.answers.lock().get_mut(name).and_then(VecDeque::pop_front);
        match answer {
            Some(answer) => Ok(serde_json::value::to_raw_value(&answer)?),
            None => std::future::pending().await,
        }
    }
}

pub struct FakeTab {
    _folder: TempDir,
    session: Arc<Session>,
    driver: FakeDriver,
}

impl FakeTab {
    pub fn new() -> Self {
        let (_folder, hub, session) = scratch_hub();
        let driver = FakeDriver { hub: hub.clone(), answers: Arc::default(), events: Arc::default() };
        let tab = hub.registry().add_tab(NewTab {
            wanted_id: Some(TAB),
            origin: Origin::parse("http://localhost:1").unwrap(),
            route: Route { project: session.project.clone(), ..Route::default() },
            capabilities: driver.capabilities(),
            user_agent: String::new(),
            had_hub: false,
        });
        let document = Document { id: "first".into(), driver: Box::new(driver.clone()), closed: Default::default() };
        tab.unwrap().attach(Arc::new(document), Presence::default());
        Self { _folder, session, driver }
    }

    pub fn answer(&self, command: &str, answer: Value) {
        self.driver.answers.lock().entry(command.into()).or_default().push_back(answer);
    }

    /// The page logs these events when it next gets the command.
    pub fn log_during(&self, command: &str, events: Vec<Value>) {
        self.driver.events.lock().insert(command.into(), events);
    }

    /// Records an event now: a process's in the project, any other in the tab.
    pub fn log(&self, event: Value) {
        let is_process = event["type"] == "process";
        let source = if is_process { Source::Project(self.session.project.clone()) } else { Source::Tab(TAB.into()) };
        self.driver.hub.journal.record(&source, clock::now(), serde_json::from_value(event).unwrap());
    }

    /// The reply's text.
    pub async fn call(&self, tool: &str, arguments: Value) -> String {
        let arguments = serde_json::from_value(arguments).unwrap();
        let (output, _) = dispatch::call(&self.driver.hub, &self.session, named(tool).unwrap(), arguments).await;
        let texts = output.blocks.into_iter().filter_map(|block| match block {
            Block::Text { text } => Some(text),
            Block::Image { .. } => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }
}
