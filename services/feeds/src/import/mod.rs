//! Reads feeds in two passes, so that memory does not grow with their size.
//!
//! The first pass spools rows to a scratch file and learns how each column is written. The second gathers each
//! product's rows, however far apart they were, and builds gifts on all cores.

mod describe;
mod family;
mod links;
mod product;
pub(crate) mod pushed;
mod spool;
mod survey;
mod unmatched;
mod variant;

use std::path::Path;

use giftgenius_catalog::{Curation, Currency, Gift, Progress, Rates};
use jiff::Timestamp;
use rayon::prelude::*;

use self::product::{Builder, Built};
use self::spool::{Spool, SpoolWriter};
use self::survey::Survey;
use self::unmatched::Unmatched;
use crate::error::FeedError;
use crate::options::FeedOptions;
use crate::read::read;
use crate::report::{FeedSummary, Report};
use crate::source::display_name;

/// Gifts are built and handed on in batches of about this many bytes of rows.
const BATCH_BYTES: u64 = 8 << 20;

/// Feeds that have been read but not yet turned into gifts.
pub struct Import {
    spool: Spool,
    surveys: Vec<Survey>,
    feeds: Vec<FeedSummary>,
    sources: Vec<Source>,
}

/// What tells one export from another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    /// The file's time, or a download's `Last-Modified`, or else its start.
    pub time: Timestamp,
    /// Of its bytes.
    pub digest: u64,
}

impl Import {
    /// Reads files and HTTP(S) URLs, each in its own way, keeping about their size in scratch space under `scratch`.
    pub fn read(feeds: &[(String, FeedOptions)], scratch: &Path, progress: &dyn Progress) -> Result<Self, FeedError> {
        let mut spool = SpoolWriter::new(scratch)?;
        let (mut surveys, mut summaries, mut sources) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (source, options)) in feeds.iter().enumerate() {
            let file = display_name(source);
            let mut survey = Survey::new(source, options);
            let origin = read(source, options, progress, &mut |row| {
                survey.observe(&row);
                spool.push(place, &row)
            });
            let origin =
                origin.and_then(|origin| survey.check().map(|()| origin)).map_err(|fault| fault.in_file(&file))?;
            sources.push(Source { time: origin.time, digest: origin.digest });
            summaries.push(FeedSummary { file, format: origin.notes.format });
            survey.notes = origin.notes;
            surveys.push(survey);
        }
        Ok(Self { spool: spool.finish()?, surveys, feeds: summaries, sources })
    }

    /// The first feed's most common currency.
    pub fn main_currency(&self) -> Option<Currency> {
        self.surveys.iter().find_map(Survey::main_currency)
    }

    /// Without the passwords and queries of URLs.
    pub fn feed_names(&self) -> Vec<String> {
        self.feeds.iter().map(|feed| feed.file.clone()).collect()
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Builds the gifts and passes them to `take` in the feeds' order. Fails if a feed has nothing usable.
    pub fn gifts<E: From<FeedError>>(
        self,
        curation: &Curation,
        rates: &Rates,
        progress: &dyn Progress,
        mut take: impl FnMut(Vec<Gift>) -> Result<(), E>,
    ) -> Result<Report, E> {
        let unmatched = Unmatched::of(curation);
        let builder = Builder { surveys: &self.surveys, feeds: &self.feeds, curation, rates, unmatched: &unmatched };
        let mut report = Report { feeds: self.feeds.clone(), ..Report::default() };
        let (mut used, mut uncounted) = (vec![false; self.feeds.len()], vec![0_u64; self.feeds.len()]);
        progress.begin("checking", self.spool.rows());
        for batch in self.spool.batches(BATCH_BYTES) {
            let built = batch.par_iter().map(|group| Ok(builder.build(self.spool.load(group)?)));
            let mut gifts = Vec::with_capacity(batch.len());
            for built in built.collect::<Result<Vec<Built>, FeedError>>()? {
                report.products += built.products;
                report.variants += built.variants;
                built.problems.into_iter().for_each(|problem| report.add(problem));
                if let Some((feed, gift)) = built.gift {
                    built.amended_by.into_iter().chain([feed]).for_each(|feed| used[feed] = true);
                    uncounted[feed] += u64::from(built.is_uncounted);
                    report.indexed += 1;
                    report.sold_out += u64::from(!gift.variants.iter().any(|variant| variant.has_stock(1)));
                    report.without_link += u64::from(gift.url.is_none());
                    report.without_cart_id +=
                        u64::from(gift.variants.iter().any(|variant| variant.cart_number().is_none()));
                    gifts.push(Gift { feed: feed as u16, ..gift });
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
        for ((survey, feed), uncounted) in self.surveys.iter().zip(&self.feeds).zip(uncounted) {
            let warnings = survey.warnings(uncounted).into_iter();
            report.warnings.extend(warnings.map(|warning| format!("{}: {warning}", feed.file)));
        }
        report.warnings.extend(unmatched.warnings());
        report.warnings.extend(rates.staleness(jiff::Zoned::now().date()));
        Ok(report)
    }
}

fn nothing_usable(report: &Report, file: &str) -> FeedError {
    let mut message = String::from("it holds no usable product");
    for summary in &report.causes {
        if let Some(example) = report.examples(summary.cause).find(|problem| problem.file == file) {
            message +=
                &format!("\n  {} {} (line {}: {})", summary.count, summary.advice, example.line, example.message);
        }
    }
    FeedError::File { file: file.to_owned(), line: None, message }
}
