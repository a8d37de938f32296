//! Reads feeds in two passes, so that memory does not grow with their size.
//!
//! The first pass spools rows to a scratch file and learns how each column is written. The second gathers each
//! product's rows, however far apart they were, and builds gifts on all cores.

mod curation;
mod describe;
mod product;
mod spool;
mod survey;
mod variant;

use std::path::Path;

use jiff::Timestamp;
use rayon::prelude::*;

pub use self::curation::Curation;
use self::product::{Builder, Built};
use self::spool::{Spool, SpoolWriter};
use self::survey::Survey;
use crate::{CatalogError, Currency, FeedOptions, FeedSummary, Gift, Progress, Rates, Report, feed};

/// Gifts are built and handed on in batches of about this many bytes of rows.
const BATCH_BYTES: u64 = 8 << 20;

/// Feeds that have been read but not yet turned into gifts.
pub struct Import {
    spool: Spool,
    surveys: Vec<Survey>,
    feeds: Vec<FeedSummary>,
    as_of: Timestamp,
}

impl Import {
    /// Reads files and HTTP(S) URLs, keeping about their size in scratch space under `scratch`.
    pub fn read(
        feeds: &[String],
        options: &FeedOptions,
        scratch: &Path,
        progress: &dyn Progress,
    ) -> Result<Self, CatalogError> {
        let mut spool = SpoolWriter::new(scratch)?;
        let (mut surveys, mut summaries, mut as_of) = (Vec::new(), Vec::new(), Timestamp::now());
        for (place, source) in feeds.iter().enumerate() {
            let file = feed::display_name(source);
            let mut survey = Survey::new(source, options);
            let origin = feed::read(source, options, progress, &mut |row| {
                survey.observe(&row);
                spool.push(place, &row)
            });
            let origin =
                origin.and_then(|origin| survey.check().map(|()| origin)).map_err(|fault| fault.in_file(&file))?;
            survey.format = origin.format;
            survey.unread = origin.warnings;
            as_of = as_of.min(origin.time);
            summaries.push(FeedSummary { file, format: origin.format });
            surveys.push(survey);
        }
        Ok(Self { spool: spool.finish()?, surveys, feeds: summaries, as_of })
    }

    /// The first feed's most common currency.
    pub fn main_currency(&self) -> Option<Currency> {
        self.surveys.first()?.main_currency()
    }

    /// Without the passwords and queries of URLs.
    pub fn feed_names(&self) -> Vec<String> {
        self.feeds.iter().map(|feed| feed.file.clone()).collect()
    }

    /// The time of the oldest feed: its file's, or the start of its download.
    pub fn as_of(&self) -> Timestamp {
        self.as_of
    }

    /// Builds the gifts and passes them to `take` in the feeds' order. Fails if a feed has nothing usable.
    pub fn gifts<E: From<CatalogError>>(
        self,
        curation: &Curation,
        rates: &Rates,
        progress: &dyn Progress,
        mut take: impl FnMut(Vec<Gift>) -> Result<(), E>,
    ) -> Result<Report, E> {
        let builder = Builder { surveys: &self.surveys, feeds: &self.feeds, curation, rates };
        let mut report = Report { feeds: self.feeds.clone(), ..Report::default() };
        let mut used = vec![false; self.feeds.len()];
        progress.begin("checking", self.spool.rows());
        for batch in self.spool.batches(BATCH_BYTES) {
            let built = batch.par_iter().map(|group| Ok(builder.build(self.spool.load(group)?)));
            let mut gifts = Vec::with_capacity(batch.len());
            for built in built.collect::<Result<Vec<Built>, CatalogError>>()? {
                report.products += built.products;
                report.variants += built.variants;
                built.problems.into_iter().for_each(|problem| report.add(problem));
                if let Some((feed, gift)) = built.gift {
                    used[feed] = true;
                    report.indexed += 1;
                    report.sold_out += u64::from(!gift.variants.iter().any(|variant| variant.has_stock(1)));
                    report.without_link += u64::from(gift.url.is_none());
                    report.without_cart_id +=
                        u64::from(gift.variants.iter().any(|variant| variant.cart_number().is_none()));
                    gifts.push(gift);
                }
            }
            progress.advance(batch.iter().map(|group| group.len() as u64).sum());
            take(gifts)?;
        }
        report.skipped = report.products - report.indexed;
        report.causes.sort_by_key(|summary| std::cmp::Reverse(summary.count));
        if let Some(feed) = used.iter().position(|used| !used) {
            return Err(nothing_usable(&report, &self.feeds[feed].file).into());
        }
        for (survey, feed) in self.surveys.iter().zip(&self.feeds) {
            report.warnings.extend(survey.warnings().into_iter().map(|warning| format!("{}: {warning}", feed.file)));
        }
        report.warnings.extend(rates.staleness(jiff::Zoned::now().date()));
        Ok(report)
    }
}

fn nothing_usable(report: &Report, file: &str) -> CatalogError {
    let mut message = String::from("it holds no usable product");
    for summary in &report.causes {
        if let Some(example) = report.examples(summary.cause).find(|problem| problem.file == file) {
            message +=
                &format!("\n  {} {} (line {}: {})", summary.count, summary.advice, example.line, example.message);
        }
    }
    CatalogError::File { file: file.to_owned(), line: None, message }
}
