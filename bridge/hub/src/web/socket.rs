//! One page's WebSocket, from the handshake to its close.

use std::{sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use hyper::{StatusCode, upgrade::Upgraded};
use hyper_util::rt::TokioIo;
use tabwire_protocol::{
    VERSION,
    wire::link::{Hello, HubMessage, MAX_FRAME, PageMessage, Presence, Welcome},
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
    Request, Response,
    arrival::{Arrival, record},
    plain,
};
use crate::{
    clock,
    hub::Hub,
    inbox,
    link::Link,
    session::Session,
    sources,
    tab::{RETURN_TIME, Tab},
};

const HELLO_TIME: Duration = Duration::from_secs(10);
/// Larger frames are read off the runtime's workers, so that a flooding tab holds up no other.
const SMALL_FRAME: usize = 16 << 10;

type Socket = WebSocketStream<TokioIo<Upgraded>>;

pub fn accept(arrival: Arrival, request: Request) -> Response {
    let Ok(response) = create_response_with_body(&request, Default::default) else {
        return plain(StatusCode::BAD_REQUEST, "This is not a WebSocket handshake.");
    };
    let limits = WebSocketConfig::default()
        .max_frame_size(Some(MAX_FRAME))
        .max_message_size(Some(MAX_FRAME))
        .read_buffer_size(8 << 10)
        .write_buffer_size(0);
    let stopping = arrival.hub.stopping.clone();
    tokio::spawn(stopping.run_until_cancelled_owned(async move {
        let upgraded = hyper::upgrade::on(request).await.ok()?;
        let mut socket = Socket::from_raw_socket(TokioIo::new(upgraded), Role::Server, Some(limits)).await;
        converse(arrival, &mut socket).await;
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

async fn converse(mut arrival: Arrival, socket: &mut Socket) -> Option<()> {
    let Hello { url, tabwire: identity } = tokio::time::timeout(HELLO_TIME, hello(socket)).await.ok()??;
    tokio::select! {
        approved = arrival.wait_for_approval(identity.as_ref()) => approved.then_some(())?,
        () = async { while next_frame(socket).await.is_some() {} } => return None,
    }
    let hub = arrival.hub.clone();
    let (tab, link, outgoing) = {
        let mut state = hub.state();
        let tab = arrival.tab(&mut state, identity.as_ref())?;
        let (document, presence) = match identity {
            Some(identity) => (identity.document, identity.presence),
            None => (String::new(), Presence { url, focused_at: clock::now(), ..Presence::default() }),
        };
        let (link, outgoing) = Link::new(document, tab.script, hub.stopping.child_token());
        let link = Arc::new(link);
        tab.attach(link.clone(), presence);
        (tab, link, outgoing)
    };
    hub.status_changed();

    let panel = inbox::serve_page(hub.clone(), tab.clone(), link.clone());
    Connection { hub: hub.clone(), tab: tab.clone(), link: link.clone(), panel }.run(socket, outgoing).await;

    tab.detach(&link);
    link.closed.cancel();
    hub.status_changed();
    tokio::spawn(async move {
        tokio::time::sleep(RETURN_TIME).await;
        if !tab.is_open() {
            hub.state().tend_ports(&hub);
            hub.status_changed();
        }
    });
    Some(())
}

#[derive(Clone)]
struct Connection {
    hub: Arc<Hub>,
    tab: Arc<Tab>,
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
            () = self.link.closed.cancelled() => None,
        }
    }

    /// `None` once the origin may no longer connect.
    fn welcome(&self) -> Option<Welcome> {
        let (state, route) = (self.hub.state(), self.tab.route());
        let audience = state.audience(&self.tab);
        let session = audience.first();
        state.admits(&self.tab.origin, &route).then(|| Welcome {
            name: session.map(|session| session.name.clone()),
            port: session.map_or(route.port, |session| session.port),
            version: VERSION.into(),
            tab: self.tab.id.clone(),
            panel: state.settings.show_panel,
            sessions: audience.iter().map(|session| session.name.clone()).chain([Session::TERMINAL.into()]).collect(),
        })
    }

    /// A malformed message is ignored: it can harm only its own page.
    fn receive(&self, frame: &str) {
        match PageMessage::parse(frame) {
            Ok(PageMessage::Result(result)) => self.link.answer(result),
            Ok(PageMessage::Presence(presence)) => {
                self.tab.set_presence(&self.link, presence);
                self.hub.status_changed();
            }
            Ok(PageMessage::Batch(batch)) => {
                let ack = HubMessage::Ack { document: batch.document.clone(), seq: batch.seq };
                record(&self.hub, &self.tab, batch);
                self.link.notify(&ack);
            }
            Ok(PageMessage::Scripts(scripts)) => sources::note_scripts(&self.hub, &self.tab, scripts),
            Ok(PageMessage::Secret(secret)) if !self.tab.is_paused() => {
                self.hub.redactor.mark(crate::tools::reading::SECRET_KIND, &secret.value);
            }
            Ok(PageMessage::Panel { request }) => drop(self.panel.try_send(request)),
            Ok(PageMessage::Hello(_) | PageMessage::Secret(_)) | Err(_) => {}
        }
    }
}
