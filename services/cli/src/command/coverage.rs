//! `coverage`

use std::path::PathBuf;

use anyhow::{Context, Result};
use giftgenius_catalog::clip;
use giftgenius_index::Role;
use giftgenius_recommender::{Coverage, CoverageRow, Demand, Miss, Recommender};
use giftgenius_storage::Need;
use serde::Serialize;

use super::heat_map;
use super::location::Location;
use crate::config::Config;
use crate::terminal::{print, print_json, table};

const IN_TERMINAL: usize = 15;
pub(crate) const SUGGESTIONS: &str = "Words to consider for your taxonomy file";
pub(crate) const SUGGESTION_COLUMNS: [&str; 4] = ["Word", "Products", "Example", "Closest segment"];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    location: Location,
    /// Also write a heat map to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// How many products that no segment claims to list in JSON and HTML
    #[arg(long, value_name = "COUNT", default_value_t = 500)]
    unclaimed: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub(crate) struct Findings {
    #[serde(flatten)]
    pub(crate) coverage: Coverage,
    /// What shoppers asked a server for and did not find.
    pub(crate) unmet: Vec<Miss>,
}

impl Findings {
    pub(crate) fn band_names(&self) -> Vec<String> {
        let tops = &self.coverage.band_tops;
        let last = tops.last().map_or("any".to_owned(), |top| format!("over {top}"));
        tops.iter().map(|top| format!("to {top}")).chain([last]).collect()
    }

    /// The interests with products, the fullest first, and those with none.
    pub(crate) fn stocked_and_empty(&self) -> (Vec<&CoverageRow>, Vec<&CoverageRow>) {
        let total = |row: &CoverageRow| row.counts.iter().sum::<u64>();
        let (mut stocked, empty): (Vec<_>, Vec<_>) = self.coverage.interests.iter().partition(|row| total(row) > 0);
        stocked.sort_by_key(|row| std::cmp::Reverse(total(row)));
        (stocked, empty)
    }

    pub(crate) fn unmet_rows(&self) -> impl Iterator<Item = [String; 3]> {
        self.unmet.iter().map(|miss| {
            let budget =
                miss.budget_up_to.map_or("any".to_owned(), |top| format!("up to {top} {}", self.coverage.currency));
            [miss.segment.clone(), budget, miss.requests.to_string()]
        })
    }

    pub(crate) fn suggestion_rows(&self) -> impl Iterator<Item = [String; 4]> {
        self.coverage.suggestions.iter().map(|one| {
            [
                one.word.clone(),
                one.products.to_string(),
                clip(&one.example, 60).to_owned(),
                one.segment.clone().unwrap_or_default(),
            ]
        })
    }

    fn show(&self) -> Result<()> {
        let (coverage, bands, (stocked, empty)) = (&self.coverage, self.band_names(), self.stocked_and_empty());
        let grid = |first: &str, rows: Vec<&CoverageRow>| {
            let header: Vec<&str> = [first].into_iter().chain(bands.iter().map(String::as_str)).collect();
            let cell = |count: &u64| if *count == 0 { "·".to_owned() } else { count.to_string() };
            table(&header, rows.into_iter().map(|row| [row.id.clone()].into_iter().chain(row.counts.iter().map(cell))))
        };
        print(format!("Gifts that can be bought, by price in {}\n{}", coverage.currency, grid("Segment", stocked)))?;
        print(grid("Age", coverage.ages.iter().collect()))?;
        print(format!(
            "\nNothing at any price: {}",
            empty.iter().map(|row| row.id.as_str()).collect::<Vec<_>>().join(", ")
        ))?;
        if !self.unmet.is_empty() {
            print(format!(
                "\nAsked for and not found\n{}",
                table(&["Segment", "Budget", "Requests"], self.unmet_rows().take(IN_TERMINAL))
            ))?;
        }
        print(format!("\nNo segment claims {} of {} products.", coverage.unclaimed_count, coverage.products))?;
        coverage
            .unclaimed
            .iter()
            .take(IN_TERMINAL)
            .try_for_each(|one| print(format!("  {}  {}", one.id, clip(&one.title, 90))))?;
        if coverage.suggestions.is_empty() {
            return Ok(());
        }
        print(format!("\n{SUGGESTIONS}\n{}", table(&SUGGESTION_COLUMNS, self.suggestion_rows().take(IN_TERMINAL))))
    }
}

pub(crate) fn run(args: &Args, config: &Config) -> Result<()> {
    let site = args.location.reach(config, Need::Current)?;
    let unmet = Demand::open(site.directory.root()).misses();
    let (snapshot, settings) = (site.open(Role::Follower)?.0.snapshot(), config.settings()?);
    let coverage = Recommender { snapshot: &snapshot, settings: &settings }.coverage(args.unclaimed)?;
    let findings = Findings { coverage, unmet };
    if let Some(path) = &args.html {
        std::fs::write(path, heat_map::page(&findings, &settings.name))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    if args.json { print_json(&findings) } else { findings.show() }
}
