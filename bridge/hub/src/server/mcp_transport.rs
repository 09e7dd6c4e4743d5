//! MCP messages on the local socket, with two things that rmcp does not report: that the client has gone, and that a
//! reply has reached it.

use std::{collections::HashMap, io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage},
    transport::{Transport, async_rw::AsyncRwTransport},
};
use tabwire_protocol::{
    control::Receipt,
    socket::{RecvHalf, SendHalf},
};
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
    /// Those that were sent, until the launcher's receipt.
    unconfirmed: HashMap<RequestId, Delivery>,
}

impl SocketTransport {
    pub fn new(
        reader: BufReader<RecvHalf>,
        writer: SendHalf,
        ended: CancellationToken,
        deliveries: Deliveries,
    ) -> Self {
        Self { lines: AsyncRwTransport::new(reader, writer), ended, deliveries, unconfirmed: HashMap::new() }
    }

    fn apply(&mut self, receipt: Receipt) {
        let delivery =
            serde_json::from_value(receipt.request).ok().and_then(|id: RequestId| self.unconfirmed.remove(&id));
        if let Some(delivery) = delivery
            && receipt.written
        {
            delivery.confirm();
        }
    }
}

impl Transport<RoleServer> for SocketTransport {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Response(response) = &message
            && let Some(delivery) = self.deliveries.take(&response.id)
        {
            self.unconfirmed.insert(response.id.clone(), delivery);
        }
        self.lines.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(message) = self.lines.receive().await {
            match receipt_in(&message) {
                Some(receipt) => self.apply(receipt),
                None => return Some(message),
            }
        }
        self.unconfirmed.clear();
        self.ended.cancel();
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        self.lines.close().await
    }
}

fn receipt_in(message: &ClientJsonRpcMessage) -> Option<Receipt> {
    let JsonRpcMessage::Notification(message) = message else { return None };
    match &message.notification {
        ClientNotification::CustomNotification(custom) if custom.method == Receipt::NAME => {
            serde_json::from_value(custom.params.clone()?).ok()
        }
        _ => None,
    }
}
