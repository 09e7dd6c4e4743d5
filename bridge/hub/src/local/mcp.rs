//! MCP for one launcher, in revisions with and without `initialize`.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, model::*, service::RequestContext};
use tabwire_protocol::{
    VERSION,
    control::{Block, ToolOutput},
    socket::{RecvHalf, SendHalf},
};
use tokio::io::{AsyncRead, BufReader, ReadBuf};
use tokio_util::sync::CancellationToken;

use crate::{
    hub::Hub,
    session::Session,
    text,
    tools::{self, Definition, Effect},
};

struct Server {
    hub: Arc<Hub>,
    session: Arc<Session>,
}

/// Cancels a token at the end of the stream. rmcp alone would first let the departed client's calls finish.
struct HangUp<Reader>(Reader, CancellationToken);

pub async fn serve(hub: &Arc<Hub>, session: Arc<Session>, reader: BufReader<RecvHalf>, writer: SendHalf) {
    let ended = hub.stopping.child_token();
    let transport = (HangUp(reader, ended.clone()), writer);
    if let Ok(running) = (Server { hub: hub.clone(), session }).serve_with_ct(transport, ended.clone()).await {
        ended.run_until_cancelled(running.waiting()).await;
    }
}

impl Server {
    fn learn_client(&self, context: &RequestContext<RoleServer>) {
        if self.session.client.get().is_none()
            && let Some(client) = context.client_info()
        {
            let _ = self.session.client.set(text::cut(&client.name, 80).into_owned());
            self.hub.status_changed();
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tabwire", VERSION))
            .with_instructions(tools::GUIDE)
    }

    async fn on_initialized(&self, context: rmcp::service::NotificationContext<RoleServer>) {
        if let Some(info) = context.peer.peer_info() {
            let _ = self.session.client.set(text::cut(&info.client_info.name, 80).into_owned());
            self.hub.status_changed();
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.learn_client(&context);
        Ok(ListToolsResult::with_all_items(tools::all().iter().map(listing).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.learn_client(&context);
        let tool = tools::named(&request.name).map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        let call = tools::call(&self.hub, &self.session, tool, request.arguments.unwrap_or_default());
        let ToolOutput { blocks, is_error } = (context.ct.run_until_cancelled(call).await)
            .ok_or_else(|| ErrorData::internal_error("The call was cancelled. It is not repeated.", None))?;
        let content = blocks.into_iter().map(|block| match block {
            Block::Text { text } => ContentBlock::text(text),
            Block::Image { data, mime_type } => ContentBlock::image(data, mime_type),
        });
        let result = if is_error { CallToolResult::error } else { CallToolResult::success };
        Ok(result(content.collect()).into())
    }
}

fn listing(tool: &Definition) -> Tool {
    // Hints that equal the protocol's defaults are left out.
    let hints = match tool.effect {
        Effect::Reads => ToolAnnotations::new().read_only(true).open_world(false),
        Effect::Previews => ToolAnnotations::new().destructive(false).open_world(false),
        Effect::Acts => ToolAnnotations::new().read_only(false),
    };
    Tool::new(tool.name, tool.description, tool.schema()).annotate(hints)
}

impl<Reader: AsyncRead + Unpin> AsyncRead for HangUp<Reader> {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<std::io::Result<()>> {
        let room = buffer.remaining();
        let read = Pin::new(&mut self.0).poll_read(context, buffer);
        if read.is_ready() && room > 0 && buffer.remaining() == room {
            self.1.cancel();
        }
        read
    }
}
