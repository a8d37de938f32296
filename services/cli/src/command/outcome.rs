//! An import's report, as a shop owner reads it.

use std::fmt::{self, Write};
use std::sync::Arc;

use giftgenius_catalog::{Currency, Gift, Language, clip};
use giftgenius_enrich::Estimate;
use giftgenius_feeds::Report;
use giftgenius_index::Recipe;
use giftgenius_taxonomy::{ShopProfile, Tagger, Taxonomy};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;

use super::enrichment::Enriched;

const EXAMPLES: usize = 3;
const NAMED: usize = 100;
const SAMPLES: usize = 5;
const SAMPLE_VARIANTS: usize = 4;

#[derive(Serialize)]
pub(crate) struct Named {
    id: String,
    title: String,
}

impl Named {
    /// Adds to a list until it is long enough to give an idea.
    pub(crate) fn add<'a>(list: &mut Vec<Self>, gifts: impl Iterator<Item = &'a Gift>) {
        let named = |gift: &Gift| Self { id: gift.id.0.clone(), title: gift.title(Language::EN).to_owned() };
        list.extend(gifts.take(NAMED.saturating_sub(list.len())).map(named));
    }
}

/// A product as it was understood.
#[derive(Serialize)]
pub(crate) struct Sample {
    #[serde(flatten)]
    gift: Gift,
    segments: Vec<String>,
}

impl Sample {
    /// A few of `gifts`, which stand for the whole shop.
    pub(crate) fn of(gifts: &[Gift], taxonomy: Arc<Taxonomy>) -> Vec<Self> {
        let mut tagger = Tagger::new(taxonomy.clone(), Arc::new(ShopProfile::of(gifts, &taxonomy)));
        let sample = |gift: &Gift| {
            let segments =
                tagger.tag(gift).tags.interests.into_iter().map(|one| taxonomy.interest(one.interest).id.clone());
            Self { gift: gift.clone(), segments: segments.collect() }
        };
        gifts.iter().step_by(gifts.len().div_ceil(SAMPLES).max(1)).map(sample).collect()
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gift = &self.gift;
        write!(out, "\n{}  {}", gift.id, gift.title(Language::EN))?;
        let fields = [
            ("about", Some(clip(gift.description(Language::EN), 100).replace('\n', " "))),
            ("category", gift.category.clone()),
            ("brand", gift.brand.clone()),
            ("ages", gift.ages.map(|ages| ages.to_string())),
            ("link", gift.url.clone()),
            ("picture", gift.images.first().cloned()),
            ("segments", Some(self.segments.join(", "))),
        ];
        for (name, value) in fields {
            value.filter(|value| !value.is_empty()).map(|value| write!(out, "\n    {name:9}{value}")).transpose()?;
        }
        for variant in gift.variants.iter().take(SAMPLE_VARIANTS) {
            let offer = variant.offer(Timestamp::now());
            let was = offer.list_price.map(|price| format!(" (was {price})")).unwrap_or_default();
            let stock = variant.stock.map_or("in stock".to_owned(), |count| format!("{count} in stock"));
            write!(out, "\n    variant  {}: {}{was}, {stock}  {}", variant.id, offer.price, variant.option_values())?;
        }
        match gift.variants.len().saturating_sub(SAMPLE_VARIANTS) {
            0 => Ok(()),
            more => write!(out, "\n    and {more} more variants"),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Outcome {
    #[serde(flatten)]
    pub(crate) report: Report,
    /// `None` in a dry run.
    pub(crate) generation: Option<u64>,
    /// Products, against the generation that was current. `None` if its ids are not at hand.
    added: Option<usize>,
    pub(crate) removed: Option<usize>,
    /// Some of them, in a dry run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) first_added: Vec<Named>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) first_removed: Vec<Named>,
    /// A dry run has found that the catalog would shrink too much.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) needs_force: bool,
    /// The settings and flags that were taken over from the last run.
    kept: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) enrich: Option<Enriched>,
    /// To a language model, were this not a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) would_send: Option<Estimate>,
    as_of: Timestamp,
    currency: Currency,
    rates_date: Option<Date>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) samples: Vec<Sample>,
}

impl Outcome {
    pub(crate) fn new(report: Report, recipe: &Recipe, changes: Option<(usize, usize)>, kept: Vec<String>) -> Self {
        let (added, removed) = changes.unzip();
        let (currency, rates_date) = (recipe.rates.catalog(), recipe.rates.date());
        Self {
            report,
            generation: None,
            added,
            removed,
            first_added: Vec::new(),
            first_removed: Vec::new(),
            needs_force: false,
            kept,
            enrich: None,
            would_send: None,
            as_of: recipe.as_of,
            currency,
            rates_date,
            samples: Vec::new(),
        }
    }

    /// Each cause with its count and examples, on lines of their own.
    pub(crate) fn causes_text(&self) -> String {
        let mut text = String::new();
        for summary in &self.report.causes {
            let _ = write!(text, "\n{:>7} {}", summary.count, summary.advice);
            for problem in self.report.examples(summary.cause).take(EXAMPLES) {
                let id = if problem.id.is_empty() { String::new() } else { format!(", {}", clip(&problem.id, 60)) };
                let _ = write!(text, "\n          {}, line {}{id}: {}", problem.file, problem.line, problem.message);
            }
        }
        text
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = &self.report;
        report.feeds.iter().try_for_each(|feed| writeln!(out, "Read {} as {}.", feed.file, feed.format))?;
        write!(out, "Found {} products with {} variants: ", report.products, report.variants)?;
        write!(
            out,
            "{} indexed, of which {} sold out, and {} skipped.",
            report.indexed, report.sold_out, report.skipped
        )?;
        if let Some((added, removed)) = self.added.zip(self.removed) {
            write!(out, "\nThat adds {added} and removes {removed}.")?;
        }
        if !self.kept.is_empty() {
            write!(out, "\nKept from the last run, unless you add --forget: {}.", self.kept.join(", "))?;
        }
        write!(out, "\nPrices are compared in {}", self.currency)?;
        self.rates_date.map(|date| write!(out, ", at the rates of {date}")).transpose()?;
        write!(out, ".{}", self.causes_text())?;
        if report.without_link > 0 {
            write!(
                out,
                "\n{:>7} have no link: set shop.product_url with {{id}} in it, or shop.url for a platform's export",
                report.without_link
            )?;
        }
        self.enrich.iter().try_for_each(|enriched| write!(out, "\n{enriched}"))?;
        self.would_send
            .iter()
            .try_for_each(|estimate| write!(out, "\nIt would send {estimate} to a language model."))?;
        report.warnings.iter().try_for_each(|warning| write!(out, "\nWarning: {warning}"))?;
        self.samples.iter().try_for_each(|sample| write!(out, "\n{sample}"))?;
        match self.generation {
            Some(number) => write!(out, "\nPublished generation {number}."),
            None => write!(out, "\n\nThis was a dry run; nothing was published."),
        }
    }
}
