//! Ways to load a server, and what the system says it used. The latter needs Linux's `/proc`.

use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use crate::workload::Request;

/// One kept-alive connection.
pub trait Client {
    /// The ids that the engine answers with.
    fn ask(&mut self, request: &Request) -> Result<Vec<String>>;
}

pub type Connect<'a> = &'a (dyn Fn() -> Result<Box<dyn Client>> + Sync);

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Latency {
    pub p50_ms: f64,
    pub p99_ms: f64,
}

impl Latency {
    pub fn of(times: impl IntoIterator<Item = Duration>) -> Self {
        let mut histogram = hdrhistogram::Histogram::<u64>::new(3).expect("three digits are allowed");
        times.into_iter().for_each(|time| histogram.record(time.as_micros() as u64).expect("the histogram grows"));
        let at = |quantile| histogram.value_at_quantile(quantile) as f64 / 1_000.0;
        Self { p50_ms: at(0.5), p99_ms: at(0.99) }
    }
}

/// Each request's time, one request at a time.
pub fn one_by_one(client: &mut dyn Client, requests: &[Request]) -> Result<Vec<Duration>> {
    let timed = |request| {
        let started = Instant::now();
        client.ask(request).map(|_| started.elapsed())
    };
    requests.iter().map(timed).collect()
}

/// Sends from several connections for a while. With a `rate`, each request has its moment, and its time counts from
/// then even if every connection was busy. With none, each connection sends as soon as it can.
pub fn load(
    connect: Connect,
    requests: &[Request],
    connections: usize,
    span: Duration,
    rate: Option<f64>,
) -> Result<Vec<Duration>> {
    let (next, started) = (AtomicUsize::new(0), Instant::now());
    let work = || {
        let (mut client, mut times) = (connect()?, Vec::new());
        loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let due = rate.map_or(started.elapsed(), |rate| Duration::from_secs_f64(number as f64 / rate));
            if due >= span {
                return Ok(times);
            }
            std::thread::sleep(due.saturating_sub(started.elapsed()));
            client.ask(&requests[number % requests.len()])?;
            times.push(started.elapsed() - due);
        }
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..connections).map(|_| scope.spawn(work)).collect();
        let times = threads.into_iter().map(|thread| thread.join().map_err(|_| anyhow!("a client panicked"))?);
        Ok(times.collect::<Result<Vec<_>>>()?.concat())
    })
}

/// User and system time of all of a process's threads.
pub fn cpu_time(process: u32) -> Result<Duration> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let ticks = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(2).map(str::parse::<u64>);
    // /proc counts in hundredths of a second.
    Ok(Duration::from_millis(ticks.sum::<Result<u64, _>>()? * 10))
}

fn status_mb(process: u32, field: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix(field)).context("the process has ended")?;
    Ok(kilobytes.trim_end_matches("kB").trim().parse::<f64>()? / 1_024.0)
}

/// The most that has been resident at once, mapped pages included.
pub fn peak_memory_mb(process: u32) -> Result<f64> {
    status_mb(process, "VmHWM:")
}

/// What a command prints for every file under a folder.
fn for_each_file(folder: &Path, command: &[&str]) -> Result<String> {
    let output = Command::new("find").arg(folder).args(["-type", "f", "-exec"]).args(command).arg(";").output()?;
    ensure!(output.stderr.is_empty(), "{}: {}", command[0], String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// A server's own memory after some work, with the pages of its files that the work has made the system cache. So it
/// is the same whether a server maps its files, reads from them or loads them.
pub fn working_memory_mb(process: u32, files: &Path, work: impl FnOnce() -> Result<()>) -> Result<f64> {
    for_each_file(files, &["sync", "{}"])?;
    for_each_file(files, &["dd", "if={}", "iflag=nocache", "count=0", "status=none"])?;
    work()?;
    let cached = for_each_file(files, &["fincore", "--bytes", "--noheadings", "--output=RES", "{}"])?;
    let cached = cached.split_whitespace().map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    Ok(status_mb(process, "RssAnon:")? + cached / 1_048_576.0)
}

pub fn disk_mb(path: &Path) -> Result<f64> {
    if path.is_dir() {
        std::fs::read_dir(path)?.map(|entry| disk_mb(&entry?.path())).sum()
    } else {
        Ok(path.metadata()?.len() as f64 / 1_048_576.0)
    }
}
