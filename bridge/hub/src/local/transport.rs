//! MCP messages on the local socket, with two things that rmcp does not tell: the client's going, and a reply's.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage},
    transport::{Transport, async_rw::AsyncRwTransport},
};
use tabwire_protocol::socket::{RecvHalf, SendHalf};
use tokio::io::BufReader;
use tokio_util::sync::CancellationToken;

use crate::inbox::Handover;

/// rmcp ends a request just before it sends the reply. One that has not been sent this long after never will be.
const SENDING_TIME: Duration = Duration::from_secs(1);

/// The user's messages in replies that have not left yet.
#[derive(Clone, Default)]
pub struct Handovers(Arc<Mutex<HashMap<RequestId, Handover>>>);

impl Handovers {
    pub fn attach(&self, request: RequestId, request_ended: CancellationToken, handover: Handover) {
        self.0.lock().insert(request.clone(), handover);
        let handovers = self.clone();
        tokio::spawn(async move {
            request_ended.cancelled().await;
            tokio::time::sleep(SENDING_TIME).await;
            handovers.take(&request)
        });
    }

    fn take(&self, request: &RequestId) -> Option<Handover> {
        self.0.lock().remove(request)
    }
}

pub struct SocketTransport {
    lines: AsyncRwTransport<RoleServer, BufReader<RecvHalf>, SendHalf>,
    /// Cancelled at the end of the stream. rmcp alone would first let the departed client's calls finish.
    ended: CancellationToken,
    handovers: Handovers,
}

impl SocketTransport {
    pub fn new(reader: BufReader<RecvHalf>, writer: SendHalf, ended: CancellationToken, handovers: Handovers) -> Self {
        Self { lines: AsyncRwTransport::new(reader, writer), ended, handovers }
    }
}

impl Transport<RoleServer> for SocketTransport {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let handover = match &message {
            JsonRpcMessage::Response(response) => self.handovers.take(&response.id),
            _ => None,
        };
        let sending = self.lines.send(message);
        async move { sending.await.map(|()| handover.into_iter().for_each(Handover::confirm)) }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.lines.receive().await;
        if message.is_none() {
            self.ended.cancel();
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        self.lines.close().await
    }
}
