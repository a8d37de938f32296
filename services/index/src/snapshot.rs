//! The catalog at one moment: a generation, with changed products masked and laid over it.

use std::collections::BTreeSet;
use std::sync::Arc;

use giftgenius_catalog::{Campaign, Correction, Gift, GiftId, Rates};
use giftgenius_learning::{Day, History, Key, Learnt};
use giftgenius_taxonomy::{Reading, Tagged, Tagger, Tags, Taxonomy};
use jiff::Timestamp;

use crate::bits;
use crate::corrections::edit::Edit;
use crate::corrections::state::Corrections;
use crate::error::{At, Result};
use crate::generation::manifest::Manifest;
use crate::generation::opened::Generation;
use crate::segment::columns::{Slot, id_hash, sku_hash};
use crate::segment::opened::IndexSegment;
use crate::segment::records;
use crate::segment::standing::Standing;

/// A product's place in one snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProductRef {
    pub(crate) layer: u32,
    pub(crate) product: u32,
}

/// A product and what is known about it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub gift: Gift,
    pub tags: Tags,
}

/// Bits for the products and documents that no longer count.
#[derive(Clone)]
pub(crate) struct Mask {
    products: Vec<u64>,
    pub(crate) documents: Vec<u64>,
    count: usize,
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub(crate) index_segment: Arc<IndexSegment>,
    pub(crate) standing: Arc<Standing>,
    pub(crate) mask: Option<Arc<Mask>>,
}

impl Layer {
    pub(crate) fn new(index_segment: Arc<IndexSegment>, learnt: &Learnt, taxonomy: &Taxonomy) -> Self {
        Self { standing: Arc::new(Standing::of(&index_segment, learnt, taxonomy)), index_segment, mask: None }
    }

    pub(crate) fn holds(&self, product: u32) -> bool {
        self.mask.as_ref().is_none_or(|mask| !bits::has(&mask.products, product))
    }

    pub(crate) fn product_count(&self) -> usize {
        self.index_segment.columns.slots.len() - self.mask.as_ref().map_or(0, |mask| mask.count)
    }

    /// Masks a product that it holds. Earlier snapshots keep their own mask.
    pub(crate) fn hide(&mut self, product: u32) {
        let columns = &self.index_segment.columns;
        let empty = || Mask {
            products: bits::empty(columns.slots.len()),
            documents: bits::empty(columns.prices.len()),
            count: 0,
        };
        let mask = Arc::make_mut(self.mask.get_or_insert_with(|| Arc::new(empty())));
        mask.count += 1;
        bits::add(&mut mask.products, product);
        self.index_segment.documents(product).for_each(|document| bits::add(&mut mask.documents, document));
    }
}

/// Never changes, so an answer that is made from one never mixes two states of the catalog.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) generation: Arc<Generation>,
    /// The generation's index segments, then the overlay's.
    pub(crate) layers: Vec<Layer>,
    pub(crate) priced_at: Timestamp,
    pub(crate) corrections: Arc<Corrections>,
    pub(crate) learnt: Arc<Learnt>,
    /// The last lesson and the day from which that was worked out.
    pub(crate) taught: (u64, Day),
}

impl Snapshot {
    pub(crate) fn new(generation: Generation) -> Self {
        let (learnt, corrections, taught) = (Arc::<Learnt>::default(), Arc::default(), (0, 0));
        let layer = |own: &Arc<IndexSegment>| Layer::new(own.clone(), &learnt, &generation.taxonomy);
        let layers = generation.index_segments.iter().map(layer).collect();
        Self { layers, priced_at: generation.priced_at, generation: Arc::new(generation), corrections, learnt, taught }
    }

    /// The feed's products on offer, each with its idea. Live updates are left out, so that all servers count alike.
    pub(crate) fn fed_products(&self) -> impl Iterator<Item = (Key, u16)> {
        self.generation.index_segments.iter().flat_map(|index_segment| {
            let columns = &index_segment.columns;
            let cheapest = (0..columns.prices.len()).filter(|document| columns.after_cheaper[*document] == 0);
            cheapest.map(|document| {
                let cell = columns.profile_cells[columns.document_profiles[document] as usize];
                (Key(columns.details[document].id_hash), columns.cells[cell as usize].idea as u16)
            })
        })
    }

    /// The same catalog under what a history teaches on a day.
    pub(crate) fn taught_by(&self, history: &History, taught @ (_, today): (u64, Day)) -> Self {
        let learnt = Arc::new(Learnt::of(history, || self.fed_products().collect(), today));
        let layer = |own: &Layer| Layer {
            mask: own.mask.clone(),
            ..Layer::new(own.index_segment.clone(), &learnt, self.taxonomy())
        };
        Self { layers: self.layers.iter().map(layer).collect(), learnt, taught, ..self.clone() }
    }

    pub fn learnt(&self) -> &Learnt {
        &self.learnt
    }

    pub fn generation(&self) -> u64 {
        self.generation.number
    }

    pub fn manifest(&self) -> &Manifest {
        &self.generation.manifest
    }

    pub fn taxonomy(&self) -> &Arc<Taxonomy> {
        &self.generation.taxonomy
    }

    /// Tags as the generation's own products were tagged.
    pub fn tagger(&self) -> Tagger {
        Tagger::new(self.generation.taxonomy.clone(), self.generation.profile.clone())
    }

    /// What a language model has made of a product's text.
    pub fn reading(&self, gift: &Gift) -> Result<Option<Reading>> {
        self.generation.readings.of(gift)
    }

    pub fn corrections(&self) -> &Corrections {
        &self.corrections
    }

    pub fn correction(&self, id: &GiftId) -> Option<&Correction> {
        self.corrections.gifts.get(id).map(|correction| &**correction)
    }

    pub fn boost(&self, gift: &Gift) -> f32 {
        self.correction(&gift.id).and_then(|correction| correction.boost).or(gift.boost).unwrap_or(1.0)
    }

    /// The same catalog with one campaign changed, for a preview.
    pub fn with_campaign(&self, id: u64, campaign: Option<Campaign>) -> Self {
        let mut corrections = Corrections::clone(&self.corrections);
        let campaigns = Vec::from_iter(corrections.campaigns.amendment(id, campaign.map(Arc::new)));
        corrections.apply(&Edit { campaigns, ..Edit::default() });
        Self { corrections: Arc::new(corrections), ..self.clone() }
    }

    pub fn rates(&self) -> &Rates {
        &self.generation.manifest.recipe.rates
    }

    /// The moment whose prices searches compare. No sale has started or ended since, but for the last instant.
    pub fn priced_at(&self) -> Timestamp {
        self.priced_at
    }

    pub fn product_count(&self) -> usize {
        self.layers.iter().map(Layer::product_count).sum()
    }

    pub fn image_origins(&self) -> BTreeSet<&str> {
        let dictionaries = self.layers.iter().map(|layer| &layer.index_segment.records.dictionary);
        dictionaries.flat_map(|dictionary| &dictionary.image_origins).map(String::as_str).collect()
    }

    pub fn products(&self) -> impl Iterator<Item = ProductRef> {
        (0..).zip(&self.layers).flat_map(|(number, layer)| {
            let products = 0..layer.index_segment.columns.slots.len() as u32;
            products.filter(|product| layer.holds(*product)).map(move |product| ProductRef { layer: number, product })
        })
    }

    /// The product with this id or, failing that, the one with a variant of this id.
    pub fn locate(&self, id: &str) -> Option<ProductRef> {
        self.locate_as(id, false).or_else(|| self.locate_as(id, true))
    }

    pub(crate) fn locate_as(&self, id: &str, as_variant: bool) -> Option<ProductRef> {
        let hash = id_hash(id);
        (0..).zip(&self.layers).find_map(|(number, layer)| {
            let product = layer.index_segment.products_with(hash, as_variant).find(|product| layer.holds(*product))?;
            Some(ProductRef { layer: number, product })
        })
    }

    pub(crate) fn locate_sku(&self, sku: &str) -> impl Iterator<Item = ProductRef> {
        let hash = sku_hash(sku);
        (0..).zip(&self.layers).flat_map(move |(number, layer)| {
            let products = layer.index_segment.products_with(hash, true).filter(|product| layer.holds(*product));
            products.map(move |product| ProductRef { layer: number, product })
        })
    }

    /// The product with this id as the feed gave it, whatever has happened to it since.
    pub(crate) fn locate_in_feed(&self, id: &str) -> Option<ProductRef> {
        let hash = id_hash(id);
        (0..).zip(&self.generation.index_segments).find_map(|(layer, index_segment)| {
            index_segment.products_with(hash, false).next().map(|product| ProductRef { layer, product })
        })
    }

    fn read<T>(&self, at: ProductRef, read: impl FnOnce(&IndexSegment, &Slot) -> std::io::Result<T>) -> Result<T> {
        let index_segment = &self.layers[at.layer as usize].index_segment;
        read(index_segment, &index_segment.columns.slots[at.product as usize]).at("the stored catalog".as_ref())
    }

    pub fn gift(&self, at: ProductRef) -> Result<Gift> {
        self.read(at, |index_segment, slot| index_segment.records.gift(slot))
    }

    pub fn tags(&self, at: ProductRef) -> Result<Tags> {
        self.read(at, |index_segment, slot| index_segment.records.tags(slot))
    }

    /// A product's tags with its searchable words and its vector.
    pub fn tagged(&self, at: ProductRef) -> Result<Tagged> {
        self.read(at, |index_segment, slot| {
            let (records, number) =
                (&index_segment.records, index_segment.columns.product_vectors.get(at.product as usize));
            let vector = number.map(|number| records.vectors.get(*number).to_vec()).unwrap_or_default();
            Ok(Tagged { vector, ..records::tagged(&records.tags, slot)? })
        })
    }

    /// The vector of a shopper's words, if there is a model and it can make sense of them.
    pub fn meaning(&self, words: &str) -> Option<Vec<i8>> {
        let reader = self.generation.reader.as_ref().filter(|reader| reader.understands(words))?;
        Some(reader.embed(words)).filter(|vector| !vector.is_empty())
    }

    /// For each interest, its cosine with a product's vector. Empty without a model.
    pub fn leanings(&self, vector: &[i8]) -> Vec<f32> {
        self.generation.reader.as_ref().map(|reader| reader.leanings(vector)).unwrap_or_default()
    }

    pub fn entry(&self, at: ProductRef) -> Result<Entry> {
        Ok(Entry { gift: self.gift(at)?, tags: self.tags(at)? })
    }

    /// The same with only what a list shows of the gift: its titles, link, first picture and variants.
    pub fn card(&self, at: ProductRef) -> Result<Entry> {
        self.read(at, |index_segment, slot| index_segment.records.card(slot)).map(|(tags, gift)| Entry { gift, tags })
    }
}
