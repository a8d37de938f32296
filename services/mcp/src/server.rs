//! The MCP methods.

use std::time::Instant;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use giftgenius_proto::Failure;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Icon, Implementation,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, MetaObject, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource, ResourceContents,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use crate::Adapter;
use crate::adapter::new_request_id;
use crate::app::APP;
use crate::page::{WIDGET, WIDGET_MIME, WIDGET_PREFIX, widget_meta, widget_uri};
use crate::tool::{self, Call, Reply};

/// The tools and the widget's origins follow the shop's settings, so a host should ask again now and then.
const CACHE_MS: u64 = 60_000;
const UI_EXTENSION: &str = "io.modelcontextprotocol/ui";

pub(crate) fn meta(value: Value) -> MetaObject {
    MetaObject(if let Value::Object(fields) = value { fields } else { Default::default() })
}

fn result(outcome: Result<Reply, Failure>) -> CallToolResult {
    match outcome {
        Ok(Reply { answer, view }) => {
            CallToolResult::structured(answer).with_meta(view.map(|view| meta(json!({ "giftgenius/view": view }))))
        }
        // Only as text: some clients hold structured content to the output schema even in a failure.
        Err(Failure { code, message, .. }) => {
            let error = json!({ "code": code.as_str(), "message": message, "retryable": code.is_retryable() });
            CallToolResult::error(vec![ContentBlock::text(json!({ "ok": false, "error": error }).to_string())])
        }
    }
}

impl Adapter {
    /// Serves MCP on standard input and output, until the client closes them.
    pub async fn serve_stdio(self) -> std::io::Result<()> {
        let running = match self.serve(rmcp::transport::stdio()).await {
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
            running => running.map_err(std::io::Error::other)?,
        };
        running.waiting().await.map(drop).map_err(std::io::Error::other)
    }
}

impl ServerHandler for Adapter {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder().enable_tools().enable_resources().build();
        capabilities.extensions =
            Some([(UI_EXTENSION.to_owned(), meta(json!({ "mimeTypes": [WIDGET_MIME] })).0)].into());
        let mut server = Implementation::new("giftgenius", env!("CARGO_PKG_VERSION"));
        (server.title, server.description) = (Some(APP.name.clone()), Some(APP.description.clone()));
        server.icons =
            Some(vec![Icon::new(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(&APP.icon)))]);
        ServerConfig::new(capabilities).with_instructions(&APP.instructions).with_server_info(server)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = tool::listed(&*self.shop().await);
        Ok(ListToolsResult::with_all_items(tools).with_ttl_ms(CACHE_MS).with_cache_scope(CacheScope::Public))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let hint = |key: &str| context.meta.get(key).and_then(Value::as_str);
        let (started, request_id) = (Instant::now(), new_request_id());
        let call = Call {
            adapter: self,
            request_id: &request_id,
            locale: hint("openai/locale"),
            shopper: hint("openai/subject"),
        };
        let Some(outcome) = tool::call(&request.name, request.arguments.unwrap_or_default(), call).await else {
            let name: String = request.name.chars().take(80).collect();
            return Err(ErrorData::invalid_params(format!("there is no tool {name:?}; tools/list names them"), None));
        };
        let code = outcome.as_ref().map_or_else(|failure| failure.code.as_str(), |_| "OK");
        let micros = started.elapsed().as_micros() as u64;
        tracing::info!(target: "giftgenius::call", request_id, tool = &*request.name, outcome = code, micros);
        Ok(result(outcome).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let widget = Resource::new(widget_uri(&*self.shop().await), "gifts").with_title(&APP.name);
        let widget = widget.with_description(&APP.widget_description).with_mime_type(WIDGET_MIME);
        Ok(ListResourcesResult::with_all_items(vec![widget]).with_ttl_ms(CACHE_MS).with_cache_scope(CacheScope::Public))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::default().with_ttl_ms(CACHE_MS).with_cache_scope(CacheScope::Public))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if !request.uri.starts_with(WIDGET_PREFIX) {
            let message = "there is no such resource; resources/list names the widget";
            return Err(ErrorData::resource_not_found(message, Some(json!({ "uri": request.uri }))));
        }
        let about = widget_meta(&*self.shop().await, self.0.settings.widget_domain.as_deref());
        let page = ResourceContents::text(&*WIDGET, request.uri).with_mime_type(WIDGET_MIME).with_meta(meta(about));
        Ok(ReadResourceResult::new(vec![page]).with_ttl_ms(CACHE_MS).with_cache_scope(CacheScope::Public).into())
    }
}
