//! `reindex`: from a shop's exports to a published generation.

use anyhow::{Context, Result, anyhow};
use giftgenius_catalog::{ColumnMap, Currency, DecimalMark, FeedOptions, Import, Language, Progress, Rates};
use giftgenius_embeddings::{DEFAULT_MODEL, Model};
use giftgenius_index::{IndexDirectory, IndexError, Recipe};
use giftgenius_orders::Checkout;
use giftgenius_storage::Need;
use giftgenius_taxonomy::Taxonomy;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::location::{Location, Site};
use super::report::{Outcome, Sample};
use crate::config::Config;
use crate::terminal::{Bar, print, print_json};

const SAMPLES: usize = 5;

/// How to read feeds. Each flag overrules its setting in `[feed]` or `[semantic]`.
#[derive(clap::Args, Default)]
pub(crate) struct Reading {
    /// The currency of prices that name none
    #[arg(long, value_name = "CODE")]
    currency: Option<Currency>,
    /// The text's encoding, such as windows-1251, where the file does not declare one [default: utf-8]
    #[arg(long)]
    encoding: Option<String>,
    /// Names the column that holds a field, as in title=Name; may be repeated
    #[arg(long, value_name = "FIELD=COLUMN")]
    map: Vec<ColumnMap>,
    /// point or comma, for prices such as 1.299 that could be read either way
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<DecimalMark>,
    /// Also read products with a sentence model, which is downloaded the first time
    #[arg(long)]
    semantic: bool,
    /// The model for --semantic: a Hugging Face id or a folder [default: Xenova/all-MiniLM-L6-v2]
    #[arg(long, value_name = "ID|DIR")]
    model: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or HTTP(S) URLs, which together are the whole catalog
    #[arg(value_name = "FEED", required_unless_present = "rates_only")]
    feeds: Vec<String>,
    /// The index: a directory, or s3://BUCKET/PREFIX
    #[arg(long, value_name = "DIR", env = "GIFTGENIUS_INDEX", required_unless_present = "dry_run")]
    index: Option<std::path::PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// The moment that the feed describes; later live updates stay [default: the file's time, or the download's]
    #[arg(long, value_name = "TIME")]
    as_of: Option<String>,
    /// Show the report and a few products as they were understood, and publish nothing
    #[arg(long)]
    dry_run: bool,
    /// Publish even if the catalog shrinks by more than half
    #[arg(long)]
    force: bool,
    /// Publish the current catalog again with fresh exchange rates
    #[arg(long, conflicts_with_all = ["feeds", "dry_run", "as_of"])]
    rates_only: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Reading {
    /// The model and its name, if one is asked for.
    fn model<'a>(&'a self, config: &'a Config, bar: &dyn Progress) -> Result<Option<(Model, &'a str)>> {
        if !self.semantic && self.model.is_none() && !config.semantic.enabled {
            return Ok(None);
        }
        let name = self.model.as_deref().or(config.semantic.model.as_deref()).unwrap_or(DEFAULT_MODEL);
        Ok(Some((Model::load(&giftgenius_embeddings::fetch(name, &config.model_cache()?, bar)?)?, name)))
    }

    fn options(&self, config: &Config) -> Result<FeedOptions> {
        let feed = &config.feed;
        let mapped = feed
            .map
            .iter()
            .map(|(field, column)| format!("{field}={column}").parse().map_err(|fault| anyhow!("feed.map: {fault}")));
        let mark =
            feed.decimal_mark.as_ref().map(|mark| mark.parse().map_err(|fault| anyhow!("feed.decimal_mark: {fault}")));
        Ok(FeedOptions {
            currency: self.currency.or(feed.currency),
            encoding: self.encoding.clone().or(feed.encoding.clone()),
            columns: if self.map.is_empty() { mapped.collect::<Result<_>>()? } else { self.map.clone() },
            decimal_mark: self.decimal_mark.or(mark.transpose()?),
        })
    }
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

/// One import.
pub(crate) struct Job<'a> {
    pub(crate) feeds: &'a [String],
    pub(crate) reading: &'a Reading,
    pub(crate) config: &'a Config,
    pub(crate) as_of: Option<Timestamp>,
    pub(crate) force: bool,
}

impl Job<'_> {
    fn read(
        &self,
        directory: Option<&IndexDirectory>,
        scratch: &std::path::Path,
        bar: &dyn Progress,
    ) -> Result<(Import, Recipe)> {
        let (config, shop_taxonomy) = (self.config, self.config.shop_taxonomy()?);
        Taxonomy::load(shop_taxonomy.as_ref())?;
        let import = Import::read(self.feeds, &self.reading.options(config)?, scratch, bar)?;
        let kept = directory.and_then(IndexDirectory::current_manifest).map(|manifest| manifest.recipe.rates.catalog());
        let currency = config.currency.catalog.or(kept).or(import.main_currency()).unwrap_or(Currency::USD);
        let recipe = Recipe {
            feeds: import.feed_names(),
            shop_taxonomy,
            ..Recipe::new(self.as_of.unwrap_or(import.as_of()), Rates::load(currency, &config.rate_sources())?)
        };
        Ok((import, recipe))
    }

    pub(crate) fn publish(&self, directory: &IndexDirectory) -> Result<Outcome> {
        let (writer, bar) = (directory.lock()?, Bar::new());
        let model = self.reading.model(self.config, &bar)?;
        let (import, recipe) = self.read(Some(directory), writer.scratch(), &bar)?;
        let mut build = match (model, self.config.semantic.languages.as_slice()) {
            (None, _) => writer.begin(recipe.clone())?,
            (Some((model, name)), []) => writer.begin_with_model(recipe.clone(), model, name, &[Language::En])?,
            (Some((model, name)), languages) => writer.begin_with_model(recipe.clone(), model, name, languages)?,
        };
        let report = import.gifts(&self.config.curation()?, &recipe.rates, &bar, |gifts| build.add(gifts))?;
        let mut outcome = self.outcome(report, &recipe);
        match build.publish(self.force, &bar) {
            Err(error @ IndexError::Shrinks { .. }) => {
                return Err(anyhow!("{}: {error}{}", recipe.feeds.join(", "), outcome.causes_text()));
            }
            published => outcome.generation = Some(published?),
        }
        Ok(outcome)
    }

    fn rehearse(&self, directory: Option<&IndexDirectory>) -> Result<Outcome> {
        let (scratch, bar) = (tempfile::tempdir()?, Bar::new());
        let (import, recipe) = self.read(directory, scratch.path(), &bar)?;
        let mut first = Vec::new();
        let report = import.gifts(&self.config.curation()?, &recipe.rates, &bar, |gifts| {
            let room = SAMPLES - first.len();
            first.extend(gifts.iter().step_by(gifts.len().div_ceil(SAMPLES).max(1)).take(room).cloned());
            anyhow::Ok(())
        })?;
        let mut outcome = self.outcome(report, &recipe);
        outcome.samples = Sample::of(&first, Taxonomy::load(recipe.shop_taxonomy.as_ref())?);
        let old = directory.and_then(IndexDirectory::current_manifest).map_or(0, |manifest| manifest.products);
        if outcome.report.indexed * 2 < old && !self.force {
            outcome.report.warnings.push(IndexError::Shrinks { old, new: outcome.report.indexed }.to_string());
        }
        Ok(outcome)
    }

    fn outcome(&self, mut report: giftgenius_catalog::Report, recipe: &Recipe) -> Outcome {
        let without_cart = match self.config.orders.as_ref().map(|orders| orders.checkout) {
            None => 0,
            Some(Checkout::ProductPage) => report.indexed,
            Some(_) => report.without_cart_id,
        };
        if without_cart > 0 {
            report.warnings.push(format!(
                "orders for {without_cart} products will link to the product's page and not to a filled cart; that needs \
                 orders.checkout = \"shopify\" or \"woocommerce\", and the platform's numeric variant ids in the feed"
            ));
        }
        Outcome::new(report, recipe)
    }
}

fn refresh_rates(site: &mut Site, args: &Args, config: &Config) -> Result<()> {
    let manifest = site.directory.current_manifest().ok_or_else(|| site.missing())?;
    let rates =
        Rates::load(config.currency.catalog.unwrap_or(manifest.recipe.rates.catalog()), &config.rate_sources())?;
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
    let need = if args.rates_only { Need::Current } else { Need::Reusable };
    let mut site = args.index.clone().map(|index| Location { index }.reach(config, need)).transpose()?;
    let as_of = args.as_of.as_deref().map(|text| moment(text, config.curation()?.timezone)).transpose()?;
    let job = Job { feeds: &args.feeds, reading: &args.reading, config, as_of, force: args.force };
    let outcome = match &mut site {
        Some(site) if args.rates_only => return refresh_rates(site, args, config),
        Some(site) if !args.dry_run => {
            job.publish(&site.directory).and_then(|outcome| site.publish().map(|()| outcome))?
        }
        site => job.rehearse(site.as_ref().map(|site| &site.directory))?,
    };
    if args.json { print_json(&outcome) } else { print(outcome) }
}
