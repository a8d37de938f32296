//! `report`: the figures of the console's overview.

use anyhow::{Context, Result, anyhow};
use giftgenius_events::{Count, Miss, Report, Store};
use giftgenius_storage::Need;
use jiff::civil::Date;

use super::location::{Location, Site};
use crate::config::Config;
use crate::listen::runtime;
use crate::terminal::{print, print_json, table};

const IN_TERMINAL: usize = 10;
pub(crate) const MISS_COLUMNS: [&str; 3] = ["Asked for and not found", "Budget", "Requests"];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// The first day, as YYYY-MM-DD [default: 29 days before the last]
    #[arg(long, value_name = "DAY")]
    from: Option<Date>,
    /// The last day [default: today, at the shop]
    #[arg(long, value_name = "DAY")]
    to: Option<Date>,
    /// Print JSON, with each day's figures
    #[arg(long)]
    json: bool,
}

pub(crate) fn miss_row(miss: &Miss, currency: &str) -> Vec<String> {
    let budget = miss.budget_up_to.map_or("any".to_owned(), |top| format!("up to {top} {currency}"));
    vec![
        miss.segment.clone() + &miss.life_stage.as_ref().map(|stage| format!(" ({stage})")).unwrap_or_default(),
        budget,
        miss.requests.to_string(),
    ]
}

/// `None` if nothing has been recorded.
pub(crate) fn read_events<T>(
    site: &Site,
    config: &Config,
    read: impl AsyncFnOnce(&Store) -> Result<T, giftgenius_events::DatabaseError>,
) -> Result<Option<T>> {
    let settings = site.event_settings(config)?;
    let read = || {
        runtime()?.block_on(async { read(&Store::open(&settings).await?).await }).context("cannot read events.database")
    };
    settings.may_hold_events().then(read).transpose()
}

fn show(report: &Report) -> Result<()> {
    let (figures, currency) = (&report.figures, report.currency);
    print(format!("From {} to {}", report.from, report.to))?;
    let lines = [
        ("requests", figures.requests.to_string()),
        ("empty", figures.empty.to_string()),
        ("clicks", figures.clicks.to_string()),
        ("orders", format!("{}, for {} {currency}", figures.orders, figures.ordered)),
        ("revenue", format!("{} {currency}, from those that are marked paid", figures.revenue)),
    ];
    lines.iter().try_for_each(|(name, value)| print(format!("  {name:10}{value}")))?;
    let budget = format!("Budget, up to {currency}");
    for (name, counts) in [("Interest", &report.interests), ("Occasion", &report.occasions), (&budget, &report.budgets)]
    {
        let rows = counts.iter().take(IN_TERMINAL).map(|Count { name, requests }| [name.clone(), requests.to_string()]);
        (!counts.is_empty()).then(|| print(table(&[name, "Requests"], rows))).transpose()?;
    }
    let mut misses: Vec<&Miss> = report.not_found.iter().chain(&report.words_not_found).collect();
    misses.sort_by_key(|miss| std::cmp::Reverse(miss.requests));
    if misses.is_empty() {
        Ok(())
    } else {
        print(table(&MISS_COLUMNS, misses.iter().take(IN_TERMINAL).map(|miss| miss_row(miss, currency))))
    }
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let site = args.location.reach(config, Need::Manifests)?;
    let rates = site.directory.current_manifest().ok_or_else(|| site.missing())?.recipe.rates;
    // With no settings named, the shop's day may already be tomorrow.
    let today = match config.shop.timezone {
        Some(_) => config.settings()?.today(),
        None => config.completed_by(&super::memory::Memory::of(&site.directory).settings)?.0.settings()?.today(),
    };
    let period = Report::period(args.from, args.to, today).map_err(|fault| anyhow!(fault))?;
    let report = read_events(&site, config, async |store| store.report(&period, &rates).await)?;
    let report = report.unwrap_or_else(|| Report::blank(&period, &rates));
    if args.json { print_json(&report) } else { show(&report) }
}
