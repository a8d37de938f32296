//! An index segment in memory, with what searches have prepared of it.

use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use giftgenius_catalog::PriceKey;
use giftgenius_learning::Key;
use giftgenius_taxonomy::{Taxonomy, Trait};
use jiff::Timestamp;
use tantivy::Index;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::admitted::Admitted;
use super::columns::{Columns, IdEntry};
use super::folder::Folder;
use super::lane::Lane;
use super::records::Records;
use super::terms::{Postings, Term};
use crate::bits;
use crate::cache::Cache;
use crate::error::invalid;
use crate::matcher::FINENESS;

/// How many documents share one entry of [`IndexSegment::least_after_cheaper`].
pub(crate) const BLOCK: usize = 1_024;
const PRICES_A_SAMPLE: usize = 32;
/// What the lanes of words may take, for each document and at least.
const CACHED_WORD_BYTES: usize = 24;
const LEAST_CACHED_BYTES: usize = 1 << 20;

pub(crate) struct IndexSegment {
    pub(crate) columns: Columns,
    pub(crate) records: Arc<Records>,
    /// The documents that are their product's cheapest.
    pub(crate) cheapest: Vec<u64>,
    /// By block, the least `after_cheaper` of the others.
    pub(crate) least_after_cheaper: Vec<u32>,
    /// For each occasion in turn, every cell's best fit.
    pub(crate) cell_occasions: Vec<u8>,
    /// A sample of a sample of the prices, and that sample.
    price_samples: [Vec<u64>; 2],
    postings: Postings,
    /// Of the interests, the kinds and the traits.
    tag_lanes: [Vec<OnceLock<Option<Arc<Lane>>>>; 3],
    word_lanes: Cache<u128, Option<Arc<Lane>>>,
    pub(crate) admitted: Admitted,
}

impl IndexSegment {
    pub(super) fn new(columns: Columns, postings: Postings, records: Arc<Records>, taxonomy: &Taxonomy) -> Self {
        let least = |block: &[u32]| block.iter().copied().filter(|after| *after > 0).min().unwrap_or(u32::MAX);
        let best_fits = columns.occasions.chunks(columns.profile_cells.len().max(1)).flat_map(|fits| {
            (0..columns.cells.len() as u32)
                .map(|cell| fits[columns.profiles_of(cell)].iter().copied().max().unwrap_or(0))
        });
        let room = (columns.prices.len() * CACHED_WORD_BYTES).max(LEAST_CACHED_BYTES);
        let counts = [taxonomy.interests().len(), taxonomy.kinds().len(), Trait::ALL.len()];
        Self {
            cheapest: bits::of(&columns.after_cheaper, |after| *after == 0),
            least_after_cheaper: columns.after_cheaper.chunks(BLOCK).map(least).collect(),
            price_samples: [2, 1]
                .map(|level| columns.prices.iter().copied().step_by(PRICES_A_SAMPLE.pow(level)).collect()),
            cell_occasions: best_fits.collect(),
            tag_lanes: counts.map(|count| (0..count).map(|_| OnceLock::new()).collect()),
            word_lanes: Cache::new(room, |lane| lane.as_ref().map_or(0, |lane| lane.bytes())),
            admitted: Admitted::new(&columns, records.dictionary.facts.len()),
            columns,
            postings,
            records,
        }
    }

    pub(crate) fn open(folder: &Path, records: Arc<Records>, taxonomy: &Taxonomy) -> io::Result<Self> {
        let postings = Postings::open(&Index::open(Folder(folder.to_owned())).map_err(invalid)?)?;
        Ok(Self::new(Columns::open(folder)?, postings, records, taxonomy))
    }

    /// It is made from the postings when a search first needs it. `None` if no document has the term so strongly.
    pub(crate) fn lane(&self, term: Term, least: u8) -> io::Result<Option<Arc<Lane>>> {
        let make = || {
            let mut matches = self.postings.documents(term, least)?;
            matches.iter_mut().for_each(|(_, strength)| *strength = strength.saturating_mul(FINENESS));
            Ok(Lane::of(&matches, !matches!(term, Term::Word(_)), &self.columns).map(Arc::new))
        };
        let kept = match term {
            Term::Interest(id) => &self.tag_lanes[0][usize::from(id.number())],
            Term::Kind(id) => &self.tag_lanes[1][usize::from(id.number())],
            Term::Trait(one) => &self.tag_lanes[2][one as usize],
            Term::Word(stem) => {
                return self.word_lanes.try_get(xxh3_128_with_seed(stem.as_bytes(), least.into()), make);
            }
        };
        kept.get().cloned().map_or_else(|| make().map(|lane| kept.get_or_init(|| lane).clone()), Ok)
    }

    /// How many documents cost this much or less.
    pub(crate) fn documents_up_to(&self, PriceKey(highest): PriceKey) -> u32 {
        // A few lines of the processor's cache are read at each level, where halving would read a new one each time.
        let levels = self.price_samples.iter().chain([&self.columns.prices]).enumerate();
        levels.fold(0_usize, |above, (level, prices)| {
            let start = above.saturating_sub(1) * PRICES_A_SAMPLE;
            match level {
                0 => prices.partition_point(|price| *price <= highest),
                _ => start + prices[start..].iter().take(PRICES_A_SAMPLE).filter(|price| **price <= highest).count(),
            }
        }) as u32
    }

    /// The products that have this id, or a variant with it.
    pub(crate) fn products_with(&self, hash: u64, as_variant: bool) -> impl Iterator<Item = u32> {
        let (ids, wanted) = (&*self.columns.ids, IdEntry::new(hash, as_variant, 0));
        let from = ids[ids.partition_point(|entry| *entry < wanted)..].iter();
        from.map_while(move |entry| entry.product_if_like(wanted))
    }

    /// Those of some products that it has, by their numbers here and in order.
    pub(crate) fn located(&self, products: &[(Key, f32)]) -> Vec<(u32, f32)> {
        let own = |(key, factor): &(Key, f32)| Some((self.products_with(key.0, false).next()?, *factor));
        let mut located: Vec<(u32, f32)> = products.iter().filter_map(own).collect();
        located.sort_unstable_by_key(|(product, _)| *product);
        located
    }

    /// A product's documents, dearest first.
    pub(crate) fn documents(&self, product: u32) -> impl Iterator<Item = u32> {
        let dearest = self.columns.slots[product as usize].after_dearest.checked_sub(1);
        std::iter::successors(dearest, |document| self.cheaper(*document))
    }

    pub(crate) fn cheaper(&self, document: u32) -> Option<u32> {
        self.columns.after_cheaper[document as usize].checked_sub(1)
    }

    /// The products whose sale starts or ends after one moment, up to another.
    pub(crate) fn repriced(&self, after: Timestamp, until: Timestamp) -> impl Iterator<Item = u32> {
        let changes = &*self.columns.price_changes;
        let first = changes.partition_point(|change| change.microsecond < after.as_microsecond());
        let due = changes[first..].iter().take_while(move |change| change.microsecond < until.as_microsecond());
        due.map(|change| change.product as u32)
    }
}
