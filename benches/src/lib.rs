//! What the benchmarks share: a catalog generator, seeded requests, and ways to load and measure a server.

pub mod catalog;
pub mod measure;
pub mod server;
pub mod workload;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use giftgenius_catalog::{Curation, Currency, Rates, Silent};
use giftgenius_feeds::{FeedOptions, Import};
use giftgenius_index::{IndexDirectory, LiveIndex, Recipe, Role, Snapshot};
use giftgenius_recommender::{Answer, Recommender, SimilarRequest};

use crate::workload::{Call, Request};

/// The size of a criterion benchmark's catalog: `PRODUCTS` in the environment, or else `default`.
pub fn products_or(default: u64) -> u64 {
    std::env::var("PRODUCTS").ok().and_then(|count| count.parse().ok()).unwrap_or(default)
}

/// Does what `giftgenius reindex` does.
pub fn reindex(feed: &Path, index: &Path) -> Result<()> {
    let writer = IndexDirectory::new(index).lock()?;
    let feeds = [feed.to_string_lossy().into_owned()];
    let import = Import::read(&feeds.map(|feed| (feed, FeedOptions::default())), writer.scratch(), &Silent)?;
    let rates = Rates::only(Currency::USD);
    let mut build = writer.begin(Recipe::new(import.sources()[0].time, rates.clone()))?;
    import.gifts(&Curation::default(), &rates, &Silent, |gifts| anyhow::Ok(build.add(gifts)?))?;
    Ok(build.publish(true, &Silent).map(drop)?)
}

/// An index of a generated catalog. It takes a while to make, so it is kept in `folder` for the next run.
pub fn generated_index(folder: &Path, products: u64) -> Result<PathBuf> {
    let (feed, index) = (folder.join(format!("feed-{products}.csv")), folder.join(format!("index-{products}")));
    if IndexDirectory::new(&index).current()?.is_none() {
        std::fs::create_dir_all(folder)?;
        catalog::write(products, catalog::SEED, catalog::Format::Csv, std::fs::File::create(&feed)?)?;
        reindex(&feed, &index)?;
        std::fs::remove_file(feed)?;
    }
    Ok(index)
}

pub fn open(index: &Path) -> Result<Arc<Snapshot>> {
    Ok(LiveIndex::open(IndexDirectory::new(index), Role::Follower)?.snapshot())
}

/// Answers a request in this process.
pub fn answer(shop: Recommender, request: &Request) -> Result<Answer> {
    Ok(match request.call() {
        Call::Recommend(wire) => shop.recommend(&giftgenius_server::recommend_request(wire, shop)?)?,
        Call::Similar(wire) => shop.similar(&SimilarRequest { gift_id: wire.gift_id, ..Default::default() })?,
    })
}

/// The median and the slowest, in milliseconds, of each request's best of three.
pub fn time(shop: Recommender, requests: &[Request]) -> Result<(f64, f64)> {
    let mut times = vec![f64::MAX; requests.len()];
    for _ in 0..3 {
        for (request, best) in requests.iter().zip(&mut times) {
            let started = Instant::now();
            answer(shop, request)?;
            *best = best.min(started.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.sort_by(f64::total_cmp);
    Ok((times[times.len() / 2], times[times.len() - 1]))
}
