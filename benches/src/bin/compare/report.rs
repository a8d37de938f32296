//! The figures, as JSON and as a table.

use std::collections::BTreeMap;
use std::fmt;

use giftgenius_benches::measure::Latency;
use giftgenius_benches::workload::Kind;
use serde::Serialize;

use crate::check::Verdict;

const LABEL_WIDTH: usize = 44;
const CELL_WIDTH: usize = 20;

/// Requests sent on a schedule, each timed from its moment.
#[derive(Serialize)]
pub(crate) struct OpenLoop {
    pub(crate) rate: f64,
    #[serde(flatten)]
    pub(crate) latency: Latency,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    pub(crate) version: String,
    /// Over the wire, one request at a time.
    #[serde(flatten)]
    pub(crate) latency: Latency,
    /// At saturation, with the client on the same cores.
    pub(crate) qps: f64,
    /// The server's, per request at saturation.
    pub(crate) cpu_ms: f64,
    pub(crate) index_s: f64,
    /// Not part of `index_s`.
    pub(crate) merge_s: f64,
    /// The peak while serving, mapped pages included.
    pub(crate) rss_mb: f64,
    /// Its own memory and its files' cached pages, after a fresh start and every request once.
    pub(crate) memory_mb: f64,
    pub(crate) disk_mb: f64,
    /// The same requests with a budget that nothing fits.
    pub(crate) empty: Latency,
    pub(crate) kinds: BTreeMap<&'static str, Latency>,
    pub(crate) open_loop: OpenLoop,
    pub(crate) open_loop_half_capacity: OpenLoop,
    pub(crate) answers: Verdict,
    pub(crate) does_not: Vec<&'static str>,
}

pub(crate) type Measure = (&'static str, fn(&Figures) -> f64);

pub(crate) const HEADLINES: [Measure; 7] = [
    ("Median latency, ms", |figures| figures.latency.p50_ms),
    ("99th percentile latency, ms", |figures| figures.latency.p99_ms),
    ("Requests a second at saturation", |figures| figures.qps),
    ("Server CPU time per request, ms", |figures| figures.cpu_ms),
    ("Index time, s", |figures| figures.index_s),
    ("Memory with cached files, MB", |figures| figures.memory_mb),
    ("Disk, MB", |figures| figures.disk_mb),
];

#[derive(Serialize)]
pub(crate) struct Report {
    products: u64,
    cores: usize,
    processor: String,
    pub(crate) engines: BTreeMap<&'static str, Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) small_shop: Option<Box<Report>>,
}

/// At least three significant digits, for values from a tenth up.
pub(crate) fn rounded(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].into_iter().filter(|bound| value < *bound).count();
    format!("{value:.decimals$}")
}

fn both(latency: Latency) -> String {
    format!("{} / {}", rounded(latency.p50_ms), rounded(latency.p99_ms))
}

fn processor() -> Option<String> {
    let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, name) = text.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(name.trim().to_owned())
}

impl Report {
    pub(crate) fn new(products: u64) -> Self {
        Self {
            products,
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            processor: processor().unwrap_or_else(|| std::env::consts::ARCH.to_owned()),
            engines: BTreeMap::new(),
            small_shop: None,
        }
    }

    pub(crate) fn title(&self) -> String {
        format!("{} products on {} cores of {}", self.products, self.cores, self.processor)
    }

    fn row(&self, out: &mut fmt::Formatter<'_>, label: &str, cell: impl Fn(&Figures) -> String) -> fmt::Result {
        write!(out, "{label:LABEL_WIDTH$}")?;
        self.engines.values().try_for_each(|figures| write!(out, "{:>CELL_WIDTH$}", cell(figures)))?;
        writeln!(out)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\n\n{:LABEL_WIDTH$}", self.title(), "")?;
        self.engines.keys().try_for_each(|name| write!(out, "{name:>CELL_WIDTH$}"))?;
        writeln!(out)?;
        self.row(out, "Version", |figures| figures.version.clone())?;
        for (label, measure) in HEADLINES {
            self.row(out, label, |figures| rounded(measure(figures)))?;
        }
        self.row(out, "Peak resident memory, MB", |figures| rounded(figures.rss_mb))?;
        self.row(out, "Merging after the load, s", |figures| format!("{:.1}", figures.merge_s))?;
        writeln!(out, "\nMedian / 99th percentile, ms")?;
        for kind in Kind::ALL {
            self.row(out, &format!("  {}", kind.name()), |figures| both(figures.kinds[kind.name()]))?;
        }
        self.row(out, "  an empty answer", |figures| both(figures.empty))?;
        self.row(out, "  open loop at a common rate", |figures| both(figures.open_loop.latency))?;
        self.row(out, "    requests a second", |figures| rounded(figures.open_loop.rate))?;
        self.row(out, "  open loop at half of its capacity", |figures| both(figures.open_loop_half_capacity.latency))?;
        self.row(out, "    requests a second", |figures| rounded(figures.open_loop_half_capacity.rate))?;
        writeln!(out)?;
        self.row(out, "Answers checked", |figures| {
            format!("{} ({:.0}%)", figures.answers.checked, figures.answers.checked_share * 100.0)
        })?;
        self.row(out, "  wrong", |figures| figures.answers.wrong.to_string())?;
        self.row(out, "  empty", |figures| figures.answers.empty.to_string())?;
        for (name, figures) in self.engines.iter().filter(|(_, figures)| !figures.does_not.is_empty()) {
            writeln!(out, "\nHere {name} does not:")?;
            figures.does_not.iter().try_for_each(|work| writeln!(out, "  - {work}"))?;
        }
        self.small_shop.iter().try_for_each(|report| write!(out, "\n{report}"))
    }
}
