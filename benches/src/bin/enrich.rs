//! What stored readings cost a reindex and a request.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use giftgenius_benches::workload::requests;
use giftgenius_benches::{catalog, open, server, time};
use giftgenius_index::{IndexDirectory, Snapshot};
use giftgenius_recommender::{Recommender, Settings};
use giftgenius_taxonomy::{Excerpt, Reading, TextKey};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What stored readings cost a reindex and a request
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 200_000)]
    products: u64,
    /// Where its scratch files go
    #[arg(long, default_value = "target")]
    folder: PathBuf,
}

/// The seconds that the binary beside this one takes.
fn reindex(feed: &Path, index: &Path) -> Result<f64> {
    let (started, mut command) = (Instant::now(), Command::new(server::binary()?));
    let status = command.arg("reindex").arg(feed).arg("--index").arg(index).stdout(Stdio::null()).status()?;
    ensure!(status.success(), "the reindex failed");
    Ok(started.elapsed().as_secs_f64())
}

/// They agree with the words, so that both indexes have about as much to search.
fn readings(snapshot: &Snapshot) -> Result<Vec<(TextKey, Reading)>> {
    let taxonomy = snapshot.taxonomy();
    let reading = |at| {
        let entry = snapshot.entry(at)?;
        let (tags, ages) = (&entry.tags, entry.tags.audience.usual_ages);
        let mut interests = tags.interests.iter().map(|one| taxonomy.interest(one.interest).id.clone());
        let reading = Reading {
            kind: tags.kind.map(|id| taxonomy.kind(id).id.clone()).unwrap_or_default(),
            gift: (tags.giftability * 3.0).round() as u8,
            ages: [ages.min_months, ages.max_months].map(|months| (months / 12) as u8),
            made_for: interests.next().into_iter().collect(),
            suits: interests.collect(),
            ..Reading::default()
        };
        Ok((Excerpt::of(&entry.gift).key(), reading))
    };
    snapshot.products().map(reading).collect()
}

fn main() -> Result<()> {
    let args = Args::parse();
    let scratch = tempfile::tempdir_in(&args.folder)?;
    let [feed, with, without] = ["feed.csv", "with", "without"].map(|name| scratch.path().join(name));
    catalog::write(args.products, catalog::SEED, catalog::Format::Csv, std::fs::File::create(&feed)?)?;
    reindex(&feed, &without)?;
    IndexDirectory::new(&with).lock()?.reading_log()?.add(&readings(&*open(&without)?)?)?;
    reindex(&feed, &with)?;
    let (mut read, mut plain) = (f64::MAX, f64::MAX);
    for _ in 0..2 {
        (read, plain) = (read.min(reindex(&feed, &with)?), plain.min(reindex(&feed, &without)?));
    }
    println!("a reindex  {read:.1} s, against {plain:.1} s with no readings: {:.2} times", read / plain);

    let (with, without, settings) = (open(&with)?, open(&without)?, Settings::default());
    let [with, without] = [&with, &without].map(|snapshot| Recommender { snapshot, settings: &settings });
    let requests = requests(without.snapshot, 700, 1)?;
    let (read, plain) = (time(with, &requests)?.0, time(without, &requests)?.0);
    println!("a request  {read:.3} ms, against {plain:.3} ms: {:.2} times", read / plain);
    Ok(())
}
