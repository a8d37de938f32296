//! `serve`: the gRPC service, with MCP and metrics beside it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use axum::Router;
use axum::routing::get;
use giftgenius_catalog::{Rates, Silent};
use giftgenius_index::{LiveIndex, Recipe, Role};
use giftgenius_mcp::Adapter;
use giftgenius_orders::OrderBook;
use giftgenius_recommender::Demand;
use giftgenius_recommender::grpc::Service;

use giftgenius_storage::{Lag, Need};

use super::location::{Location, Site};
use super::refresh::Refresher;
use crate::config::Config;
use crate::listen::{Servers, bind, runtime};

/// At a few thousand calls a second on each core, this bounds the wait in line to a tenth of a second or so.
const MAX_IN_FLIGHT: usize = 256;
const SAVE_DEMAND_EVERY: Duration = Duration::from_secs(5);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Where gRPC listens: HOST:PORT, or a port on loopback
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_GRPC", default_value = "127.0.0.1:50051")]
    grpc: String,
    /// Also serve MCP over HTTP, at /mcp on this address
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_MCP")]
    mcp: Option<String>,
    /// Also serve /metrics, /readyz and /healthz on this address
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_METRICS")]
    metrics: Option<String>,
    /// Follow another server's journal, and refuse changes to the catalog
    #[arg(long, env = "GIFTGENIUS_REPLICA", value_parser = clap::builder::BoolishValueParser::new())]
    replica: bool,
}

/// Starts a catalog with no products, for a shop that fills it over gRPC.
fn start_empty(site: &mut Site, config: &Config) -> Result<()> {
    let Some(currency) = config.currency.catalog else {
        let missing = site.missing();
        bail!("{missing}, or set currency.catalog to start with no products and add them over gRPC");
    };
    let (rates, shop_taxonomy) = (Rates::load(currency, &config.rate_sources())?, config.shop_taxonomy()?);
    let writer = site.directory.lock()?;
    if site.directory.current()?.is_none() {
        let recipe = Recipe { shop_taxonomy, ..Recipe::new(jiff::Timestamp::UNIX_EPOCH, rates) };
        writer.begin(recipe)?.publish(true, &Silent)?;
        tracing::warn!("there was no index, so the catalog starts empty");
    }
    site.publish()
}

/// Makes the service and starts its background work.
pub(crate) async fn start(index: LiveIndex, demand: Demand, config: &Config) -> Result<Arc<Service>> {
    let index = Arc::new(index);
    index.keep_fresh();
    index.snapshot().rates().staleness(jiff::Zoned::now().date()).inspect(|warning| tracing::warn!("{warning}"));
    let orders = match config.order_settings()? {
        Some(settings) => Some(OrderBook::open(settings).await.context("cannot open orders.database")?),
        None => None,
    };
    orders.clone().map(|orders| tokio::spawn(orders.work()));
    let max_in_flight = config.server.max_in_flight.map_or(MAX_IN_FLIGHT, usize::from);
    let service = Service::new(index, config.settings()?, orders, demand, max_in_flight);
    service.set_serving(true).await;
    Ok(service)
}

fn operations(service: Arc<Service>, lag: Option<Lag>) -> Router {
    let metrics = async move || ([("content-type", OPEN_METRICS)], service.metrics(lag.as_ref().map(Lag::get)));
    // Nothing listens until the index is open, and from then on there is always a generation to answer from.
    Router::new().route("/metrics", get(metrics)).route("/readyz", get("ready\n")).route("/healthz", get("alive\n"))
}

fn save_demand(service: &Service) {
    if let Err(cause) = service.demand().save() {
        tracing::warn!(%cause, "cannot save the counts of unmet requests");
    }
}

pub(crate) fn run(args: Args, config: Config, config_file: Option<PathBuf>) -> Result<()> {
    let (access, mut site) = (config.access()?, args.location.reach(&config, Need::Current)?);
    let directory = site.directory.clone();
    let refresher = Refresher::new(&args.location, &directory, &config, config_file)?.filter(|_| !args.replica);
    if directory.current()?.is_none() && !args.replica {
        match refresher.as_ref().filter(|refresher| refresher.has_feeds()) {
            Some(refresher) => refresher.refresh()?,
            None => start_empty(&mut site, &config)?,
        }
        site.fetch()?;
    }
    let (index, lag) = site.open(if args.replica { Role::Follower } else { Role::Owner })?;
    let (snapshot, role) = (index.snapshot(), index.role());
    let (generation, products) = (snapshot.generation(), snapshot.product_count());
    drop(snapshot);
    if role == Role::Follower && !args.replica {
        tracing::warn!("another server owns this index's journal, so this one follows it and refuses changes");
    }
    if let Some(refresher) = refresher.filter(|_| role == Role::Owner) {
        refresher.keep_refreshing();
    }
    let demand = if role == Role::Owner { Demand::open(directory.root()) } else { Demand::default() };
    runtime()?.block_on(async {
        let (mut servers, service) = (Servers::new(&config)?, start(index, demand, &config).await?);
        let listener = bind(&args.grpc, "--grpc")?;
        if !listener.local_addr()?.ip().is_loopback() && !access.has_tokens() {
            tracing::warn!(
                "gRPC listens beyond loopback with no tokens, so anyone who can reach it may read and order"
            );
        }
        let grpc = servers.add_grpc(listener, service.routes(access))?;
        let (mut mcp, mut metrics) = (None, None);
        if let Some(address) = &args.mcp {
            let adapter = Adapter::new(service.shoppers_connection(), config.adapter_settings());
            mcp = Some(servers.add_http(bind(address, "--mcp")?, adapter.router()).await? + "/mcp");
        }
        if let Some(address) = &args.metrics {
            metrics = Some(
                servers.add_http(bind(address, "--metrics")?, operations(service.clone(), lag)).await? + "/metrics",
            );
        }
        tracing::info!(grpc, mcp, metrics, generation, products, "serving");
        let saved = service.clone();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(SAVE_DEMAND_EVERY);
                save_demand(&saved);
            }
        });
        servers.run(service.set_serving(false)).await.inspect(|()| save_demand(&service))
    })
}
