//! What a search is given, and what it finds.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use giftgenius_catalog::PriceKey;
use giftgenius_learning::Key;
use giftgenius_taxonomy::OccasionId;

use crate::matcher::Matcher;
use crate::segment::columns::Supply;
use crate::segment::records::Facts;
use crate::snapshot::ProductRef;

/// What to look for.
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
    /// Stands for `fit`, whose values are then kept for later queries.
    pub fit_key: Option<FitKey>,
    /// The product whose companions are favoured.
    pub beside: Option<Key>,
    /// Each list holds this many of the best products, of the best ideas, and of the best that are no near copies.
    pub keep: usize,
    /// Finds [`Found::price_span`] over all variants, instead of counting each product once.
    pub spans_prices: bool,
    /// From how many documents other threads help. Waking one costs more than a smaller search.
    pub shared_from: usize,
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
            fit_key: None,
            beside: None,
            keep: 0,
            spans_prices: false,
            shared_from: 3_000_000,
        }
    }
}

impl Query<'_> {
    /// Whether a document has enough stock, and leaves in time.
    pub(super) fn is_met_by(&self, supply: Supply) -> bool {
        u32::from(supply.stock) >= self.quantity && self.max_lead_days.is_none_or(|most| supply.lead_days <= most)
    }
}

#[derive(Clone, Copy)]
pub struct FitKey(pub(super) u128);

impl FitKey {
    /// Of all that a fit depends on.
    pub fn of(value: &impl Hash) -> Self {
        struct Bytes(Vec<u8>);
        impl Hasher for Bytes {
            fn write(&mut self, bytes: &[u8]) {
                self.0.extend_from_slice(bytes);
            }

            fn finish(&self) -> u64 {
                xxhash_rust::xxh3::xxh3_64(&self.0)
            }
        }
        let mut bytes = Bytes(Vec::with_capacity(160));
        value.hash(&mut bytes);
        Self(xxhash_rust::xxh3::xxh3_128(&bytes.0))
    }
}

/// A product at the price of its cheapest variant that can be bought as asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub product: ProductRef,
    pub key: Key,
    /// The variant's place in the gift's list.
    pub variant: u32,
    pub price: PriceKey,
    pub score: f32,
    /// How strongly it matches the ask whose list it is in.
    pub strength: u8,
    /// Its giftability, with the shop's boost.
    pub prior: f32,
    /// The part of its score that has been learnt.
    pub learnt: f32,
    pub idea: u16,
    pub copy_key: u32,
    pub(super) category: u32,
    pub(super) facts: u32,
}

impl Hit {
    /// The better first. Ties go to the cheaper, then by id, so that how the index is split never shows.
    pub fn rank(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then_with(|| (self.price, self.key).cmp(&(other.price, other.key)))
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
