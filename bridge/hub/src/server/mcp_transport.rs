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

use crate::services::inbox::Delivery;

/// rmcp ends a request just before it sends the reply. One that has not been sent this long after never will be.
const SENDING_TIME: Duration = Duration::from_secs(1);

/// The user's messages in replies that have not left yet.
#[derive(Clone, Default)]
pub struct Deliveries(Arc<Mutex<HashMap<RequestId, Delivery>>>);

impl Deliveries {
    pub fn attach(&self, request: RequestId, request_ended: CancellationToken, delivery: Delivery) {
        self.0.lock().insert(request.clone(), delivery);
        let deliveries = self.clone();
        tokio::spawn(async move {
            request_ended.cancelled().await;
            tokio::time::sleep(SENDING_TIME).await;
            deliveries.take(&request)
        });
    }

    fn take(&self, request: &RequestId) -> Option<Delivery> {
        self.0.lock().remove(request)
    }
}

pub struct SocketTransport {
    lines: AsyncRwTransport<RoleServer, BufReader<RecvHalf>, SendHalf>,
    /// Cancelled at the end of the stream. rmcp alone would first let the departed client's calls finish.
    ended: CancellationToken,
    deliveries: Deliveries,
}

impl SocketTransport {
    pub fn new(
        reader: BufReader<RecvHalf>,
        writer: SendHalf,
        ended: CancellationToken,
        deliveries: Deliveries,
    ) -> Self {
        Self { lines: AsyncRwTransport::new(reader, writer), ended, deliveries }
    }
}

impl Transport<RoleServer> for SocketTransport {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let delivery = match &message {
            JsonRpcMessage::Response(response) => self.deliveries.take(&response.id),
            _ => None,
        };
        let sending = self.lines.send(message);
        async move { sending.await.map(|()| delivery.into_iter().for_each(Delivery::confirm)) }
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
