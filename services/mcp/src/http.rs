//! Stateless Streamable HTTP.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use crate::Adapter;

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const CHATGPT_ORIGIN: &str = "https://chatgpt.com";
/// Several times the largest call that the tools' limits allow.
const MAX_BODY_BYTES: usize = 2 << 20;

impl Adapter {
    /// Serves MCP at `/mcp`. `/readyz` succeeds while the gRPC service answers, and `/healthz` always.
    pub fn router(&self) -> Router {
        let settings = &self.0.settings;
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
        let (for_calls, for_probes) = (self.clone(), self.clone());
        let service =
            StreamableHttpService::new(move || Ok(for_calls.clone()), Arc::new(NeverSessionManager::default()), config);
        let ready = async move || match for_probes.fetch_shop().await {
            Ok(_) => (StatusCode::OK, "ready\n"),
            Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the gRPC service does not answer\n"),
        };
        Router::new().route_service("/mcp", service).route("/readyz", get(ready)).route("/healthz", get("alive\n"))
    }
}
