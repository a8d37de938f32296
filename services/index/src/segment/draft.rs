//! Gathers what index segments will need of each product, while its records go to their files.

use std::io::{self, Write};

use foldhash::HashMap;
use giftgenius_catalog::{Gift, Rates};
use giftgenius_learning::rating_factor;
use giftgenius_taxonomy::{Tagged, Tags};
use jiff::Timestamp;

use super::card::Card;
use super::columns::{Merit, Slot, Supply, id_hash, sku_hash};
use super::records::{Dictionary, Facts};
use crate::error::{IndexError, Result};
use crate::meaning::vector::record;
use crate::store::{Packer, Place};

/// Past this many, a category is not suggested for narrowing a search.
const MAX_CATEGORIES: usize = 50_000;
const MAX_IMAGE_ORIGINS: usize = 100;

/// A variant that some request could be shown. It becomes a document.
pub(crate) struct Candidate {
    pub(crate) price: u64,
    pub(crate) variant: u32,
    pub(crate) supply: Supply,
}

pub(crate) struct Draft {
    pub(crate) slot: Slot,
    pub(crate) id_hash: u64,
    pub(crate) variant_hashes: Box<[u64]>,
    /// Cheapest first.
    pub(crate) candidates: Box<[Candidate]>,
    pub(crate) next_price_change: Option<i64>,
    pub(crate) merit: Merit,
    pub(crate) idea: u16,
    /// Shared by the products whose kind, interests and occasions are the same.
    pub(crate) signature: u64,
    /// Puts products side by side whose strongest interests are the same.
    pub(crate) leaning: u64,
    pub(crate) facts: u32,
    pub(crate) category: u32,
    /// The number of its vector's record, or one that no record has.
    pub(crate) vector: u32,
}

/// A draft that has no place in a batch yet. Making it is the costly part, and runs on any thread.
pub(crate) struct Prepared {
    draft: Draft,
    /// Its tags with its card, and its searchable words.
    records: [Vec<u8>; 2],
    vector: Vec<i8>,
    /// The hash of the text that the vector was made from, where a later run may look for it.
    pub(crate) vector_key: u64,
    facts: Facts,
    category: Option<String>,
    image_origins: Vec<String>,
}

fn candidates(gift: &Gift, rates: &Rates, now: Timestamp) -> Result<Box<[Candidate]>> {
    let mut all = Vec::with_capacity(gift.variants.len());
    for (place, variant) in (0..).zip(&gift.variants).filter(|(_, variant)| variant.has_stock(1)) {
        let price = variant.offer(now).price;
        let key = rates.key(price).ok_or_else(|| IndexError::Unpriced {
            id: gift.id.0.clone(),
            cause: format!("there is no rate from {} to {}", price.currency, rates.catalog()),
        })?;
        let lead_days = if gift.fulfilment.ships() { variant.days_to_dispatch(now) } else { 0 };
        let supply =
            Supply { stock: variant.supply().and_then(|count| count.try_into().ok()).unwrap_or(u16::MAX), lead_days };
        all.push(Candidate { price: key.0, variant: place, supply });
    }
    all.sort_by_key(|candidate| candidate.price);
    let mut kept: Vec<Candidate> = Vec::with_capacity(all.len());
    for candidate in all {
        // Of variants at one price, a later one matters only if it has more stock or leaves sooner.
        let mut same_price = kept.iter().rev().take_while(|earlier| earlier.price == candidate.price);
        let Supply { stock, lead_days } = candidate.supply;
        if !same_price.any(|earlier| earlier.supply.stock >= stock && earlier.supply.lead_days <= lead_days) {
            kept.push(candidate);
        }
    }
    Ok(kept.into())
}

/// The scheme and host of a link, if they are plain enough to stand in a content security policy.
fn origin(link: &str) -> Option<&str> {
    let host_start = link.find("://")? + 3;
    let host = link[host_start..].split(['/', '?', '#']).next()?;
    let is_plain = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_:".contains(&byte));
    is_plain.then(|| &link[..host_start + host.len()])
}

fn signature(tags: &Tags) -> u64 {
    let interests = tags.interests.iter().map(|one| (one.interest.number(), one.strength));
    let occasions = tags.occasions.iter().map(|(id, fit)| (id.number(), fit | 0x80));
    let all = interests.chain(occasions).chain(tags.kind.map(|kind| (kind.number(), 0)));
    let bytes: Vec<u8> = all.flat_map(|(number, value)| [number as u8, (number >> 8) as u8, value]).collect();
    xxhash_rust::xxh3::xxh3_64(&bytes)
}

fn leaning(tags: &Tags) -> u64 {
    let first = |place: usize| tags.interests.get(place).map_or((0, 0), |one| (one.interest.number(), one.strength));
    let interests = (0..5).fold(0, |key, place| key << 10 | u64::from(first(place).0 % 1_024));
    (0..2).fold(interests, |key, place| key << 7 | u64::from(first(place).1))
}

impl Prepared {
    pub(crate) fn new(gift: &Gift, place: Place, tagged: &Tagged, rates: &Rates, now: Timestamp) -> Result<Self> {
        let encodes = "tags are plain data";
        let records = [
            postcard::to_extend(&(&tagged.tags, Card::of(gift)), Vec::with_capacity(512)).expect(encodes),
            postcard::to_extend(&tagged.words, Vec::with_capacity(512)).expect(encodes),
        ];
        let own_ids = gift.variants.iter().map(|variant| &variant.id.0).filter(|id| **id != gift.id.0);
        let skus = gift.variants.iter().flat_map(|variant| variant.codes()).map(sku_hash);
        let draft = Draft {
            slot: Slot { gift_start: place.start, gift_bytes: place.bytes, ..bytemuck::Zeroable::zeroed() },
            id_hash: id_hash(&gift.id.0),
            variant_hashes: own_ids.map(|id| id_hash(id)).chain(skus).collect(),
            candidates: candidates(gift, rates, now)?,
            next_price_change: gift.next_change(now).map(Timestamp::as_microsecond),
            merit: Merit::new(
                tagged.tags.giftability * gift.boost.unwrap_or(1.0),
                gift.rating.map_or(1.0, rating_factor),
            ),
            idea: tagged.tags.idea,
            signature: signature(&tagged.tags),
            leaning: leaning(&tagged.tags),
            facts: 0,
            category: u32::MAX,
            vector: u32::MAX,
        };
        let mut image_origins: Vec<&str> = gift.images.iter().filter_map(|link| origin(link)).collect();
        image_origins.dedup();
        Ok(Self {
            draft,
            records,
            vector: tagged.vector.clone(),
            vector_key: 0,
            facts: Facts::of(gift, &tagged.tags),
            category: gift.leaf_category().map(str::to_owned),
            image_origins: image_origins.into_iter().map(str::to_owned).collect(),
        })
    }

    pub(crate) fn corrected(mut self, prior: f32, is_hidden: bool) -> Self {
        self.draft.merit = Merit::new(prior, self.draft.merit.rating());
        if is_hidden {
            self.draft.candidates = Box::default();
        }
        self
    }
}

/// Products that will share records.
pub(crate) struct Batch<W> {
    tags: W,
    vectors: W,
    vector_count: u32,
    packer: Option<Packer>,
    tags_end: u64,
    dictionary: Dictionary,
    facts_numbers: HashMap<Facts, u32>,
    category_numbers: HashMap<String, u32>,
    drafts: Vec<Draft>,
}

impl<W: Write> Batch<W> {
    pub(crate) fn new(tags: W, vectors: W) -> Self {
        Self {
            tags,
            vectors,
            vector_count: 0,
            packer: None,
            tags_end: 0,
            dictionary: Dictionary::default(),
            facts_numbers: HashMap::default(),
            category_numbers: HashMap::default(),
            drafts: Vec::new(),
        }
    }

    /// Returns the number of its record.
    pub(crate) fn push_vector(&mut self, key: u64, vector: &[i8]) -> io::Result<u32> {
        self.vectors.write_all(&record(key, vector))?;
        self.vector_count += 1;
        Ok(self.vector_count - 1)
    }

    /// For a batch whose tags are a packed file.
    pub(crate) fn push_packed(&mut self, products: Vec<Prepared>) -> io::Result<()> {
        let records: Vec<&[u8]> = products.iter().flat_map(|one| &one.records).map(Vec::as_slice).collect();
        if self.packer.is_none() {
            let (packer, bytes) = Packer::begin(&mut self.tags, &records)?;
            (self.packer, self.tags_end) = (Some(packer), bytes);
        }
        let mut packed =
            self.packer.iter().map(|own| own.pack(&records)).collect::<io::Result<Vec<_>>>()?.into_iter().flatten();
        for one in products {
            self.push(Prepared { records: [(); 2].map(|()| packed.next().unwrap_or_default()), ..one })?;
        }
        Ok(())
    }

    pub(crate) fn push(&mut self, prepared: Prepared) -> io::Result<()> {
        let Prepared { mut draft, records: [tags, words], vector, vector_key, facts, category, image_origins } =
            prepared;
        if !vector.is_empty() {
            draft.vector = self.push_vector(vector_key, &vector)?;
        }
        let dictionary = &mut self.dictionary;
        self.tags.write_all(&tags).and_then(|()| self.tags.write_all(&words))?;
        draft.slot = Slot {
            tags_start: self.tags_end,
            tags_bytes: tags.len() as u32,
            words_bytes: words.len() as u32,
            ..draft.slot
        };
        self.tags_end += (tags.len() + words.len()) as u64;
        draft.facts = *self.facts_numbers.entry(facts).or_insert_with(|| {
            dictionary.facts.push(facts);
            dictionary.facts.len() as u32 - 1
        });
        if let Some(name) = category {
            if let Some(number) = self.category_numbers.get(&name) {
                draft.category = *number;
            } else if dictionary.categories.len() < MAX_CATEGORIES {
                draft.category = dictionary.categories.len() as u32;
                dictionary.categories.push(name.clone());
                self.category_numbers.insert(name, draft.category);
            }
        }
        let room = MAX_IMAGE_ORIGINS.saturating_sub(dictionary.image_origins.len());
        dictionary.image_origins.extend(image_origins.into_iter().take(room));
        self.drafts.push(draft);
        Ok(())
    }

    /// Gives back the tags' writer and the vectors'.
    pub(crate) fn finish(self) -> ([W; 2], Dictionary, Vec<Draft>) {
        ([self.tags, self.vectors], self.dictionary, self.drafts)
    }
}
