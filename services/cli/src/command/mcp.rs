//! `mcp`: the adapter alone.

use anyhow::Result;
use giftgenius_mcp::Adapter;

use super::connect;
use crate::config::Config;
use crate::listen::{Servers, bind, runtime};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The gRPC service
    #[arg(long, value_name = "URL", env = "GIFTGENIUS_UPSTREAM", default_value = "http://127.0.0.1:50051")]
    upstream: String,
    /// Serve HTTP at /mcp on this address, instead of standard input and output
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_HTTP")]
    http: Option<String>,
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    runtime()?.block_on(async {
        let adapter = Adapter::new(connect::upstream(&args.upstream, config)?, config.adapter_settings());
        let Some(address) = &args.http else { return Ok(adapter.serve_stdio().await?) };
        let mut servers = Servers::new(config)?;
        let url = servers.add_http(bind(address, "--http")?, adapter.router()).await?;
        tracing::info!(mcp = format!("{url}/mcp"), "serving");
        servers.run(async {}).await
    })
}
