//! Retrieval: an exact count of all that match and pass the rules, and then the best products for each ask.

mod best;
mod browse;
mod part;
mod passing;
pub(crate) mod query;
pub(crate) mod score;
pub(crate) mod single;
mod task;
mod top;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use giftgenius_catalog::PriceKey;
use rayon::prelude::*;

use self::best::Field;
use self::passing::Passing;
use self::query::{Found, Hit, Query};
use self::task::Task;
use crate::error::{At, Result};
use crate::segment::records::{Facts, Fits};
use crate::snapshot::Snapshot;

/// Large searches under way in this process. While there are several, the cores are better spent on one each.
static SEARCHES: AtomicUsize = AtomicUsize::new(0);

struct LargeSearch {
    is_alone: bool,
}

impl LargeSearch {
    fn begin() -> Self {
        Self { is_alone: SEARCHES.fetch_add(1, Ordering::Relaxed) == 0 }
    }
}

impl Drop for LargeSearch {
    fn drop(&mut self) {
        SEARCHES.fetch_sub(1, Ordering::Relaxed);
    }
}

/// What one layer has.
#[derive(Default)]
struct Share<'a> {
    total: u64,
    price_span: Option<[PriceKey; 2]>,
    field: Option<Field<'a>>,
}

impl Snapshot {
    fn share<'a>(&'a self, query: &'a Query, number: usize, fits: &Arc<Fits>) -> io::Result<Share<'a>> {
        let (layer, lowest) = (&self.layers[number], query.prices.start().0.checked_sub(1));
        let start = lowest.map_or(0, |below| layer.index_segment.documents_up_to(PriceKey(below)));
        let range = start..layer.index_segment.documents_up_to(*query.prices.end());
        let task = Task::new(query, (number as u32, layer), &self.learnt, fits.clone(), None)?;
        let may_match =
            |task: &Task| !range.is_empty() && (task.asks.is_empty() || task.asks.iter().any(Option::is_some));
        let Some(task) = task.filter(may_match) else { return Ok(Share::default()) };
        let passing = Passing::of(&task, range);
        let price = |document: u32| PriceKey(layer.index_segment.columns.prices[document as usize]);
        let price_span = query.spans_prices.then(|| passing.ends()).flatten().map(|ends| ends.map(price));
        let total = passing.count();
        Ok(Share { total, price_span, field: (total > 0 && query.keep > 0).then(|| Field::new(task, passing)) })
    }

    pub fn search(&self, query: &Query) -> Result<Found> {
        let mut fits: Vec<Arc<Fits>> = Vec::with_capacity(self.layers.len());
        for group in
            self.layers.chunk_by(|one, next| Arc::ptr_eq(&one.index_segment.records, &next.index_segment.records))
        {
            let own = group[0].index_segment.records.fits(query.fit_key.map(|key| key.0), query.fit);
            fits.resize(fits.len() + group.len(), own);
        }
        let documents: usize = self.layers.iter().map(|layer| layer.index_segment.columns.prices.len()).sum();
        let large = (documents >= query.shared_from).then(LargeSearch::begin);
        let is_shared = large.as_ref().is_some_and(|own| own.is_alone);
        let share = |(number, fits)| self.share(query, number, fits);
        let shares: io::Result<Vec<Share>> = match is_shared {
            true => fits.par_iter().enumerate().map(share).collect(),
            false => fits.iter().enumerate().map(share).collect(),
        };
        let shares = shares.at("the index".as_ref())?;
        let prices = || shares.iter().filter_map(|share| share.price_span).flatten();
        let (total, price_span) = (shares.iter().map(|share| share.total).sum(), prices().min().zip(prices().max()));
        let fields: Vec<Field> = shares.into_iter().filter_map(|share| share.field).collect();
        let list = |ask: usize| if fields.is_empty() { Vec::new() } else { best::hits(&fields, ask, query.keep) };
        let lists = match query.asks.len() {
            several @ 2.. if is_shared => (0..several).into_par_iter().map(list).collect(),
            asks => (0..asks.max(1)).map(list).collect(),
        };
        Ok(Found { lists, total, price_span })
    }

    pub fn facts(&self, hit: &Hit) -> &Facts {
        &self.layers[hit.product.layer as usize].index_segment.records.dictionary.facts[hit.facts as usize]
    }

    /// The last step of a hit's category.
    pub fn category(&self, hit: &Hit) -> Option<&str> {
        let dictionary = &self.layers[hit.product.layer as usize].index_segment.records.dictionary;
        dictionary.categories.get(hit.category as usize).map(String::as_str)
    }
}
