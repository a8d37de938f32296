//! `demo`: a whole shop in one command, in a temporary folder.

use std::net::TcpListener;
use std::path::{Path, PathBuf};

use anyhow::Result;
use axum::Router;
use axum::extract::Path as UrlPath;
use axum::response::Html;
use axum::routing::get;
use giftgenius_events::EventSettings;
use giftgenius_index::{LiveIndex, Role, Snapshot};
use giftgenius_index_data::{SAMPLE_CATALOG, SAMPLE_CONFIG};
use giftgenius_mcp::Adapter;
use giftgenius_pages::ASSISTANT_PREVIEW;
use giftgenius_proto::Connection;
use giftgenius_tools::Tools;
use rust_decimal::prelude::ToPrimitive;

use super::child::Children;
use super::connect::refused;
use super::flags::Flags;
use super::fronts::probes;
use super::job::Job;
use super::location::Site;
use super::question::Question;
use super::recommend::print_list;
use super::serve;
use crate::config::Config;
use crate::listen::{Servers, bind, runtime};
use crate::terminal::print;

const EXAMPLE: &str = "My brother loves football and board games";
const EXAMPLE_BUDGET: u64 = 50;
/// The sample's pictures are named after emoji, which this process draws, so that the demo needs no network.
const SAMPLE_PICTURES: &str = "https://shop.example.com/pictures/";
const SAMPLED_PRODUCTS: usize = 2_000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Your own export, as files or URLs [default: the sample shop]
    #[arg(value_name = "FEED")]
    feeds: Vec<String>,
    #[command(flatten)]
    flags: Flags,
    /// Where gRPC listens [default: 127.0.0.1:50051, or a free port]
    #[arg(long, value_name = "ADDR")]
    grpc: Option<String>,
    /// Where the finder, the JSON API and MCP listen [default: 127.0.0.1:8080, or a free port]
    #[arg(long, visible_alias = "web", value_name = "ADDR")]
    mcp: Option<String>,
    /// Where the console listens [default: 127.0.0.1:8081, or a free port]
    #[arg(long, value_name = "ADDR")]
    console: Option<String>,
}

fn listen(given: Option<&str>, usual_port: &str, flag: &str) -> Result<TcpListener> {
    given.map_or_else(|| bind(usual_port, flag).or_else(|_| bind("0", flag)), |address| bind(address, flag))
}

fn picture(name: &str) -> String {
    let emoji: String = name.trim_end_matches(".svg").chars().take(8).collect();
    let hue = emoji.chars().map(u32::from).sum::<u32>() * 47 % 360;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'><rect width='100' height='100' \
         fill='hsl({hue} 65% 90%)'/><text x='50' y='52' font-size='44' text-anchor='middle' \
         dominant-baseline='central'>{}</text></svg>",
        maud::html! { (emoji) }.into_string()
    )
}

/// The catalog's two commonest narrow interests, and a round budget that most of its products fit.
fn typical_request(snapshot: &Snapshot) -> Result<(Vec<String>, u64)> {
    let (taxonomy, step) = (snapshot.taxonomy(), snapshot.product_count().div_ceil(SAMPLED_PRODUCTS).max(1));
    let (mut counts, mut prices) = (std::collections::BTreeMap::<&str, usize>::new(), Vec::new());
    for at in snapshot.products().step_by(step) {
        let entry = snapshot.entry(at)?;
        let in_stock = entry.gift.variants.iter().filter(|variant| variant.has_stock(1));
        let Some(price) = in_stock.filter_map(|variant| snapshot.rates().key(variant.price)).min() else { continue };
        prices.push(price.amount().ceil().to_u64().unwrap_or(1));
        if let Some(strongest) = entry.tags.interests.first().filter(|_| !entry.tags.is_no_gift()) {
            *counts.entry(&taxonomy.interest(strongest.interest).id).or_default() += 1;
        }
    }
    prices.sort_unstable();
    let price = prices.get(prices.len() * 3 / 4).map_or(EXAMPLE_BUDGET, |price| (*price).max(1));
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    Ok((
        counts.into_iter().take(2).map(|(id, _)| id.to_owned()).collect(),
        price.next_multiple_of(10u64.pow(price.ilog10())),
    ))
}

async fn show_example(question: Question, budget: u64, currency: &str, connection: &Connection) -> Result<()> {
    let mut question = question;
    question.conditions.budget = Some(budget.to_string());
    let asked = question.description.clone().unwrap_or_else(|| "Gifts for this shop's commonest interests".to_owned());
    print(format!("\n> {asked}, up to {budget} {currency}\n"))?;
    let request = question.request(connection).await?;
    let response = connection.recommender().recommend_gifts(request).await.map_err(refused)?.into_inner();
    print_list(&response.items, &response.meta.unwrap_or_default())
}

fn pages(tools: &Tools, config: &Config, is_sample: bool) -> Result<Router> {
    let draw = async |UrlPath(name): UrlPath<String>| ([("content-type", "image/svg+xml")], picture(&name));
    let mut web = config.web_settings()?;
    web.look.is_sample = is_sample;
    Ok(giftgenius_web::router(tools, web)
        .merge(Adapter::new(tools.clone(), config.adapter_settings()?).router())
        .merge(probes(tools))
        .route("/assistant", get(Html(ASSISTANT_PREVIEW)))
        .route("/pictures/{name}", get(draw)))
}

fn write_sample(folder: &Path, page: &TcpListener) -> Result<String> {
    let (feed, pictures) = (folder.join("sample-shop.csv"), format!("http://{}/pictures/", page.local_addr()?));
    std::fs::write(&feed, SAMPLE_CATALOG.replace(SAMPLE_PICTURES, &pictures))?;
    Ok(feed.to_string_lossy().into_owned())
}

pub(crate) fn run(args: Args, config: Config, config_file: Option<PathBuf>) -> Result<()> {
    let (folder, is_sample) = (tempfile::Builder::new().prefix("giftgenius-demo").tempdir()?, args.feeds.is_empty());
    let (grpc, page) =
        (listen(args.grpc.as_deref(), "50051", "--grpc")?, listen(args.mcp.as_deref(), "8080", "--mcp")?);
    let console = listen(args.console.as_deref(), "8081", "--console")?;
    let (config, config_file) = if is_sample && config_file.is_none() {
        let file = folder.path().join("giftgenius.toml");
        std::fs::write(&file, SAMPLE_CONFIG)?;
        (Config::load(Some(&file))?, Some(file))
    } else {
        (config, config_file)
    };
    let feeds = if is_sample { vec![write_sample(folder.path(), &page)?] } else { args.feeds };
    let site = Site::local(folder.path().join("index"));
    let outcome = Job { feeds: &feeds, flags: &args.flags, config: &config, as_of: None, force: false, forget: false }
        .publish(&site)?;
    print(if is_sample {
        format!("Indexed the sample shop's {} products.", outcome.report.indexed)
    } else {
        outcome.to_string()
    })?;
    // What is tried here is no part of a real shop's figures.
    let events = EventSettings {
        database: folder.path().join("events.db").to_string_lossy().into_owned(),
        ..site.event_settings(&config)?
    };
    let children = Children { index: site.directory.root().to_owned(), config_file };
    let index = LiveIndex::open(site.directory, Role::Owner)?;
    let (mut question, snapshot) = (Question::default(), index.snapshot());
    let mut budget = EXAMPLE_BUDGET;
    if is_sample {
        question.description = Some(EXAMPLE.to_owned());
    } else {
        (question.segments, budget) = typical_request(&snapshot)?;
    }
    let currency = snapshot.rates().catalog();
    runtime()?.block_on(async {
        let mut servers = Servers::new(&config)?;
        let service = serve::start(index, "demo".as_ref(), events, &config).await?;
        show_example(question, budget, currency.code(), &service.shoppers_connection()).await?;
        let router = pages(&Tools::new(service.shoppers_connection(), config.limits()), &config, is_sample)?;
        let grpc = servers.add_grpc(grpc, service.routes(config.access()?))?;
        let page = servers.add_http(page, router).await?;
        let places = [
            ("Try it in a browser", format!("{page}/")),
            ("As ChatGPT shows it", format!("{page}/assistant")),
            ("Console for staff", serve::add_console(&mut servers, console, &service, children, &config).await?),
            ("JSON API", format!("{page}/v1/openapi.json")),
            ("MCP", format!("{page}/mcp")),
            ("gRPC", grpc),
        ];
        print(format!("\n{}Ctrl-C stops.", places.map(|(name, url)| format!("{name:21}{url}\n")).concat()))?;
        servers.run(async {}).await
    })
}
