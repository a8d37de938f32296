//! What is usual in one shop, against which each of its products is read.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use giftgenius_catalog::Gift;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::evidence::Evidence;
use super::listing::{Listing, key, sentences};
use super::passage::{self, WordCache};
use super::shop_language::LanguageSample;
use super::votes::{Ballot, Tally, Votes};
use super::{identity, variety};
use crate::Taxonomy;
use crate::text::language::Latin;

const SAMPLE: usize = 20_000;
/// A sentence is the shop's and not a product's when this many products of several ideas have it.
const SEVERAL_PRODUCTS: usize = 4;
const SEVERAL_IDEAS: usize = 3;
/// A shorter one, such as "Great for camping", may be true of each, unless much of the shop has it.
const TELLING_WORDS: usize = 6;
const MUCH_OF_THE_SHOP: f32 = 0.3;
/// Colours of one product share their text. This many different products that do are a shop with a footer.
const DIFFERENT_PRODUCTS: usize = 5;
/// In a small shop, any phrase is a large share. It is counted as if the shop had this many more products.
const SMALL_SHOP: f32 = 30.0;

/// It is made when a catalog is indexed and stored with it, so that later updates are tagged alike.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ShopProfile {
    /// What a product is in where nothing else tells.
    pub(crate) language: Latin,
    /// The keys of sentences and tags.
    repeated: BTreeSet<u64>,
    /// How many products have each of the taxonomy's phrases.
    phrases: BTreeMap<u32, u32>,
    shop: Tally,
    categories: BTreeMap<u64, Tally>,
    brands: BTreeMap<u64, Tally>,
}

/// The products that have one sentence or tag.
#[derive(Default)]
struct Holders {
    count: usize,
    is_long: bool,
    ideas: SmallVec<[u16; SEVERAL_IDEAS]>,
    copy_keys: SmallVec<[u32; DIFFERENT_PRODUCTS]>,
}

fn repeated_text(gifts: &[Gift], language: Latin, taxonomy: &Taxonomy) -> BTreeSet<u64> {
    let (mut holders, mut cache) = (HashMap::<u64, Holders>::default(), WordCache::default());
    for gift in gifts {
        let title = Listing::title_of(gift);
        let title = passage::read(&title, language, taxonomy, &mut cache);
        let idea = variety::idea(&title, identity::settle(&title, &Votes::default(), taxonomy).kind, taxonomy);
        let copy_key = variety::copy_key(&title);
        let texts = gift.texts.iter().flat_map(|text| sentences(&text.description));
        let texts = texts.chain(gift.tags.iter().map(String::as_str));
        let mut keys: Vec<_> =
            texts.map(|text| (key(text), text.split_whitespace().count() >= TELLING_WORDS)).collect();
        keys.sort_unstable();
        keys.dedup();
        for (key, is_long) in keys {
            let holders = holders.entry(key).or_default();
            (holders.count, holders.is_long) = (holders.count + 1, is_long);
            if holders.ideas.len() < SEVERAL_IDEAS && !holders.ideas.contains(&idea) {
                holders.ideas.push(idea);
            }
            if holders.copy_keys.len() < DIFFERENT_PRODUCTS && !holders.copy_keys.contains(&copy_key) {
                holders.copy_keys.push(copy_key);
            }
        }
    }
    let is_repeated = |holders: &Holders| {
        let is_everywhere = holders.count as f32 >= gifts.len() as f32 * MUCH_OF_THE_SHOP;
        let is_varied = holders.count >= SEVERAL_PRODUCTS && holders.ideas.len() == SEVERAL_IDEAS;
        (is_varied && holders.is_long) || (is_everywhere && holders.copy_keys.len() == DIFFERENT_PRODUCTS)
    };
    holders.into_iter().filter(|(_, holders)| is_repeated(holders)).map(|(key, _)| key).collect()
}

fn group_key(name: Option<&String>) -> Option<u64> {
    name.map(|name| key(&name.to_lowercase()))
}

impl ShopProfile {
    /// A catalog of so many products is profiled from every `step`th of them.
    pub fn sample_step(products: usize) -> usize {
        products.div_ceil(SAMPLE).max(1)
    }

    pub fn of(gifts: &[Gift], taxonomy: &Taxonomy) -> Self {
        let language = LanguageSample::of(gifts).language(taxonomy);
        let repeated = repeated_text(gifts, language, taxonomy);
        let read = |cache: &mut WordCache, gift: &Gift| {
            let listing = Listing::of(gift, |key| repeated.contains(&key));
            let passages = passage::read(&listing, language, taxonomy, cache);
            let identity = identity::settle(&passages, &Votes::default(), taxonomy);
            let evidence = Evidence::gather(&passages, &identity, taxonomy);
            let phrases: BTreeSet<u32> = evidence.0.iter().map(|mention| mention.phrase).collect();
            (Ballot::of(&identity, &evidence, taxonomy), phrases)
        };
        let (ballots, own_phrases): (Vec<Ballot>, Vec<_>) =
            gifts.par_iter().with_min_len(1_000).map_init(WordCache::default, read).unzip();
        let mut phrases = BTreeMap::new();
        own_phrases.into_iter().flatten().for_each(|phrase| *phrases.entry(phrase).or_default() += 1);
        let tallies = |name: fn(&Gift) -> Option<&String>| {
            let mut groups: BTreeMap<u64, Vec<&Ballot>> = BTreeMap::new();
            for (gift, ballot) in gifts.iter().zip(&ballots) {
                group_key(name(gift)).into_iter().for_each(|key| groups.entry(key).or_default().push(ballot));
            }
            let groups = groups.into_iter().filter(|(_, ballots)| ballots.len() > 1);
            groups.map(|(key, ballots)| (key, Tally::of(ballots.into_iter(), taxonomy))).collect()
        };
        Self {
            categories: tallies(|gift| gift.category.as_ref()),
            brands: tallies(|gift| gift.brand.as_ref()),
            shop: Tally::of(ballots.iter(), taxonomy),
            language,
            repeated,
            phrases,
        }
    }

    pub(crate) fn listing<'g>(&self, gift: &'g Gift) -> Listing<'g> {
        Listing::of(gift, |key| self.repeated.contains(&key))
    }

    pub(crate) fn votes(&self, gift: &Gift) -> Votes<'_> {
        Votes {
            category: group_key(gift.category.as_ref()).and_then(|key| self.categories.get(&key)),
            brand: group_key(gift.brand.as_ref()).and_then(|key| self.brands.get(&key)),
            shop: Some(&self.shop).filter(|shop| shop.products > 1),
        }
    }

    /// The share of the other products that have a phrase.
    pub(crate) fn commonness(&self, phrase: u32) -> f32 {
        self.phrases.get(&phrase).map_or(0.0, |count| (count - 1) as f32 / (self.shop.products as f32 + SMALL_SHOP))
    }
}
