//! Measures GiftGenius beside OpenSearch and Meilisearch, on one catalog and one list of requests.

mod chart;
mod check;
mod documents;
mod engine;
mod giftgenius;
mod http;
mod meilisearch;
mod opensearch;
mod report;
mod run;

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use crate::engine::Engine;
use crate::giftgenius::Ours;
use crate::meilisearch::Meilisearch;
use crate::opensearch::OpenSearch;
use crate::report::Report;
use crate::run::Run;

/// Most shops are nearer this size, so it is measured as well.
const SMALL_SHOP: u64 = 20_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Name {
    Giftgenius,
    Opensearch,
    Meilisearch,
}

/// Measures GiftGenius beside OpenSearch and Meilisearch, one engine at a time
#[derive(Parser)]
struct Args {
    /// The conda environment that holds the peers
    #[arg(long, value_name = "DIR")]
    peers: PathBuf,
    /// The size of the generated catalog
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1_000..))]
    products: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Also draw the figures as an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// The engines to measure
    #[arg(long, value_delimiter = ',', default_value = "giftgenius,opensearch,meilisearch")]
    engines: Vec<Name>,
    /// How long each phase of load lasts
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=3_600))]
    seconds: u64,
}

fn compare(args: &Args, products: u64, peers: &Path, scratch: &Path) -> Result<Report> {
    let folder = &scratch.join(products.to_string());
    std::fs::create_dir(folder)?;
    // OpenSearch may run as another user.
    [scratch, folder].into_iter().try_for_each(|own| std::fs::set_permissions(own, Permissions::from_mode(0o755)))?;
    let ours = Ours::build(folder, products)?;
    let run = Run::prepare(&ours, Duration::from_secs(args.seconds))?;
    let (opensearch, meilisearch) = (OpenSearch::new(peers, folder), Meilisearch::new(peers, folder));
    let engines: [(Name, &dyn Engine); 3] =
        [(Name::Giftgenius, &ours), (Name::Opensearch, &opensearch), (Name::Meilisearch, &meilisearch)];
    let mut report = Report::new(products);
    for (_, engine) in engines.into_iter().filter(|(name, _)| args.engines.contains(name)) {
        let figures = run.measure(engine).with_context(|| format!("cannot measure {}", engine.name()))?;
        report.engines.insert(engine.name(), figures);
    }
    Ok(report)
}

fn main() -> Result<()> {
    let args = Args::parse();
    let peers = args.peers.canonicalize().with_context(|| format!("cannot find {}", args.peers.display()))?;
    let folder = tempfile::Builder::new().prefix("giftgenius-compare-").tempdir()?.keep();
    let of_size = |products: u64| {
        compare(&args, products, &peers, &folder)
            .with_context(|| format!("the comparison stopped; its logs and data are in {}", folder.display()))
    };
    let mut report = of_size(args.products)?;
    report.small_shop = (args.products > SMALL_SHOP).then(|| of_size(SMALL_SHOP).map(Box::new)).transpose()?;
    if args.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        print!("{report}");
    }
    std::fs::remove_dir_all(&folder)?;
    if let Some(path) = &args.chart {
        std::fs::write(path, chart::svg(&report)).with_context(|| format!("cannot write {}", path.display()))?;
    }
    for (name, figures) in report.small_shop.iter().flat_map(|small| &small.engines).chain(&report.engines) {
        let faults = &figures.answers.first_faults;
        ensure!(faults.is_empty(), "{name} gave wrong answers, so its figures do not count:\n{}", faults.join("\n"));
    }
    Ok(())
}
