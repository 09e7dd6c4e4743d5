//! MCP for one launcher, in revisions with and without `initialize`.

use std::sync::Arc;

use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, model::*, service::RequestContext};
use tabwire_protocol::{
    VERSION,
    control::{Block, Receipt, ToolOutput},
    socket::{RecvHalf, SendHalf},
};
use tabwire_redact::text;
use tokio::io::BufReader;

use super::mcp_transport::{Deliveries, SocketTransport};
use crate::{
    registry::Session,
    services::Hub,
    tools::{self, Definition, Effect},
};

struct Server {
    hub: Arc<Hub>,
    session: Arc<Session>,
    deliveries: Deliveries,
}

pub async fn serve(hub: &Arc<Hub>, session: Arc<Session>, reader: BufReader<RecvHalf>, writer: SendHalf) {
    let ended = hub.stopping.child_token();
    let deliveries = Deliveries::default();
    let transport = SocketTransport::new(reader, writer, ended.clone(), deliveries.clone());
    if let Ok(running) =
        (Server { hub: hub.clone(), session, deliveries }).serve_with_ct(transport, ended.clone()).await
    {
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
        let (ToolOutput { blocks, is_error }, delivery) = (context.ct.run_until_cancelled(call).await)
            .ok_or_else(|| ErrorData::internal_error("The call was cancelled. It is not repeated.", None))?;
        let content = blocks.into_iter().map(|block| match block {
            Block::Text { text } => ContentBlock::text(text),
            Block::Image { data, mime_type } => ContentBlock::image(data, mime_type),
        });
        let result = if is_error { CallToolResult::error } else { CallToolResult::success };
        let mut result = result(content.collect());
        if let Some(delivery) = delivery {
            self.deliveries.attach(context.id, context.ct, delivery);
            result.meta.get_or_insert_default().0.insert(Receipt::NAME.into(), true.into());
        }
        Ok(result.into())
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
