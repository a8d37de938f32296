//! How a request's time grows with the catalog.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use giftgenius_benches::measure::{Latency, disk_mb, one_by_one, peak_memory_mb};
use giftgenius_benches::server::GiftGenius;
use giftgenius_benches::workload::requests;
use giftgenius_benches::{generated_index, open};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a request's time grows with the catalog. The servers take turns
#[derive(Parser)]
struct Args {
    #[arg(long, value_delimiter = ',', default_value = "1000000,10000000")]
    products: Vec<u64>,
    /// Where the indexes are kept for the next run
    #[arg(long, default_value = "target/tmp")]
    folder: PathBuf,
}

fn main() -> Result<()> {
    let (args, mut shops) = (Args::parse(), Vec::new());
    for products in args.products {
        let index = generated_index(&args.folder, products)?;
        let [warm_up, timed] = open(&index).map(|snapshot| [2, 1].map(|seed| requests(&snapshot, 3_500, seed)))?;
        let server = GiftGenius::serve(&index)?;
        let mut client = server.grpc_client()?;
        one_by_one(client.as_mut(), &warm_up?)?;
        shops.push((products, index, server, client, timed?, Vec::new()));
    }
    for turn in 0..10 {
        for (.., client, requests, times) in &mut shops {
            times.extend(one_by_one(client.as_mut(), &requests[turn * 350..][..350])?);
        }
    }
    let mut first = None;
    for (products, index, server, .., times) in shops {
        let Latency { p50_ms, p99_ms } = Latency::of(times);
        let (ratio, memory) = (p50_ms / *first.get_or_insert(p50_ms), peak_memory_mb(server.process.id())?);
        println!(
            "{products} products: median {p50_ms} ms ({ratio:.2} times), 99th percentile {p99_ms} ms, ready after {:.1?}, \
             {memory:.0} MB of memory, {:.0} MB of disk",
            server.ready_after,
            disk_mb(&index)?
        );
    }
    Ok(())
}
