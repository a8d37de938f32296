//! What learning from past orders costs, and what it costs a request.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use giftgenius_benches::measure::{Latency, one_by_one, peak_memory_mb};
use giftgenius_benches::server::GiftGenius;
use giftgenius_benches::workload::{Request, requests};
use giftgenius_benches::{catalog, generated_index, open, server, time};
use giftgenius_recommender::{Recommender, Settings};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What learning from past orders costs, and what it costs a request
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 200_000)]
    products: u64,
    #[arg(long, default_value_t = 1_000_000)]
    lines: u64,
    /// Where its scratch files go
    #[arg(long, default_value = "target")]
    folder: PathBuf,
}

/// Two years of orders of about three lines, in which a few products sell far more than the rest.
fn write_orders(path: &Path, args: &Args) -> Result<()> {
    let (mut out, mut random) = (BufWriter::new(std::fs::File::create(path)?), ChaCha8Rng::seed_from_u64(1));
    let (mut order, mut buyer, mut day) = (0, 0, jiff::civil::date(2024, 1, 1));
    writeln!(out, "Order,SKU,Quantity,Date,Email")?;
    for line in 1..=args.lines {
        if random.random_bool(1.0 / 3.0) {
            (order, buyer) = (order + 1, random.random_range(0..args.lines));
            day = jiff::civil::date(2024, 1, 1) + jiff::Span::new().days((line * 730 / args.lines) as i64);
        }
        let product = catalog::product_id((random.random::<f64>().powi(4) * args.products as f64) as u64);
        writeln!(out, "{order},{product},{},{day},{buyer}@example.com", random.random_range(1..4))?;
    }
    Ok(out.flush()?)
}

/// The servers take turns, so that the machine's moods fall on both alike.
fn medians_over_grpc(indexes: [&Path; 2], requests: &[Request]) -> Result<[f64; 2]> {
    let servers = [GiftGenius::serve(indexes[0])?, GiftGenius::serve(indexes[1])?];
    let mut turns = [(servers[0].grpc_client()?, Vec::new()), (servers[1].grpc_client()?, Vec::new())];
    for batch in (0..10).flat_map(|_| requests.chunks(50)) {
        for (client, times) in &mut turns {
            times.extend(one_by_one(client.as_mut(), batch)?);
        }
    }
    Ok(turns.map(|(_, times)| Latency::of(times).p50_ms))
}

fn main() -> Result<()> {
    let args = Args::parse();
    let scratch = tempfile::tempdir_in(&args.folder)?;
    let (index, orders) = (generated_index(scratch.path(), args.products)?, scratch.path().join("orders.csv"));
    let unlearnt = generated_index(&scratch.path().join("unlearnt"), args.products)?;
    write_orders(&orders, &args)?;
    let (before, started, mut memory) = (open(&index)?, Instant::now(), 0.0);
    let mut command = Command::new(server::binary()?);
    let mut learning = command.arg("learn").arg(&orders).arg("--index").arg(&index).stdout(Stdio::null()).spawn()?;
    while learning.try_wait()?.is_none() {
        memory = peak_memory_mb(learning.id()).unwrap_or(memory);
        std::thread::sleep(Duration::from_millis(10));
    }
    ensure!(learning.wait()?.success(), "learning failed");
    println!("learning   {:.1?} and {memory:.0} MB", started.elapsed());

    let (after, settings) = (open(&index)?, Settings::default());
    let [before, after] = [&before, &after].map(|snapshot| Recommender { snapshot, settings: &settings });
    let (requests, mut with, mut without) = (requests(before.snapshot, 700, 1)?, f64::MAX, f64::MAX);
    for _ in 0..3 {
        (with, without) = (with.min(time(after, &requests)?.0), without.min(time(before, &requests)?.0));
    }
    println!("in process {with:.3} ms, against {without:.3} ms: {:.2} times", with / without);
    let [with, without] = medians_over_grpc([&index, &unlearnt], &requests)?;
    println!("over gRPC  {with:.3} ms, against {without:.3} ms: {:.2} times", with / without);
    Ok(())
}
