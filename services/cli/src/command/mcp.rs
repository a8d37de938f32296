//! `mcp`: the adapters alone.

use anyhow::Result;
use giftgenius_mcp::Adapter;
use giftgenius_tools::Tools;

use super::connect;
use super::fronts::Fronts;
use crate::config::Config;
use crate::listen::{Servers, runtime};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The gRPC service
    #[arg(long, value_name = "URL", env = "GIFTGENIUS_UPSTREAM", default_value = "http://127.0.0.1:50051")]
    upstream: String,
    /// Serve HTTP at /mcp on this address, instead of standard input and output
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_HTTP")]
    http: Option<String>,
    /// Serve the finder and the JSON API on this address, which may be that of --http
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_WEB")]
    web: Option<String>,
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    runtime()?.block_on(async {
        let connection = connect::upstream(&args.upstream, config)?;
        if args.http.is_none() && args.web.is_none() {
            let adapter = Adapter::new(Tools::new(connection, config.limits()), config.adapter_settings()?);
            return Ok(adapter.serve_stdio().await?);
        }
        let mut servers = Servers::new(config)?;
        let fronts = Fronts {
            mcp: args.http.as_deref(),
            mcp_flag: "--http",
            web: args.web.as_deref(),
            webhooks: axum::Router::new(),
        };
        let (mcp, web) = fronts.start(&mut servers, connection, config).await?;
        tracing::info!(web, mcp, "serving");
        servers.run(async {}).await
    })
}
