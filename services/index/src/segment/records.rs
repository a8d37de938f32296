//! Stored gifts and tags, and the dictionary that the columns refer to.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use giftgenius_catalog::Gift;
use giftgenius_taxonomy::{Audience, Tagged, Tags};
use serde::{Deserialize, Serialize};

use super::card::Card;
use super::columns::Slot;
use crate::bits;
use crate::cache::Cache;
use crate::error::invalid;
use crate::meaning::vector::Vectors;
use crate::store::Store;

const CACHED_FITS_BYTES: usize = 16 << 20;

/// All that the rules ask about a product, beside price and stock. Many products share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Facts {
    pub audience: Audience,
    pub ships: bool,
}

impl Facts {
    pub fn of(gift: &Gift, tags: &Tags) -> Self {
        Self { audience: tags.audience, ships: gift.fulfilment.ships() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Dictionary {
    pub(crate) facts: Vec<Facts>,
    pub(crate) categories: Vec<String>,
    pub(crate) image_origins: BTreeSet<String>,
}

/// How well each of a dictionary's facts suit one recipient.
pub(crate) struct Fits {
    pub(crate) by_facts: Vec<f32>,
    /// Those that have any.
    pub(crate) admitted: Vec<u64>,
}

/// Shared by the index segments that were written together.
pub(crate) struct Records {
    gifts: Store,
    /// Each product's tags with its card, and then its searchable words.
    pub(crate) tags: Store,
    pub(crate) vectors: Vectors,
    pub(crate) dictionary: Dictionary,
    fits: Cache<u128, Arc<Fits>>,
}

pub(crate) fn tagged(store: &Store, slot: &Slot) -> io::Result<Tagged> {
    let tags = postcard::from_bytes(&store.read(slot.tags_start, slot.tags_bytes)?).map_err(invalid)?;
    let words = store.read(slot.tags_start + u64::from(slot.tags_bytes), slot.words_bytes)?;
    Ok(Tagged { tags, words: postcard::from_bytes(&words).map_err(invalid)?, vector: Vec::new() })
}

impl Records {
    pub(crate) fn new(gifts: Store, tags: Store, vectors: Vectors, dictionary: Dictionary) -> Self {
        let fits = Cache::new(CACHED_FITS_BYTES, |fits: &Arc<Fits>| size_of_val(&fits.by_facts[..]));
        Self { gifts, tags, vectors, dictionary, fits }
    }

    pub(crate) fn gift(&self, slot: &Slot) -> io::Result<Gift> {
        let json = String::from_utf8(self.gifts.read(slot.gift_start, slot.gift_bytes)?).map_err(invalid)?;
        serde_json::from_str(&json).map_err(invalid)
    }

    pub(crate) fn tags(&self, slot: &Slot) -> io::Result<Tags> {
        postcard::from_bytes(&self.tags.read(slot.tags_start, slot.tags_bytes)?).map_err(invalid)
    }

    pub(crate) fn card(&self, slot: &Slot) -> io::Result<(Tags, Gift)> {
        let bytes = self.tags.read(slot.tags_start, slot.tags_bytes)?;
        let (tags, card): (Tags, Card) = postcard::from_bytes(&bytes).map_err(invalid)?;
        Ok((tags, card.into_gift()))
    }

    /// With a key, they are kept for the next recipient of the same sort.
    pub(crate) fn fits(&self, key: Option<u128>, fit: &dyn Fn(&Facts) -> f32) -> Arc<Fits> {
        let make = || {
            let by_facts: Vec<f32> = self.dictionary.facts.iter().map(|facts| fit(facts).max(0.0)).collect();
            let admitted = bits::of(&by_facts, |fit| *fit > 0.0);
            Arc::new(Fits { by_facts, admitted })
        };
        key.map_or_else(make, |key| self.fits.get(key, make))
    }
}

/// A gift as the stored catalog holds it.
pub(crate) fn stored_json(gift: &Gift) -> Vec<u8> {
    serde_json::to_vec(gift).expect("a gift holds no maps, so it is always JSON")
}
