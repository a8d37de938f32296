//! `serve`: the gRPC service, with the finder, MCP, the console and metrics beside it.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use giftgenius_catalog::Silent;
use giftgenius_console::ConsoleSettings;
use giftgenius_events::{EventSettings, Recorder};
use giftgenius_index::{LiveIndex, Recipe, Role};
use giftgenius_orders::OrderBook;
use giftgenius_server::{Service, learning};
use giftgenius_storage::{Lag, Need};

use super::child::Children;
use super::fronts::Fronts;
use super::location::{Location, Site};
use super::refresh::Refresher;
use crate::config::Config;
use crate::listen::{Servers, bind, runtime};

/// At a few thousand calls a second on each core, this bounds the wait in line to a tenth of a second or so.
const MAX_IN_FLIGHT: usize = 256;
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
    /// Also serve the finder and the JSON API on this address, which may be MCP's
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_WEB")]
    web: Option<String>,
    /// Also serve the console for the shop's staff on this address, which is its alone
    #[arg(long, value_name = "ADDR", env = "GIFTGENIUS_CONSOLE")]
    console: Option<String>,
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
    let (rates, shop_taxonomy) = (config.rate_sources().load(currency)?, config.shop_taxonomy()?);
    let writer = site.directory.lock()?;
    if site.directory.current()?.is_none() {
        let recipe = Recipe { shop_taxonomy, ..Recipe::new(jiff::Timestamp::UNIX_EPOCH, rates) };
        writer.begin(recipe)?.publish(true, &Silent)?;
        tracing::warn!("there was no index, so the catalog starts empty");
    }
    site.publish()
}

/// Makes the service and starts its background work.
pub(crate) async fn start(
    index: LiveIndex,
    location: &Path,
    events: EventSettings,
    config: &Config,
) -> Result<Arc<Service>> {
    let index = Arc::new(index);
    index.keep_fresh();
    let taxonomy = index.snapshot().taxonomy().clone();
    std::thread::spawn(move || taxonomy.prepare_languages());
    index.snapshot().rates().staleness(jiff::Zoned::now().date()).inspect(|warning| tracing::warn!("{warning}"));
    let orders = match config.order_settings(location)? {
        Some(settings) => Some(OrderBook::open(settings).await.context("cannot open orders.database")?),
        None => None,
    };
    orders.clone().map(|orders| tokio::spawn(orders.work()));
    let max_in_flight = config.server.max_in_flight.map_or(MAX_IN_FLIGHT, usize::from);
    let events = Some(events).filter(|_| config.events.enabled != Some(false));
    if index.role() == Role::Owner {
        tokio::spawn(learning::keep_learning(index.clone(), events.clone()));
    }
    let recorder = events.map(Recorder::start).transpose()?;
    let service = Service::new(index, config.settings()?, orders, recorder, max_in_flight);
    service.set_serving(true).await;
    Ok(service)
}

/// A server that cannot write still answers rightly, and if it went unready, so would every replica in an outage.
fn readiness(service: &Service) -> (StatusCode, String) {
    let failing: Vec<&str> = service.faults().into_iter().filter_map(|(part, fails)| fails.then_some(part)).collect();
    match failing.as_slice() {
        [] => (StatusCode::OK, "ready\n".to_owned()),
        ["updates", ..] => (StatusCode::SERVICE_UNAVAILABLE, format!("failing: {}\n", failing.join(", "))),
        _ => (StatusCode::OK, format!("ready, but failing: {}\n", failing.join(", "))),
    }
}

fn operations(service: Arc<Service>, lag: Option<Lag>) -> Router {
    let probed = service.clone();
    let metrics = async move || ([("content-type", OPEN_METRICS)], service.metrics(lag.as_ref().map(Lag::get)));
    let ready = async move || readiness(&probed);
    Router::new().route("/metrics", get(metrics)).route("/readyz", get(ready)).route("/healthz", get("alive\n"))
}

/// Returns its URL.
pub(crate) async fn add_console(
    servers: &mut Servers,
    listener: TcpListener,
    service: &Arc<Service>,
    children: Children,
    config: &Config,
) -> Result<String> {
    let access = config.access()?;
    let (admins, is_local) = (access.admin_hashes(), listener.local_addr()?.ip().is_loopback());
    let fix = "add `admin TOKEN` to auth.tokens, with a token from `openssl rand -hex 24`";
    ensure!(!admins.is_empty() || is_local, "with no admin token, --console must be on loopback; {fix}");
    ensure!(!admins.is_empty() || !access.has_tokens(), "no token could open the console; {fix}");
    let command =
        move |name: &str, arguments: &[_]| children.run(name, arguments).map_err(|error| format!("{error:#}"));
    let settings =
        ConsoleSettings { admins, command: Arc::new(command), refreshes_feeds: !config.refresh.feeds.is_empty() };
    Ok(servers.add_http(listener, giftgenius_console::router(service.clone(), settings)).await? + "/")
}

pub(crate) fn run(args: Args, config: Config, config_file: Option<PathBuf>) -> Result<()> {
    let (access, mut site) = (config.access()?, args.location.reach(&config, Need::CurrentOrCached)?);
    let directory = site.directory.clone();
    let (children, events) =
        (Children { index: args.location.index.clone(), config_file }, site.event_settings(&config)?);
    let refresher = Refresher::new(&children, &directory, &config)?.filter(|_| !args.replica);
    if directory.current()?.is_none() && !args.replica {
        match refresher.as_ref().filter(|refresher| refresher.has_feeds()) {
            Some(refresher) => _ = refresher.refresh()?,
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
    runtime()?.block_on(async {
        let (mut servers, service) =
            (Servers::new(&config)?, start(index, &args.location.index, events, &config).await?);
        let listener = bind(&args.grpc, "--grpc")?;
        if !listener.local_addr()?.ip().is_loopback() && !access.has_tokens() {
            tracing::warn!(
                "gRPC listens beyond loopback with no tokens, so anyone who can reach it may read and order"
            );
        }
        let grpc = servers.add_grpc(listener, service.routes(access))?;
        let webhooks = giftgenius_webhooks::router(&service, config.webhook_settings()?);
        if webhooks.has_routes() && args.mcp.is_none() && args.web.is_none() {
            tracing::warn!("a secret is set under [webhooks], but they are taken only with --web or --mcp");
        }
        let fronts = Fronts { mcp: args.mcp.as_deref(), mcp_flag: "--mcp", web: args.web.as_deref(), webhooks };
        let (mcp, web) = fronts.start(&mut servers, service.shoppers_connection(), &config).await?;
        let (mut console, mut metrics) = (None, None);
        if let Some(address) = &args.console {
            console = Some(add_console(&mut servers, bind(address, "--console")?, &service, children, &config).await?);
        }
        if let Some(address) = &args.metrics {
            metrics = Some(
                servers.add_http(bind(address, "--metrics")?, operations(service.clone(), lag)).await? + "/metrics",
            );
        }
        tracing::info!(grpc, web, mcp, console, metrics, generation, products, "serving");
        let outcome = servers.run(service.set_serving(false)).await;
        service.close().await;
        outcome
    })
}
