//! Makes the next snapshot: masks changed products, adds them to the overlay, and folds the overlay together.

use std::io::{BufWriter, Read, Seek, Write};
use std::sync::Arc;

use foldhash::HashSet;
use giftgenius_catalog::{Gift, GiftId};
use giftgenius_taxonomy::{Opinions, Tagged, Tagger};
use jiff::Timestamp;
use tantivy::directory::OwnedBytes;
use tempfile::SpooledTempFile;

use crate::corrections::state::Corrections;
use crate::error::{At, IndexError, Result};
use crate::meaning::vector::Vectors;
use crate::segment::draft::{Batch, Prepared};
use crate::segment::opened::IndexSegment;
use crate::segment::records::{Records, stored_json};
use crate::snapshot::{Layer, ProductRef, Snapshot};
use crate::store::{Place, Store};

/// Larger records go to a temporary file, unless that has failed.
const IN_MEMORY_BYTES: usize = 2 << 20;
/// A layer is folded together with the newer ones once they hold this share of its products.
const FOLD_SHARE: usize = 3;

/// Collects products for new layers.
struct Addition<'a> {
    snapshot: &'a Snapshot,
    priced_at: Timestamp,
    gifts: BufWriter<SpooledTempFile>,
    gifts_end: u64,
    batch: Batch<BufWriter<SpooledTempFile>>,
}

impl<'a> Addition<'a> {
    fn new(snapshot: &'a Snapshot, priced_at: Timestamp, in_memory_bytes: usize) -> Self {
        let spool = || BufWriter::new(SpooledTempFile::new(in_memory_bytes));
        Self { snapshot, priced_at, gifts: spool(), gifts_end: 0, batch: Batch::new(spool(), spool()) }
    }

    fn add(&mut self, gift: &Gift, tagged: &Tagged) -> Result<()> {
        let json = stored_json(gift);
        let place = Place { start: self.gifts_end, bytes: json.len() as u32 };
        let prepared = match Prepared::new(gift, place, tagged, self.snapshot.rates(), self.priced_at) {
            Err(error @ IndexError::Unpriced { .. }) => {
                // This generation lacks a rate that an earlier one had. The update stays in the journal.
                tracing::error!(%error, "a live update is left out");
                return Ok(());
            }
            prepared => prepared?,
        };
        let prepared = prepared.corrected(
            tagged.tags.giftability * self.snapshot.boost(gift),
            self.snapshot.corrections().hides(&gift.id),
        );
        self.gifts_end += json.len() as u64;
        self.gifts.write_all(&json).and_then(|()| self.batch.push(prepared)).at(&std::env::temp_dir())
    }

    fn finish(self) -> Result<Vec<Layer>> {
        let ([tags, vectors], dictionary, mut drafts) = self.batch.finish();
        let store = |spool: BufWriter<SpooledTempFile>| Store::of_spool(spool.into_inner()?);
        let layers = || {
            let (mut vectors, mut bytes) = (vectors.into_inner()?, Vec::new());
            vectors.rewind().and_then(|()| vectors.read_to_end(&mut bytes))?;
            let vectors =
                Vectors { bytes: OwnedBytes::new(bytes), dimensions: self.snapshot.manifest().recipe.dimensions() };
            let records = Arc::new(Records::new(store(self.gifts)?, store(tags)?, vectors, dictionary));
            let build = |drafts| IndexSegment::in_memory(drafts, records.clone(), self.snapshot.taxonomy());
            let layer = |own| Layer::new(Arc::new(own), &self.snapshot.learnt, self.snapshot.taxonomy());
            IndexSegment::shares(&mut drafts).into_iter().map(|drafts| build(drafts).map(layer)).collect()
        };
        let layers: std::io::Result<Vec<Layer>> = layers();
        layers.at(&std::env::temp_dir())
    }
}

/// A full temporary folder must not keep acknowledged updates from being shown.
fn spilling_if_possible(work: impl Fn(usize) -> Result<Snapshot>) -> Result<Snapshot> {
    match work(IN_MEMORY_BYTES) {
        Err(IndexError::Io { path, .. }) if path == std::env::temp_dir() => work(usize::MAX),
        outcome => outcome,
    }
}

/// Tags come from all but a gift's prices and stock.
fn reads_the_same(one: &Gift, other: &Gift) -> bool {
    let without_variants = |gift: &Gift| Gift { variants: Vec::new(), ..gift.clone() };
    one.variants.iter().map(|variant| &variant.options).eq(other.variants.iter().map(|variant| &variant.options))
        && without_variants(one) == without_variants(other)
}

impl Snapshot {
    fn tag(&self, tagger: &mut Tagger, gift: &Gift) -> Result<Tagged> {
        let embedded = self.generation.reader.as_ref().and_then(|reader| Some(reader.embed(&reader.text_of(gift)?)));
        let (vector, reading) = (embedded.unwrap_or_default(), self.reading(gift)?);
        let (leanings, correction) = (&self.leanings(&vector), self.correction(&gift.id));
        let tagged = tagger.tag_with(gift, Opinions { leanings, reading: reading.as_ref(), correction });
        Ok(Tagged { vector, ..tagged })
    }

    /// The products whose sale has started or ended since they were priced.
    pub(super) fn due_for_repricing(&self, now: Timestamp) -> impl Iterator<Item = ProductRef> {
        (0..).zip(&self.layers).flat_map(move |(number, layer)| {
            let due = layer.index_segment.repriced(self.priced_at, now).filter(|product| layer.holds(*product));
            due.map(move |product| ProductRef { layer: number, product })
        })
    }

    /// The catalog at `now` under `corrections`, with each of `changed` as `become_live` makes it from the feed's product.
    pub(super) fn revised(
        &self,
        changed: &HashSet<GiftId>,
        corrections: Arc<Corrections>,
        become_live: impl Fn(&GiftId, Option<Gift>) -> Option<Gift>,
        now: Timestamp,
    ) -> Result<Self> {
        let (shown, mut recorrected) = (self.corrections.revision, HashSet::default());
        if corrections.revision > shown {
            recorrected.extend(corrections.gifts.changed_after(shown).cloned());
        }
        let corrected = Self { corrections, ..self.clone() };
        spilling_if_possible(|in_memory_bytes| {
            corrected.revised_within((changed, &recorrected), &become_live, now, in_memory_bytes)
        })
    }

    fn revised_within(
        &self,
        (changed, recorrected): (&HashSet<GiftId>, &HashSet<GiftId>),
        become_live: impl Fn(&GiftId, Option<Gift>) -> Option<Gift>,
        now: Timestamp,
        in_memory_bytes: usize,
    ) -> Result<Self> {
        let now = now.max(self.priced_at);
        let mut next = Self { priced_at: now, ..self.clone() };
        let mut addition = Addition::new(self, now, in_memory_bytes);
        let mut tagger = self.tagger();
        for id in changed.union(recorrected) {
            let (shown_at, feed_at) = (self.locate_as(&id.0, false), self.locate_in_feed(&id.0));
            let of_feed = feed_at.map(|at| self.gift(at)).transpose()?;
            let shown =
                if shown_at == feed_at { of_feed.clone() } else { shown_at.map(|at| self.gift(at)).transpose()? };
            let (live, shown) = (become_live(id, of_feed), shown.filter(|_| !recorrected.contains(id)));
            if live.is_some() && live == shown {
                continue;
            }
            shown_at.inspect(|at| next.layers[at.layer as usize].hide(at.product));
            let Some(live) = live else { continue };
            let same_text = shown_at.filter(|_| shown.is_some_and(|shown| reads_the_same(&shown, &live)));
            addition.add(&live, &same_text.map_or_else(|| self.tag(&mut tagger, &live), |at| self.tagged(at))?)?;
        }
        for at in self.due_for_repricing(now) {
            let layer = &mut next.layers[at.layer as usize];
            if layer.holds(at.product) {
                layer.hide(at.product);
                addition.add(&self.gift(at)?, &self.tagged(at)?)?;
            }
        }
        next.layers.extend(addition.finish()?);
        Ok(next)
    }

    /// The same catalog in fewer layers, if that is worth the work. Each product is copied a logarithmic number of
    /// times, and searches meet a logarithmic number of layers.
    pub(super) fn folded(&self) -> Result<Option<Self>> {
        let overlay_start = self.generation.index_segments.len();
        let (mut first, mut newer) = (None, 0);
        let written_together =
            |one: &Layer, other: &Layer| Arc::ptr_eq(&one.index_segment.records, &other.index_segment.records);
        let mut start = self.layers.len();
        for group in self.layers[overlay_start..].chunk_by(written_together).rev() {
            let (is_newest, products) =
                (start == self.layers.len(), group.iter().map(Layer::product_count).sum::<usize>());
            start -= group.len();
            if !is_newest && products <= newer * FOLD_SHARE {
                first = Some(start);
            }
            newer += products;
        }
        let Some(first) = first else { return Ok(None) };
        spilling_if_possible(|in_memory_bytes| self.folded_from(first, in_memory_bytes)).map(Some)
    }

    fn folded_from(&self, first: usize, in_memory_bytes: usize) -> Result<Self> {
        let mut addition = Addition::new(self, self.priced_at, in_memory_bytes);
        for (number, layer) in (0..).zip(&self.layers).skip(first) {
            for product in (0..layer.index_segment.columns.slots.len() as u32).filter(|product| layer.holds(*product)) {
                let at = ProductRef { layer: number, product };
                addition.add(&self.gift(at)?, &self.tagged(at)?)?;
            }
        }
        let layers = self.layers[..first].iter().cloned().chain(addition.finish()?).collect();
        Ok(Self { layers, ..self.clone() })
    }
}
