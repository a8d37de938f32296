//! What recording costs a request, and how long the console's pages take on a large shop.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use giftgenius_benches::measure::{Latency, cpu_time, disk_mb, one_by_one};
use giftgenius_benches::server::{ADMIN_TOKEN, GiftGenius, free_port};
use giftgenius_benches::workload::{Request, requests};
use giftgenius_benches::{answer, generated_index, open};
use giftgenius_events::{AnswerId, Answered, Asked, Event, EventSettings, Shown, Store, Voter};
use giftgenius_recommender::{Recommender, Settings, round_numbers};
use jiff::{SignedDuration, Timestamp};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DAYS: u64 = 365;
const CLICKED_SHARE: f64 = 0.05;
const TURN: usize = 250;

/// What recording costs a request, and how long the console's pages take on a large shop
#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 1_000_000)]
    products: u64,
    /// Answers and clicks, over a year
    #[arg(long, default_value_t = 10_000_000)]
    events: u64,
    /// Where the generated index is kept
    #[arg(long, default_value = "target/bench")]
    folder: PathBuf,
}

fn answered(shop: Recommender, request: &Request) -> Result<Answered> {
    let (answer, id_of) = (answer(shop, request)?, |id| shop.snapshot.taxonomy().interest(id).id.clone());
    let budget_up_to = round_numbers().find(|top| *top >= request.budget.1.into());
    Ok(Answered {
        asked: Asked {
            interests: request.segments.clone(),
            occasion: answer.occasion,
            budget_up_to,
            ..Asked::default()
        },
        shown: answer
            .items
            .into_iter()
            .map(|item| Shown(item.id.0, item.interest.map(id_of).unwrap_or_default()))
            .collect(),
        unmet: answer.unmet.into_iter().map(id_of).collect(),
        unmet_words: answer.segments_ignored,
    })
}

async fn fill(database: &Path, answers: &[Answered], events: u64) -> Result<()> {
    let (timezone, keep_for) = (jiff::tz::TimeZone::UTC, SignedDuration::MAX);
    let settings = EventSettings {
        database: database.display().to_string(),
        owner: None,
        timezone,
        keep_for,
        index: PathBuf::new(),
    };
    let (store, mut random) = (Store::open(&settings).await?, rand_chacha::ChaCha8Rng::seed_from_u64(1));
    for days_ago in (0..DAYS).rev() {
        let (mut time, mut batch) =
            (Timestamp::now() - SignedDuration::from_hours(24 * days_ago as i64 + 1), Vec::new());
        while let Some(answer) = answers.choose(&mut random).filter(|_| (batch.len() as u64) < events.div_ceil(DAYS)) {
            time += SignedDuration::from_millis(1);
            let (id, clicked) =
                (AnswerId::at(time), answer.shown.choose(&mut random).filter(|_| random.random_bool(CLICKED_SHARE)));
            batch.push((time, Event::Answer(id.clone(), answer.clone())));
            batch.extend(clicked.map(|Shown(gift, _)| {
                (time, Event::Click(id.clone(), gift.clone(), Voter::of(&id.to_string(), gift)))
            }));
        }
        store.write(batch).await?;
    }
    Ok(())
}

/// The servers take short turns, so that both meet the same noise.
fn compare(servers: [&GiftGenius; 2], requests: &[Request]) -> Result<()> {
    let (mut clients, mut times) = ([servers[0].grpc_client()?, servers[1].grpc_client()?], [Vec::new(), Vec::new()]);
    let used = || anyhow::Ok([cpu_time(servers[0].process.id())?, cpu_time(servers[1].process.id())?]);
    let before = used()?;
    for (round, turn) in requests.chunks(TURN).enumerate() {
        for side in [round % 2, 1 - round % 2] {
            times[side].extend(one_by_one(&mut *clients[side], turn)?);
        }
    }
    std::thread::sleep(Duration::from_secs(3));
    let (after, [with, without]) = (used()?, times.map(Latency::of));
    let [cpu_with, cpu_without] =
        [0, 1].map(|side| (after[side] - before[side]).as_secs_f64() * 1e3 / requests.len() as f64);
    for (name, with, without) in [
        ("median", with.p50_ms, without.p50_ms),
        ("p99", with.p99_ms, without.p99_ms),
        ("CPU time", cpu_with, cpu_without),
    ] {
        println!("{name:10}{with:.3} ms, against {without:.3} ms with nothing recorded: {:.3} times", with / without);
    }
    Ok(())
}

fn time_pages(port: u16, gift: &str) -> Result<()> {
    let year_ago = (Timestamp::now() - SignedDuration::from_hours(24 * DAYS as i64)).strftime("%F");
    let pages = format!(
        "/ /?from={year_ago} /try?text=my+dad+loves+coffee&why=mug /try?age=7&limit=50 /products /products?q=mug&page=200 \
         /products?q=nosuchword /products?interest=tea&shelf=off /product?id={gift} /queue /campaigns \
         /campaign?gift={gift}&segment=tea&q=mug /coverage /orders /import /history"
    );
    for path in pages.split(' ') {
        let (started, request) = (Instant::now(), ureq::get(format!("http://127.0.0.1:{port}{path}")));
        request.header("authorization", format!("Bearer {ADMIN_TOKEN}")).call()?.body_mut().read_to_vec()?;
        println!("{:5} ms  {path}", started.elapsed().as_millis());
    }
    Ok(())
}

fn main() -> Result<()> {
    let args = Args::parse();
    let index = generated_index(&args.folder, args.products)?;
    let (scratch, snapshot) = (tempfile::tempdir_in(&args.folder)?, open(&index)?);
    let (requests, database) = (requests(&snapshot, 20_000, 1)?, scratch.path().join("events.db"));
    let shop = Recommender { snapshot: &snapshot, settings: &Settings::default() };
    let answers = requests.iter().map(|request| answered(shop, request)).collect::<Result<Vec<_>>>()?;
    tokio::runtime::Runtime::new()?.block_on(fill(&database, &answers, args.events))?;
    println!("{} products; {} events in {:.0} MB", args.products, args.events, disk_mb(&database)?);

    let (port, database) = (free_port()?, database.display().to_string());
    let settings = [
        ("GIFTGENIUS_EVENTS_DATABASE", &*database),
        ("GIFTGENIUS_EVENTS_KEEP_DAYS", "400"),
        ("GIFTGENIUS_CONSOLE", &port.to_string()),
    ];
    let recording = GiftGenius::serve_with(&index, &settings)?;
    compare([&recording, &GiftGenius::serve_with(&index, &[("GIFTGENIUS_EVENTS_ENABLED", "false")])?], &requests)?;
    time_pages(port, answers.iter().find_map(|answer| answer.shown.first()).map_or("", |Shown(gift, _)| gift))
}
