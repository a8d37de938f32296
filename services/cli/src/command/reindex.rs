//! `reindex`: from a shop's exports to a published generation.

use anyhow::{Context, Result};
use giftgenius_storage::Need;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::flags::Flags;
use super::job::Job;
use super::location::{Location, Site};
use super::memory::Memory;
use crate::config::Config;
use crate::terminal::{Bar, print, print_json};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or HTTP(S) URLs, which together are the whole catalog
    #[arg(value_name = "FEED", required_unless_present = "rates_only")]
    feeds: Vec<String>,
    /// The index: a directory, or s3://BUCKET/PREFIX
    #[arg(long, value_name = "DIR", env = "GIFTGENIUS_INDEX", required_unless_present = "dry_run")]
    index: Option<std::path::PathBuf>,
    #[command(flatten)]
    flags: Flags,
    /// The moment that the feed describes; later live updates stay [default: the file's time, or Last-Modified]
    #[arg(long, value_name = "TIME")]
    as_of: Option<String>,
    /// Show the report and a few products as they were understood, and publish nothing
    #[arg(long)]
    dry_run: bool,
    /// Publish even if the catalog shrinks by more than a quarter
    #[arg(long)]
    force: bool,
    /// Take over none of the last run's settings and flags
    #[arg(long)]
    forget: bool,
    /// For a server's own runs: publish no feed that is unchanged
    #[arg(long, hide = true)]
    scheduled: bool,
    /// Publish the current catalog again with fresh exchange rates
    #[arg(long, conflicts_with_all = ["feeds", "dry_run", "as_of"])]
    rates_only: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

fn moment(text: &str, zone: TimeZone) -> Result<Timestamp> {
    let local = || text.parse::<jiff::civil::DateTime>()?.to_zoned(zone).map(|moment| moment.timestamp());
    let moment = text.parse().or_else(|_| local()).ok();
    let moment = moment.with_context(|| format!("--as-of is {text:?}; give a time such as 2026-12-01T09:30:00Z"))?;
    // Every live update until then would be lost to the feed.
    anyhow::ensure!(
        moment <= Timestamp::now() + SignedDuration::from_mins(5),
        "--as-of is {text}, in the future; give the time of the export"
    );
    Ok(moment)
}

fn refresh_rates(site: &mut Site, args: &Args, config: &Config) -> Result<()> {
    let manifest = site.directory.current_manifest().ok_or_else(|| site.missing())?;
    let inherits = !config.origin.has_file && !args.forget;
    let config = &if inherits { config.completed_by(&Memory::of(&site.directory).settings)?.0 } else { config.clone() };
    let names_none = config.currency.rates.is_none() && manifest.recipe.rates.date().is_some();
    anyhow::ensure!(
        !inherits || !names_none || args.scheduled || config.currency.indicative,
        "the served rates came from a file; name it with --config, or add --forget to drop them"
    );
    let rates = config.rate_sources().load(config.currency.catalog.unwrap_or(manifest.recipe.rates.catalog()))?;
    let (date, warning) = (rates.date(), rates.staleness(jiff::Zoned::now().date()));
    let generation = site.directory.lock()?.change_rates(rates, &Bar::new())?;
    site.publish()?;
    if args.json {
        return print_json(
            &serde_json::json!({ "generation": generation, "ratesDate": date, "warnings": Vec::from_iter(warning) }),
        );
    }
    warning.map(|warning| print(format!("Warning: {warning}"))).transpose()?;
    print(generation.map_or("The rates have not changed.".into(), |number| {
        format!("Published generation {number} with the new rates.")
    }))
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let need = if args.rates_only || args.dry_run { Need::Current } else { Need::Reusable };
    let mut site = args.index.clone().map(|index| Location { index }.reach(config, need)).transpose()?;
    let as_of = args.as_of.as_deref().map(|text| moment(text, config.curation()?.timezone)).transpose()?;
    let job = Job { feeds: &args.feeds, flags: &args.flags, config, as_of, force: args.force, forget: args.forget };
    let outcome = match &mut site {
        Some(site) if args.rates_only => return refresh_rates(site, args, config),
        Some(site) if args.scheduled => match job.publish_if_changed(site)? {
            Some(outcome) => site.publish().map(|()| outcome)?,
            None => return site.fetch().and_then(|()| refresh_rates(site, args, config)),
        },
        Some(site) if !args.dry_run => job.publish(site).and_then(|outcome| site.publish().map(|()| outcome))?,
        site => job.rehearse(site.as_ref().map(|site| &site.directory))?,
    };
    if args.json { print_json(&outcome) } else { print(outcome) }
}
