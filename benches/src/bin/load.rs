//! Loads a real server: alone, beside a stream of stock updates, and far past its capacity.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use giftgenius_benches::catalog::product_id;
use giftgenius_benches::measure::{Latency, load, one_by_one, peak_memory_mb};
use giftgenius_benches::server::{ADMIN_TOKEN, GiftGenius, ask};
use giftgenius_benches::workload::{Kind, Request, requests};
use giftgenius_index::Snapshot;
use giftgenius_proto::{Failure, v1};
use tokio::task::JoinSet;

const UPDATES_PER_SECOND: u64 = 1_000;
const UPDATES_PER_CALL: u64 = 20;
const OVERLOAD: f64 = 4.0;
/// A client of its own would stop sending too, and this keeps the benchmark's memory bounded.
const MAX_OUTSTANDING: usize = 4_000;

/// Loads a real server: alone, beside a stream of stock updates, and far past its capacity
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 1_000_000)]
    products: u64,
    /// How long each phase lasts
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    /// Measure only one request at a time
    #[arg(long)]
    latency_only: bool,
    /// Where the generated index is kept between runs
    #[arg(long, default_value = "target/tmp")]
    folder: PathBuf,
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

/// Sends stock changes of random products until told to stop, and returns their rate.
fn update_stock(server: &GiftGenius, snapshot: &Snapshot, stop: &AtomicBool) -> Result<f64> {
    runtime()?.block_on(async {
        let mut client = server.connection()?.with_token(ADMIN_TOKEN).context("the token is unusable")?.catalog();
        let (mut ticks, started, mut sent) = (
            tokio::time::interval(Duration::from_millis(1_000 * UPDATES_PER_CALL / UPDATES_PER_SECOND)),
            Instant::now(),
            0,
        );
        let update = || -> Result<v1::InventoryUpdate> {
            let gift_id = product_id(rand::random_range(0..snapshot.product_count() as u64));
            let variant_id =
                snapshot.gift(snapshot.locate(&gift_id).context("a product is missing")?)?.variants.swap_remove(0).id.0;
            let availability =
                Some(v1::Availability { level: Some(v1::availability::Level::Stock(rand::random_range(0..50))) });
            Ok(v1::InventoryUpdate { gift_id, variant_id, availability, pricing: None })
        };
        while !stop.load(Ordering::Relaxed) {
            ticks.tick().await;
            let updates = (0..UPDATES_PER_CALL).map(|_| update()).collect::<Result<_>>()?;
            let results = client
                .update_inventory(v1::UpdateInventoryRequest { updates, update_time: None })
                .await?
                .into_inner()
                .results;
            ensure!(results.iter().all(|result| result.error_code.is_empty()), "an update failed: {results:?}");
            sent += UPDATES_PER_CALL;
        }
        Ok(sent as f64 / started.elapsed().as_secs_f64())
    })
}

fn overload(server: &GiftGenius, requests: Arc<[Request]>, rate: f64, span: Duration) -> Result<()> {
    runtime()?.block_on(async {
        let connections: Vec<_> = (0..8).map(|_| server.connection()).collect::<Result<_>>()?;
        let (mut calls, started, mut sent) = (JoinSet::new(), Instant::now(), 0);
        let (mut answered, mut shed) = (Vec::new(), 0);
        while started.elapsed() < span || !calls.is_empty() {
            while started.elapsed() < span
                && (sent as f64) < started.elapsed().as_secs_f64() * rate
                && calls.len() < MAX_OUTSTANDING
            {
                let (connection, requests, began) =
                    (connections[sent % connections.len()].clone(), requests.clone(), Instant::now());
                calls.spawn(async move {
                    ask(&connection, &requests[sent % requests.len()]).await.map(|_| began.elapsed())
                });
                sent += 1;
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
            while let Some(outcome) = calls.try_join_next() {
                match outcome? {
                    Ok(time) => answered.push(time),
                    Err(status) if Failure::of_status(&status).is_some_and(|failure| failure.code.is_retryable()) => {
                        shed += 1
                    }
                    Err(status) => return Err(status.into()),
                }
            }
        }
        let per_second = |count: usize| count as f64 / started.elapsed().as_secs_f64();
        println!(
            "overload: offered {:.0}/s, answered {:.0}/s, shed {:.0}/s",
            per_second(sent),
            per_second(answered.len()),
            per_second(shed)
        );
        println!(
            "  answered calls {:?}, peak memory {:.0} MB",
            Latency::of(answered),
            peak_memory_mb(server.process.id())?
        );
        Ok(())
    })
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (index, span) =
        (giftgenius_benches::generated_index(&args.folder, args.products)?, Duration::from_secs(args.seconds));
    let forget_updates = || std::fs::remove_file(index.join("journal")).ok();
    forget_updates();
    let snapshot = giftgenius_benches::open(&index)?;
    let (requests, server) = (requests(&snapshot, 2_800, 1)?, GiftGenius::serve(&index)?);
    println!("ready after {:.2?}", server.ready_after);
    let mut client = server.grpc_client()?;
    one_by_one(&mut *client, &requests)?;
    let times = one_by_one(&mut *client, &requests)?;
    for kind in Kind::ALL {
        let own = times.iter().zip(&requests).filter(|(_, request)| request.kind == kind);
        println!("  {:17}{:?}", kind.name(), Latency::of(own.map(|(time, _)| *time)));
    }
    let alone = Latency::of(times);
    println!("gRPC: {alone:?}, peak memory {:.0} MB", peak_memory_mb(server.process.id())?);
    println!("MCP:  {:?}", Latency::of(one_by_one(&mut *server.mcp_client(), &requests)?));
    let json = Latency::of(one_by_one(&mut *server.json_client(), &requests)?);
    println!("JSON: {json:?}, {:.2} times gRPC's median", json.p50_ms / alone.p50_ms);
    if args.latency_only {
        return Ok(());
    }
    let capacity = load(&|| server.grpc_client(), &requests, 16, span, None)?.len() as f64 / span.as_secs_f64();
    println!("capacity: {capacity:.0}/s");
    overload(&server, requests.as_slice().into(), capacity * OVERLOAD, span)?;
    println!("afterwards: {:?}", Latency::of(one_by_one(&mut *client, &requests)?));
    let stop = AtomicBool::new(false);
    let (times, rate) = std::thread::scope(|scope| {
        let updater = scope.spawn(|| update_stock(&server, &snapshot, &stop));
        let times = load(&|| server.grpc_client(), &requests, 1, span * 3, None);
        stop.store(true, Ordering::Relaxed);
        (times, updater.join())
    });
    let (beside, rate) = (Latency::of(times?), rate.ok().context("the updater panicked")??);
    println!(
        "beside {rate:.0} stock updates a second: {beside:?}, {:.2} times the median alone",
        beside.p50_ms / alone.p50_ms
    );
    drop(server);
    forget_updates();
    Ok(())
}
