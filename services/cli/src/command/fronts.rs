//! Puts MCP and the JSON API in front of a service, on one address or on two.

use anyhow::Result;
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use giftgenius_mcp::Adapter;
use giftgenius_proto::Connection;
use giftgenius_tools::Tools;

use crate::config::Config;
use crate::listen::{Servers, bind, in_full};

/// `/readyz` succeeds while the gRPC service answers, and `/healthz` always.
pub(crate) fn probes(tools: &Tools) -> Router {
    let tools = tools.clone();
    let ready = async move || match tools.fetch_shop().await {
        Ok(_) => (StatusCode::OK, "ready\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the gRPC service does not answer\n"),
    };
    Router::new().route("/readyz", get(ready)).route("/healthz", get("alive\n"))
}

/// Where each is to listen, if anywhere.
pub(crate) struct Fronts<'a> {
    pub(crate) mcp: Option<&'a str>,
    pub(crate) mcp_flag: &'a str,
    pub(crate) web: Option<&'a str>,
    /// The platforms' webhooks, which both have.
    pub(crate) webhooks: Router,
}

impl Fronts<'_> {
    /// Returns the URLs of MCP and of the finder.
    pub(crate) async fn start(
        self,
        servers: &mut Servers,
        connection: Connection,
        config: &Config,
    ) -> Result<(Option<String>, Option<String>)> {
        let tools = Tools::new(connection, config.limits());
        let web_router = || config.web_settings().map(|settings| giftgenius_web::router(&tools, settings));
        let both = || probes(&tools).merge(self.webhooks.clone());
        let is_shared = self.mcp.is_some() && self.mcp.map(in_full) == self.web.map(in_full);
        let (mut mcp, mut web) = (None, None);
        if let Some(address) = self.mcp {
            let router = Adapter::new(tools.clone(), config.adapter_settings()?).router().merge(both());
            let router = if is_shared { web_router()?.merge(router) } else { router };
            mcp = Some(servers.add_http(bind(address, self.mcp_flag)?, router).await?);
        }
        if let Some(address) = self.web.filter(|_| !is_shared) {
            web = Some(servers.add_http(bind(address, "--web")?, web_router()?.merge(both())).await?);
        }
        let web = if is_shared { mcp.clone() } else { web };
        Ok((mcp.map(|url| url + "/mcp"), web.map(|url| url + "/")))
    }
}
