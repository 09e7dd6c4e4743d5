//! One page's WebSocket, from the handshake to its close.

use std::{sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use hyper::{StatusCode, upgrade::Upgraded};
use hyper_util::rt::TokioIo;
use tabwire_browser::{Document, Driver, FeedthroughDriver, Link, PageScriptDriver};
use tabwire_protocol::clock;
use tabwire_protocol::{
    VERSION,
    wire::link::{Hello, HubMessage, MAX_FRAME, PageMessage, Presence, Texts, Welcome},
    wire::panel::PanelRequest,
};
use tokio::sync::mpsc;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message, Utf8Bytes,
        handshake::server::create_response_with_body,
        protocol::{Role, WebSocketConfig},
    },
};

use super::{
    admission::{PageAdmission, to_hub_time},
    http::{Request, Response, plain},
    panel::serve_panel,
};
use crate::{
    registry::{RETURN_TIME, Session, Tab},
    services::Hub,
};

const HELLO_TIME: Duration = Duration::from_secs(10);
/// When the tab's next document has connected, the last results of the one before may still be on their way.
const LAST_RESULTS_TIME: Duration = Duration::from_secs(1);
/// Larger frames are read off the runtime's workers, so that a flooding tab holds up no other.
const SMALL_FRAME: usize = 16 << 10;

type Socket = WebSocketStream<TokioIo<Upgraded>>;

pub fn accept(admission: PageAdmission, request: Request) -> Response {
    let Ok(response) = create_response_with_body(&request, Default::default) else {
        return plain(StatusCode::BAD_REQUEST, "This is not a WebSocket handshake.");
    };
    let limits = WebSocketConfig::default()
        .max_frame_size(Some(MAX_FRAME))
        .max_message_size(Some(MAX_FRAME))
        .read_buffer_size(8 << 10)
        .write_buffer_size(0);
    let stopping = admission.hub.stopping.clone();
    tokio::spawn(stopping.run_until_cancelled_owned(async move {
        let upgraded = hyper::upgrade::on(request).await.ok()?;
        let mut socket = Socket::from_raw_socket(TokioIo::new(upgraded), Role::Server, Some(limits)).await;
        serve_page(admission, &mut socket).await;
        tokio::time::timeout(Duration::from_secs(1), socket.close(None)).await.ok()
    }));
    response
}

async fn next_frame<Error>(frames: &mut (impl StreamExt<Item = Result<Message, Error>> + Unpin)) -> Option<Utf8Bytes> {
    loop {
        match frames.next().await?.ok()? {
            Message::Text(frame) => return Some(frame),
            Message::Close(_) => return None,
            _ => {}
        }
    }
}

async fn hello(socket: &mut Socket) -> Option<Hello> {
    loop {
        if let Ok(PageMessage::Hello(hello)) = PageMessage::parse(&next_frame(socket).await?) {
            return Some(hello);
        }
    }
}

async fn serve_page(mut admission: PageAdmission, socket: &mut Socket) -> Option<()> {
    let Hello { url, tabwire: mut identity } = tokio::time::timeout(HELLO_TIME, hello(socket)).await.ok()??;
    let skew = identity.as_mut().map(to_hub_time).unwrap_or_default();
    let approved = tokio::select! {
        approved = admission.wait_for_approval(identity.as_ref()) => Some(approved),
        () = async { while next_frame(socket).await.is_some() {} } => None,
    };
    if approved.is_none() {
        admission.withdraw();
    }
    approved?.then_some(())?;
    let hub = admission.hub.clone();
    let closed = hub.stopping.child_token();
    let (link, outgoing) = Link::new(closed.clone(), skew);
    let link = Arc::new(link);
    let (driver, id, presence): (Box<dyn Driver>, _, _) = match &identity {
        Some(identity) => {
            (Box::new(PageScriptDriver(link.clone())), identity.document.clone(), identity.presence.clone())
        }
        None => {
            let presence = Presence { url, focused_at: clock::now(), ..Presence::default() };
            (Box::new(FeedthroughDriver(link.clone())), String::new(), presence)
        }
    };
    let document = Arc::new(Document { id, driver, closed });
    let (tab, replaced) = {
        let mut registry = hub.registry();
        let tab = admission.tab(&mut registry, identity.as_ref(), document.driver.capabilities())?;
        let replaced = tab.attach(document.clone(), presence);
        (tab, replaced)
    };
    if let Some(replaced) = replaced {
        tokio::spawn(async move {
            tokio::time::sleep(LAST_RESULTS_TIME).await;
            replaced.closed.cancel();
        });
    }
    hub.status_changed();
    let panel = serve_panel(hub.clone(), tab.clone(), link.clone());
    Connection { hub: hub.clone(), tab: tab.clone(), document: document.clone(), link, panel }
        .run(socket, outgoing)
        .await;
    tab.detach(&document);
    document.closed.cancel();
    hub.status_changed();
    tokio::spawn(async move {
        tokio::time::sleep(RETURN_TIME).await;
        if !tab.is_open() {
            hub.update_ports(&mut hub.registry());
            hub.status_changed();
        }
    });
    Some(())
}

#[derive(Clone)]
struct Connection {
    hub: Arc<Hub>,
    tab: Arc<Tab>,
    document: Arc<Document>,
    link: Arc<Link>,
    panel: mpsc::Sender<PanelRequest>,
}

impl Connection {
    async fn run(&self, socket: &mut Socket, mut outgoing: mpsc::Receiver<String>) -> Option<()> {
        let (mut sink, mut frames) = socket.split();
        let mut rules = self.hub.rule_changes();
        let mut welcome = self.welcome()?;
        let greeting = serde_json::to_string(&HubMessage::Welcome(welcome.clone())).ok()?;
        sink.send(greeting.into()).await.ok()?;

        let following_rules = async {
            loop {
                rules.changed().await.ok()?;
                let current = self.welcome()?;
                if current != welcome {
                    self.link.notify(&HubMessage::Welcome(current.clone()));
                    welcome = current;
                }
            }
        };
        let writing = async {
            // A page that has stopped listening may still have sent its last results and events.
            while let Some(frame) = outgoing.recv().await {
                let _ = sink.send(frame.into()).await;
            }
        };
        let reading = async {
            loop {
                let frame = next_frame(&mut frames).await?;
                if frame.len() <= SMALL_FRAME {
                    self.receive(&frame);
                    tokio::task::consume_budget().await;
                } else {
                    let connection = self.clone();
                    tokio::task::spawn_blocking(move || connection.receive(&frame)).await.ok()?;
                }
            }
        };
        tokio::select! {
            ended = following_rules => ended,
            ended = reading => ended,
            () = writing => None,
            () = self.document.closed.cancelled() => None,
        }
    }

    /// `None` once the origin may no longer connect.
    fn welcome(&self) -> Option<Welcome> {
        let (registry, route) = (self.hub.registry(), self.tab.route());
        let sessions = registry.sessions_seeing(&self.tab);
        let session = sessions.first();
        registry.admits(&self.tab.origin, &route).then(|| Welcome {
            name: session.map(|session| session.name.clone()),
            port: session.map_or(route.port, |session| session.port),
            version: VERSION.into(),
            tab: self.tab.id.clone(),
            panel: registry.settings.show_panel,
            paused: self.tab.is_paused(),
            sessions: sessions.iter().map(|session| session.name.clone()).chain([Session::TERMINAL.into()]).collect(),
        })
    }

    /// A malformed message is only logged: it can harm only its own page.
    fn receive(&self, frame: &str) {
        match PageMessage::parse(frame) {
            Ok(PageMessage::Result(result)) => self.link.answer(result),
            Ok(PageMessage::Presence(mut presence)) => {
                presence.focused_at = self.link.skew().hub_time(presence.focused_at);
                self.tab.set_presence(&self.document, presence);
                self.hub.status_changed();
            }
            Ok(PageMessage::Batch(mut batch)) => {
                batch.skew = self.link.skew();
                let ack = HubMessage::Ack { document: batch.document.clone(), seq: batch.seq };
                self.hub.record_batch(&self.tab, batch);
                self.link.notify(&ack);
            }
            Ok(PageMessage::Scripts(scripts)) => self.hub.record_scripts(&self.tab, scripts),
            Ok(PageMessage::Secrets(reported)) => self.hub.learn_secrets(&self.tab, &reported.secrets),
            Ok(PageMessage::Redact(asked)) => self.redact_for_page(asked),
            Ok(PageMessage::Debug(note)) => self.log_page_error(&note.message),
            Ok(PageMessage::Panel { request }) => drop(self.panel.try_send(request)),
            Ok(PageMessage::Hello(_)) => {}
            // The error's own text may quote the frame, and so a secret.
            Err(error) => tracing::debug!(
                "tab {} sent a malformed frame of {} bytes: {:?} error at column {}",
                self.tab.id,
                frame.len(),
                error.classify(),
                error.column()
            ),
        }
    }

    fn redact_for_page(&self, Texts { id, texts }: Texts) {
        let redactor = self.hub.redactor_of(&self.tab);
        let texts = texts.iter().map(|text| redactor.text(text).into_owned()).collect();
        self.link.notify(&HubMessage::Redacted(Texts { id, texts }));
    }

    fn log_page_error(&self, message: &str) {
        if tracing::enabled!(tracing::Level::DEBUG) && !self.tab.is_paused() {
            let message = self.hub.redactor_of(&self.tab).quote(message, 1000);
            tracing::debug!("the script in tab {} caught {message}", self.tab.id);
        }
    }
}
