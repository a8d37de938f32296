//! Retrieval: the best products for each ask, and an exact count of all that match and pass the rules.

mod browse;
mod cursor;
mod matcher;
mod near;
mod scan;
mod score;
mod sieve;
mod single;
mod term;
mod top;

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::atomic::{self, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use giftgenius_catalog::PriceKey;
use giftgenius_taxonomy::OccasionId;

pub(crate) use self::matcher::FINENESS;
pub use self::matcher::Matcher;
pub use self::near::Near;
use self::scan::{Scanner, Task};
use crate::error::{At, Result};
use crate::segment::IndexSegment;
use crate::{Facts, ProductRef, Snapshot};

/// What the other asks that a product matches add to its relevance, at most.
const OTHER_ASKS: f32 = 0.15;

/// Searches under way in this process. While there are several, the cores are better spent on one each.
static SEARCHES: AtomicUsize = AtomicUsize::new(0);

/// What to look for. A hit's score is its relevance × its prior × `fit` × its occasion factor × its band's factor.
#[derive(Clone)]
pub struct Query<'a> {
    /// A product must match one, if there are any. Each gets its own list of hits.
    pub asks: Vec<Matcher>,
    pub require: Vec<Matcher>,
    pub avoid: Vec<Matcher>,
    pub exclude: Vec<ProductRef>,
    pub prices: RangeInclusive<PriceKey>,
    /// Factors for prices up to each bound, in rising order. Above the last, the factor is 1.
    pub bands: Vec<(PriceKey, f32)>,
    pub quantity: u32,
    pub max_lead_days: Option<u16>,
    /// An occasion, with the factor for a product that has no fit to it. A full fit has the factor 1.
    pub occasion: Option<(OccasionId, f32)>,
    /// How well products with these facts suit the recipient. 0 rules them out.
    pub fit: &'a (dyn Fn(&Facts) -> f32 + Sync),
    /// Each list holds this many of the best products, of the best ideas, and of the best that are no near copies.
    pub keep: usize,
    /// Finds [`Found::price_span`] over all variants, instead of counting each product once.
    pub spans_prices: bool,
    /// From how many scored documents other threads help. Waking one costs more than a small search.
    pub shared_from: u64,
}

impl Default for Query<'_> {
    /// Counts everything that is in stock.
    fn default() -> Self {
        Self {
            asks: Vec::new(),
            require: Vec::new(),
            avoid: Vec::new(),
            exclude: Vec::new(),
            prices: PriceKey(0)..=PriceKey::MAX,
            bands: Vec::new(),
            quantity: 1,
            max_lead_days: None,
            occasion: None,
            fit: &|_| 1.0,
            keep: 0,
            spans_prices: false,
            shared_from: 250_000,
        }
    }
}

impl Query<'_> {
    /// Whether a document has enough stock, and leaves in time.
    fn is_supplied(&self, index_segment: &IndexSegment, document: u32) -> bool {
        let supply = index_segment.columns.supplies[document as usize];
        supply.stock >= self.quantity && self.max_lead_days.is_none_or(|most| supply.lead_days <= most.into())
    }

    /// The relevance of a product that matches one ask with `strength`, and the others with `others` in all.
    #[inline(always)]
    pub fn relevance(strength: u8, others: u16) -> f32 {
        let others = f32::from(others.min(Matcher::FULL.into()));
        (f32::from(strength) + OTHER_ASKS * others) * (1.0 / f32::from(Matcher::FULL))
    }
}

/// A product at the price of its cheapest variant that can be bought as asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub product: ProductRef,
    /// The variant's place in the gift's list.
    pub variant: usize,
    pub price: PriceKey,
    pub score: f32,
    /// How strongly it matches the ask whose list it is in.
    pub strength: u8,
    /// Its giftability, with the shop's boost.
    pub prior: f32,
    pub idea: u16,
    pub copy_key: u32,
    category: u32,
    facts: u32,
    id_hash: u64,
}

impl Hit {
    /// The better first. Ties go to the cheaper, then by id, so that how the index is split never shows.
    pub fn rank(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then_with(|| (self.price, self.id_hash).cmp(&(other.price, other.id_hash)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    /// For each ask, or once if there are none: its hits, best first.
    pub lists: Vec<Vec<Hit>>,
    /// How many products match and pass the rules.
    pub total: u64,
    /// The lowest and the highest price that matches, if the query asked for them.
    pub price_span: Option<(PriceKey, PriceKey)>,
}

impl Found {
    fn widen(&mut self, price: PriceKey) {
        let (lowest, highest) = self.price_span.unwrap_or((price, price));
        self.price_span = Some((lowest.min(price), highest.max(price)));
    }
}

impl Snapshot {
    pub fn search(&self, query: &Query) -> Result<Found> {
        let tasks = (0..).zip(&self.layers).filter_map(|(number, layer)| Task::new(query, number, layer).transpose());
        let tasks: Vec<Task> = tasks.collect::<std::io::Result<_>>().at("the index".as_ref())?;
        let is_alone = SEARCHES.fetch_add(1, atomic::Ordering::Relaxed) == 0;
        let is_large = tasks.iter().map(Task::work).sum::<u64>() >= query.shared_from;
        let threads = if is_alone && is_large { rayon::current_num_threads().min(tasks.len()) } else { 1 };
        let (mut scanner, helpers) = self.run(query, tasks, threads);
        SEARCHES.fetch_sub(1, atomic::Ordering::Relaxed);
        for helper in helpers {
            scanner.found.total += helper.found.total;
            helper.found.price_span.into_iter().flat_map(<[_; 2]>::from).for_each(|price| scanner.found.widen(price));
            for (top, theirs) in scanner.tops.iter_mut().zip(helper.tops) {
                theirs.into_hits().iter().for_each(|hit| top.offer(hit));
            }
        }
        Ok(Found { lists: scanner.tops.into_iter().map(top::Top::into_hits).collect(), ..scanner.found })
    }

    /// The calling thread works too, so a helper that is slow to wake only takes fewer tasks.
    fn run<'a>(&self, query: &'a Query, tasks: Vec<Task<'a>>, threads: usize) -> (Scanner<'a>, Vec<Scanner<'a>>) {
        let queue = Mutex::new(tasks.into_iter());
        let work = || {
            let mut scanner = Scanner::new(query, self.taxonomy().idea_count());
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            std::iter::from_fn(next).for_each(|task| scanner.scan(task));
            scanner
        };
        if threads <= 1 {
            return (work(), Vec::new());
        }
        let mut helpers: Vec<Option<Scanner>> = (1..threads).map(|_| None).collect();
        let own = rayon::in_place_scope(|scope| {
            helpers.iter_mut().for_each(|helper| scope.spawn(|_| *helper = Some(work())));
            work()
        });
        (own, helpers.into_iter().flatten().collect())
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
