//! `coverage`

use std::path::PathBuf;

use anyhow::{Context, Result};
use giftgenius_catalog::clip;
use giftgenius_events::Miss;
use giftgenius_index::Role;
use giftgenius_recommender::{Coverage, CoverageRow, Recommender};
use giftgenius_storage::Need;
use serde::Serialize;

use super::location::Location;
use super::report::{MISS_COLUMNS, miss_row, read_events};
use crate::config::Config;
use crate::terminal::{print, print_json, table};

const IN_TERMINAL: usize = 15;
const SUGGESTIONS: &str = "Words to consider for your taxonomy file";
const SUGGESTION_COLUMNS: [&str; 4] = ["Word", "Products", "Example", "Closest segment"];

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
struct Findings {
    #[serde(flatten)]
    coverage: Coverage,
    /// What shoppers asked a server for and did not find.
    unmet: Vec<Miss>,
}

impl Findings {
    fn unmet_rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.unmet.iter().map(|miss| miss_row(miss, self.coverage.heat.currency.code()))
    }

    fn page(&self, shop: &str) -> String {
        let (coverage, title) = (
            &self.coverage,
            if shop.is_empty() { "Gift coverage".to_owned() } else { format!("Gift coverage of {shop}") },
        );
        let unclaimed = coverage
            .unclaimed
            .iter()
            .map(|one| vec![one.id.clone(), one.title.clone(), one.category.clone().unwrap_or_default()]);
        let unclaimed_heading =
            format!("No segment claims {} of {} products", coverage.unclaimed_count, coverage.products);
        let tables: [giftgenius_console::Listing; 3] = [
            ("What shoppers wanted", &MISS_COLUMNS, self.unmet_rows().take(50).collect()),
            (SUGGESTIONS, &SUGGESTION_COLUMNS, self.suggestion_rows().map(Vec::from).collect()),
            (&unclaimed_heading, &["Id", "Title", "Category"], unclaimed.collect()),
        ];
        giftgenius_console::coverage_file(&title, &coverage.heat, &tables)
    }

    fn suggestion_rows(&self) -> impl Iterator<Item = [String; 4]> {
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
        let (coverage, heat) = (&self.coverage, &self.coverage.heat);
        let (bands, (stocked, empty)) = (heat.band_names(), heat.stocked_and_empty());
        let grid = |first: &str, rows: Vec<&CoverageRow>| {
            let header: Vec<&str> = [first].into_iter().chain(bands.iter().map(String::as_str)).collect();
            let cell = |count: &u64| if *count == 0 { "·".to_owned() } else { count.to_string() };
            table(&header, rows.into_iter().map(|row| [row.id.clone()].into_iter().chain(row.counts.iter().map(cell))))
        };
        print(format!("Gifts that can be bought, by price in {}\n{}", heat.currency, grid("Segment", stocked)))?;
        print(grid("Age", heat.ages.iter().collect()))?;
        print(format!(
            "\nNothing at any price: {}",
            empty.iter().map(|row| row.id.as_str()).collect::<Vec<_>>().join(", ")
        ))?;
        if !self.unmet.is_empty() {
            print(format!("\n{}", table(&MISS_COLUMNS, self.unmet_rows().take(IN_TERMINAL))))?;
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
    let unmet = read_events(&site, config, async |store| store.unmet().await);
    let unmet = unmet.inspect_err(|error| tracing::warn!("{error:#}")).ok().flatten().unwrap_or_default();
    let (snapshot, settings) = (site.open(Role::Follower)?.0.snapshot(), config.settings()?);
    let coverage = Recommender { snapshot: &snapshot, settings: &settings }.coverage(args.unclaimed)?;
    let findings = Findings { coverage, unmet };
    if let Some(path) = &args.html {
        std::fs::write(path, findings.page(&settings.name))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    if args.json { print_json(&findings) } else { findings.show() }
}
