//! The phases that every engine goes through.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use giftgenius_benches::measure::{Latency, cpu_time, disk_mb, load, peak_memory_mb, working_memory_mb};
use giftgenius_benches::workload::{Kind, Request, requests};
use giftgenius_index::Snapshot;

use crate::check::Checker;
use crate::documents::understood;
use crate::engine::{Engine, Server};
use crate::giftgenius::Ours;
use crate::report::{Figures, OpenLoop};

const REQUESTS: usize = 500 * Kind::ALL.len();
const SEED: u64 = 1;
/// The warm-up asks other requests than those that are timed.
const WARM_UP_SEED: u64 = 2;
const WARM_UP_CONNECTIONS: usize = 2;
const CONNECTIONS: usize = 8;
/// The most that one request at a time may take, in phases.
const ONE_BY_ONE_PHASES: u32 = 5;
/// Requests a second that every engine is offered, besides half of its own capacity.
const COMMON_RATE: f64 = 100.0;
/// A budget in dollars that leaves every answer empty.
const UNAFFORDABLE: (u32, u32) = (50_000, 60_000);

/// The same requests, as a shopper words them and as a peer is given them.
struct Script {
    worded: Vec<Request>,
    understood: Vec<Request>,
}

impl Script {
    fn new(snapshot: &Snapshot, seed: u64) -> Result<Self> {
        let worded = requests(snapshot, REQUESTS, seed)?;
        let understood = worded.iter().map(|request| understood(request, snapshot)).collect::<Result<_>>()?;
        Ok(Self { worded, understood })
    }

    fn of(&self, engine: &dyn Engine) -> &[Request] {
        if engine.reads_words() { &self.worded } else { &self.understood }
    }
}

pub(crate) struct Run {
    snapshot: Arc<Snapshot>,
    warm_up: Script,
    timed: Script,
    /// For each timed request, whether GiftGenius found something that a peer can find too.
    must_find: Vec<bool>,
    phase: Duration,
}

/// Each request's time and answer, until `limit` has passed and every kind has had as many turns.
fn one_by_one(server: &dyn Server, requests: &[Request], limit: Duration) -> Result<(Vec<Duration>, Vec<Vec<String>>)> {
    let (mut client, mut times, mut answers) = (server.connect()?, Vec::new(), Vec::new());
    // The first call opens the connection.
    client.ask(&requests[requests.len() - 1])?;
    let started = Instant::now();
    for round in requests.chunks(Kind::ALL.len()) {
        for request in round {
            let asked = Instant::now();
            let ids = client.ask(request)?;
            times.push(asked.elapsed());
            answers.push(ids);
        }
        if started.elapsed() > limit {
            break;
        }
    }
    Ok((times, answers))
}

impl Run {
    pub(crate) fn prepare(ours: &Ours, phase: Duration) -> Result<Self> {
        eprintln!("preparing the requests");
        let snapshot = giftgenius_benches::open(&ours.index)?;
        let (warm_up, timed) = (Script::new(&snapshot, WARM_UP_SEED)?, Script::new(&snapshot, SEED)?);
        let server = ours.serve()?;
        let (_, answers) = one_by_one(server.as_ref(), &timed.worded, Duration::MAX)?;
        let is_within_reach =
            |(request, ids): (&Request, Vec<String>)| Checker(&snapshot).is_within_peers_reach(request, &ids);
        let must_find = timed.understood.iter().zip(answers).map(is_within_reach).collect::<Result<_>>()?;
        Ok(Self { snapshot, warm_up, timed, must_find, phase })
    }

    pub(crate) fn measure(&self, engine: &dyn Engine) -> Result<Figures> {
        let (name, requests) = (engine.name(), self.timed.of(engine));
        eprintln!("{name}: preparing its index");
        let indexing = engine.index(&self.snapshot)?;
        eprintln!("{name}: indexed in {:.0?}; starting afresh and warming up", indexing.load + indexing.merge);
        let server = engine.serve()?;
        let (connect, process) = (|| server.connect(), server.process_id());
        load(&connect, self.warm_up.of(engine), WARM_UP_CONNECTIONS, self.phase * engine.warm_up_phases(), None)?;

        eprintln!("{name}: one request at a time");
        let (times, answers) = one_by_one(server.as_ref(), requests, self.phase * ONE_BY_ONE_PHASES)?;
        let latency = Latency::of(times.iter().copied());
        let of_kind = |kind: Kind| {
            let own = times.iter().zip(requests).filter(|(_, request)| request.kind == kind);
            (kind.name(), Latency::of(own.map(|(time, _)| *time)))
        };

        let unaffordable = requests.iter().map(|request| Request { budget: UNAFFORDABLE, ..request.clone() });
        let (empty_times, none) = one_by_one(server.as_ref(), &Vec::from_iter(unaffordable), self.phase)?;
        ensure!(none.iter().all(Vec::is_empty), "it found gifts that cost {UNAFFORDABLE:?}");

        eprintln!("{name}: median {} ms, 99th percentile {} ms; saturating", latency.p50_ms, latency.p99_ms);
        let (cpu_before, started) = (cpu_time(process)?, Instant::now());
        let answered = load(&connect, requests, CONNECTIONS, self.phase, None)?.len() as f64;
        let (qps, cpu) = (answered / started.elapsed().as_secs_f64(), cpu_time(process)? - cpu_before);

        eprintln!("{name}: {qps:.0} requests a second; open loop");
        let at_rate = |rate: f64| -> Result<OpenLoop> {
            Ok(OpenLoop { rate, latency: Latency::of(load(&connect, requests, CONNECTIONS, self.phase, Some(rate))?) })
        };
        let (open_loop, open_loop_half_capacity) = (at_rate(COMMON_RATE)?, at_rate((qps / 2.0).ceil())?);

        let (version, rss_mb) = (server.version()?, peak_memory_mb(process)?);
        drop(server);
        eprintln!("{name}: starting afresh to count its memory");
        let server = engine.serve()?;
        let ask_all = || one_by_one(server.as_ref(), requests, Duration::MAX).map(drop);

        Ok(Figures {
            version,
            memory_mb: working_memory_mb(server.process_id(), &engine.data_folder(), ask_all)?,
            empty: Latency::of(empty_times),
            latency,
            qps,
            cpu_ms: cpu.as_secs_f64() * 1_000.0 / answered,
            index_s: indexing.load.as_secs_f64(),
            merge_s: indexing.merge.as_secs_f64(),
            rss_mb,
            disk_mb: disk_mb(&engine.data_folder())?,
            kinds: Kind::ALL.into_iter().map(of_kind).collect(),
            open_loop,
            open_loop_half_capacity,
            answers: Checker(&self.snapshot).verdict(&self.timed.worded, &self.must_find, &answers)?,
            does_not: engine.does_not(),
        })
    }
}
