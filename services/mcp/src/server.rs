//! The MCP methods.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use giftgenius_pages::WIDGET;
use giftgenius_proto::Failure;
use giftgenius_tools::{Audience, Caller, Definition, Reply, Role, address_of, definitions, failure_json};
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Icon, Implementation,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, MetaObject, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource, ResourceContents,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use crate::Adapter;
use crate::adapter::FOR_MODEL;
use crate::widget::{WIDGET_MIME, WIDGET_PREFIX, widget_meta, widget_uri};

/// The tools and the widget's origins follow the shop's settings, so a host should ask again now and then.
const CACHE_MS: u64 = 60_000;
const UI_EXTENSION: &str = "io.modelcontextprotocol/ui";

fn meta(value: Value) -> MetaObject {
    MetaObject(if let Value::Object(fields) = value { fields } else { Default::default() })
}

fn result(outcome: Result<Reply, Failure>) -> CallToolResult {
    match outcome {
        Ok(Reply { body, answer_id }) => {
            CallToolResult::structured(body).with_meta(answer_id.map(|id| meta(json!({ "giftgenius/answerId": id }))))
        }
        // Only as text: some clients hold structured content to the output schema even in a failure.
        Err(failure) => CallToolResult::error(vec![ContentBlock::text(failure_json(&failure).to_string())]),
    }
}

fn listed(Definition { name, role, text, input, output, .. }: Definition, widget_uri: &str) -> Tool {
    let mut about = json!({
        "openai/toolInvocation/invoking": text.invoking,
        "openai/toolInvocation/invoked": text.invoked,
        "openai/widgetAccessible": true,
    });
    match role {
        Role::Lists => {
            (about["ui"], about["openai/outputTemplate"]) = (json!({ "resourceUri": widget_uri }), widget_uri.into());
        }
        Role::ServesCards | Role::Counts => about["ui"] = json!({ "visibility": ["app"] }),
        Role::Informs | Role::Orders => {}
    }
    let changes_things = role == Role::Orders;
    let annotations =
        ToolAnnotations::new().read_only(!changes_things && role != Role::Counts).idempotent(!changes_things);
    Tool::new(name, text.description.clone(), input)
        .with_title(&text.title)
        .with_raw_output_schema(Arc::new(output))
        .with_annotations(annotations.destructive(changes_things).open_world(changes_things))
        .with_meta(meta(about))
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
        let (mut server, listing) =
            (Implementation::new("giftgenius", env!("CARGO_PKG_VERSION")), &self.settings.listing);
        (server.title, server.description) = (Some(listing.name.clone()), Some(listing.description.clone()));
        server.icons =
            Some(vec![Icon::new(format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(&listing.icon)))]);
        ServerConfig::new(capabilities).with_instructions(&FOR_MODEL.instructions).with_server_info(server)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let shop = self.tools.shop().await;
        let uri = widget_uri(&shop);
        let tools = definitions(&shop, Audience::Model).into_iter().map(|tool| listed(tool, &uri)).collect();
        Ok(ListToolsResult::with_all_items(tools).with_ttl_ms(CACHE_MS).with_cache_scope(CacheScope::Public))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let hint = |key: &str| context.meta.get(key).and_then(Value::as_str);
        let caller = Caller {
            audience: Audience::Model,
            locale: hint("openai/locale"),
            shopper: hint("openai/subject").filter(|subject| !subject.is_empty()),
            address: context.extensions.get().and_then(address_of),
        };
        let Some(outcome) = self.tools.call(&request.name, request.arguments.unwrap_or_default(), caller).await else {
            let name: String = request.name.chars().take(80).collect();
            return Err(ErrorData::invalid_params(format!("there is no tool {name:?}; tools/list names them"), None));
        };
        Ok(result(outcome).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let widget =
            Resource::new(widget_uri(&*self.tools.shop().await), "gifts").with_title(&self.settings.listing.name);
        let widget = widget.with_description(&FOR_MODEL.widget_description).with_mime_type(WIDGET_MIME);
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
        let about = widget_meta(&*self.tools.shop().await, self.settings.widget_domain.as_deref());
        let page = ResourceContents::text(WIDGET, request.uri).with_mime_type(WIDGET_MIME).with_meta(meta(about));
        Ok(ReadResourceResult::new(vec![page]).with_ttl_ms(CACHE_MS).with_cache_scope(CacheScope::Public).into())
    }
}
