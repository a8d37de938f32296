//! Stateless Streamable HTTP.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::middleware::map_request;
use axum::routing::get;
use http::HeaderValue;
use http::header::ACCEPT;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use crate::Adapter;

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const CHATGPT_ORIGIN: &str = "https://chatgpt.com";
/// Several times the largest call that the tools' limits allow.
const MAX_BODY_BYTES: usize = 2 << 20;

/// The protocol has clients accept events too, but every answer here is JSON, so those that take JSON will do.
async fn accept_json_alone(mut request: Request) -> Request {
    let takes_json = |value: &HeaderValue| {
        value
            .to_str()
            .is_ok_and(|types| ["application/json", "application/*", "*/*"].iter().any(|it| types.contains(it)))
    };
    if !request.headers().contains_key(ACCEPT) || request.headers().get_all(ACCEPT).iter().any(takes_json) {
        request.headers_mut().insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    }
    request
}

impl Adapter {
    /// Serves MCP at `/mcp`, and OpenAI's challenge.
    pub fn router(&self) -> Router {
        let settings = &self.settings;
        let hosts: Vec<&str> =
            LOOPBACK_HOSTS.into_iter().chain(settings.allowed_hosts.iter().map(String::as_str)).collect();
        let own_origins = hosts.iter().flat_map(|host| {
            let port = if host.rsplit(']').next().is_some_and(|end| end.contains(':')) { "" } else { ":*" };
            ["http", "https"].map(|scheme| format!("{scheme}://{host}{port}"))
        });
        let origins = own_origins.chain([CHATGPT_ORIGIN.to_owned()]).chain(settings.allowed_origins.iter().cloned());
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_BODY_BYTES)
            .with_allowed_origins(origins)
            .enforce_origin_validation()
            .with_allowed_hosts(hosts);
        let adapter = self.clone();
        let service =
            StreamableHttpService::new(move || Ok(adapter.clone()), Arc::new(NeverSessionManager::default()), config);
        let router = Router::new().route_service("/mcp", service.clone()).route_service("/mcp/", service);
        let router = router.route_layer(map_request(accept_json_alone));
        match settings.challenge_token.clone() {
            Some(token) => router.route("/.well-known/openai-apps-challenge", get(token)),
            None => router,
        }
    }
}
