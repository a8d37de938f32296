//! Works out what a gift is and whom it suits, once, so that a request is arithmetic.

mod absence;
mod ages;
mod audience;
mod candidates;
mod correction;
mod evidence;
mod findings;
mod giftability;
mod head;
mod identity;
mod interests;
mod joining;
mod listing;
mod model_text;
mod occasions;
mod passage;
mod restricted;
mod shop;
mod shop_language;
mod sources;
mod stated_ages;
mod variety;
mod votes;
mod words;
mod workings;

use std::sync::Arc;

use giftgenius_catalog::{AgeRange, Correction, Gender, Gift, LanguageSet};
use serde::{Deserialize, Serialize};

pub(crate) use self::absence::places as absent_places;
use self::findings::Findings;
use self::identity::Basis;
use self::interests::Chance;
pub use self::model_text::text_for_model;
pub use self::passage::Field;
use self::passage::WordCache;
pub use self::shop::ShopProfile;
pub use self::shop_language::LanguageSample;
pub use self::sources::Source;
pub(crate) use self::variety::UNNAMED_IDEAS;
pub use self::workings::{Clue, Workings};
use crate::weights::Pair;
use crate::weights::feature::Features;
use crate::{InterestId, KindId, OccasionId, Reading, Taxonomy, Trait, Traits};

/// The strength of each level from 0 to 3 that a shop may pin.
const PIN_LEVELS: [f32; 4] = [0.0, 0.4, 0.7, 1.0];
/// What a plain gift counts, beside a good one.
const PLAIN_GIFT: f32 = 0.7;

/// How well a gift suits an interest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affinity {
    pub interest: InterestId,
    /// From 1 to [`Tags::FULL`].
    pub strength: u8,
    /// Words of its description that are worth quoting.
    pub words: Vec<String>,
}

/// Where a gift's age range comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AgeSource {
    Feed,
    Text,
    /// From what kind of thing it is, and whom its words say that it is for.
    Kind,
    /// From a language model.
    Reading,
}

impl AgeSource {
    pub fn is_stated(self) -> bool {
        matches!(self, Self::Feed | Self::Text)
    }
}

/// Whom a gift is for. Many gifts share one, so the rules are tested once for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Audience {
    /// Outside these ages it is not offered.
    pub ages: AgeRange,
    pub age_source: AgeSource,
    /// The ages at which people are glad to get it.
    pub usual_ages: AgeRange,
    /// As the feed marks it, or its words state it.
    pub gender: Option<Gender>,
    pub traits: Traits,
    /// Which restricted thing it is, where that is known.
    pub restricted_kind: Option<KindId>,
    /// The one occasion that it is made for.
    pub theme: Option<OccasionId>,
    /// The languages whose shoppers can read it.
    pub readable_in: LanguageSet,
}

impl Audience {
    /// The gender that it is made for, or else usually meant for.
    pub fn likely_gender(&self) -> Option<Gender> {
        let leanings = [(Trait::Women, Gender::Female), (Trait::Men, Gender::Male)];
        self.gender.or(leanings.into_iter().find(|(one, _)| self.traits.has(*one)).map(|(_, gender)| gender))
    }
}

/// What is known about a gift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tags {
    /// The strongest first.
    pub interests: Vec<Affinity>,
    /// Each fit is from 1 to [`Tags::FULL`].
    pub occasions: Vec<(OccasionId, u8)>,
    pub kind: Option<KindId>,
    /// The title names the kind, so a reason may too.
    pub kind_is_certain: bool,
    pub audience: Audience,
    /// How good a gift it makes for anyone, from 0 to 1, before the shop's boost.
    pub giftability: f32,
    /// Shared by gifts of one kind, named or not.
    pub idea: u16,
    /// Shared by near copies.
    pub copy_key: u32,
}

impl Tags {
    /// The strength of certain evidence.
    pub const FULL: u8 = 40;
    /// A word's strength when it is in the title, in a label such as the category, or only in the description.
    pub const WORD_IN_TITLE: u8 = 36;
    pub const WORD_IN_LABEL: u8 = 27;
    pub const WORD_IN_DESCRIPTION: u8 = 18;
    /// In an option, or in text that is not about the product. Only `avoid` sees it.
    pub const WORD_ELSEWHERE: u8 = 9;
    /// The giftability of a product that is as likely as not to be no gift at all.
    pub const NO_GIFT: f32 = 0.42;

    pub fn affinity(&self, interest: InterestId) -> Option<&Affinity> {
        self.interests.iter().find(|affinity| affinity.interest == interest)
    }

    pub fn occasion_fit(&self, occasion: OccasionId) -> u8 {
        self.occasions.iter().find(|(own, _)| *own == occasion).map_or(0, |(_, fit)| *fit)
    }

    /// A spare part or the like, which is shown only to someone who asks for it.
    pub fn is_no_gift(&self) -> bool {
        self.giftability < Self::NO_GIFT
    }
}

/// A gift's tags and its searchable words.
pub struct Tagged {
    pub tags: Tags,
    /// Stems, each with its strength.
    pub words: Vec<(Box<str>, u8)>,
    /// Its meaning, where a sentence model has read it.
    pub vector: Vec<i8>,
}

/// What the weights are applied to.
pub(crate) struct Found {
    pub(crate) kind: Option<KindId>,
    pub(crate) as_gift: Features,
    pub(crate) candidates: Vec<(InterestId, Features)>,
}

/// Tags one shop's gifts. It remembers the words that it has met, so keep one for each thread.
pub struct Tagger {
    taxonomy: Arc<Taxonomy>,
    profile: Arc<ShopProfile>,
    cache: WordCache,
}

fn quantise(share: f32) -> u8 {
    (share * f32::from(Tags::FULL)).round().clamp(1.0, Tags::FULL.into()) as u8
}

/// What models and the shop's staff have made of a gift.
#[derive(Clone, Copy, Default)]
pub struct Opinions<'a> {
    /// A sentence model's: for each interest, the cosine between it and the gift.
    pub leanings: &'a [f32],
    pub reading: Option<&'a Reading>,
    pub correction: Option<&'a Correction>,
}

/// What the weights make of the findings.
struct Weighed {
    /// The probabilities that it is a gift, and then that it is a good one.
    as_gift: Pair,
    chances: Vec<Chance>,
}

impl Findings<'_> {
    fn weighed(&self, Opinions { leanings, reading, .. }: Opinions) -> Weighed {
        // A shop that pins an interest calls it a gift.
        let is_pinned = self.pin.interests.iter().any(|(_, level)| *level > 0);
        let pinned = |[is_gift, is_good]: Pair| [if is_pinned { 1.0 } else { is_gift }, is_good];
        let as_gift = pinned(self.taxonomy.weights.as_gift(self.weighed_kind(), &self.gift_features()));
        let chances = self.chances(leanings, as_gift[0]);
        let Some(reading) = reading else { return Weighed { as_gift, chances } };
        let as_gift = pinned(reading.as_gift(as_gift));
        Weighed { as_gift, chances: self.joined_chances(&chances, reading, as_gift[0]) }
    }

    fn tags(&self, opinions: Opinions, Weighed { as_gift: [is_gift, is_good], chances }: &Weighed) -> Tags {
        let (Self { passages, identity, taxonomy, .. }, Opinions { leanings, reading, .. }) = (self, opinions);
        let interests = self.affinities(chances);
        // The rules rest on words alone, and only then hear a reading.
        let by_words = (!leanings.is_empty()).then(|| self.affinities(&self.weighed(Opinions::default()).chances));
        let audience = self.audience(by_words.as_ref().unwrap_or(&interests));
        let audience = reading.map_or(audience, |reading| self.joined_audience(audience, reading, &interests));
        let kind = reading.map_or(identity.kind, |reading| self.read_kind(reading));
        let is_kind_known = identity.basis <= Basis::Category || kind != identity.kind;
        // A card with a picture is easier to choose.
        let pictured = if self.gift.images.is_empty() { 0.98 } else { 1.0 };
        Tags {
            occasions: self.occasions(&interests, audience.traits, reading),
            giftability: is_gift * (PLAIN_GIFT + (1.0 - PLAIN_GIFT) * is_good) * pictured,
            idea: variety::idea(passages, kind.filter(|_| is_kind_known), taxonomy),
            copy_key: variety::copy_key(passages),
            kind,
            kind_is_certain: identity.basis == Basis::Title && kind == identity.kind,
            interests,
            audience,
        }
    }
}

impl Tagger {
    pub fn new(taxonomy: Arc<Taxonomy>, profile: Arc<ShopProfile>) -> Self {
        Self { taxonomy, profile, cache: WordCache::default() }
    }

    /// A tagger for products that have no shop around them.
    pub(crate) fn alone(&self) -> Self {
        Self::new(self.taxonomy.clone(), Arc::default())
    }

    fn read<T>(&mut self, gift: &Gift, opinions: Opinions, conclude: impl FnOnce(&Findings, &mut WordCache) -> T) -> T {
        let listing = self.profile.listing(gift);
        let passages = passage::read(&listing, self.profile.language, &self.taxonomy, &mut self.cache);
        let mut pin = self.taxonomy.pin(&gift.id.0, opinions.correction);
        if opinions.correction.is_some() {
            let uncorrected =
                Findings::of(gift, self.taxonomy.pin(&gift.id.0, None), &passages, &self.profile, &self.taxonomy);
            pin.kept =
                uncorrected.tags(opinions, &uncorrected.weighed(opinions)).audience.traits.among(Traits::RESTRICTED);
        }
        conclude(&Findings::of(gift, pin, &passages, &self.profile, &self.taxonomy), &mut self.cache)
    }

    /// By its words alone.
    pub fn tag(&mut self, gift: &Gift) -> Tagged {
        self.tag_with(gift, Opinions::default())
    }

    pub fn tag_with(&mut self, gift: &Gift, opinions: Opinions) -> Tagged {
        self.read(gift, opinions, |findings, cache| {
            let weighed = findings.weighed(opinions);
            let words = words::of(findings.passages, &findings.touched(&weighed.chances), cache, findings.taxonomy);
            Tagged { tags: findings.tags(opinions, &weighed), words, vector: Vec::new() }
        })
    }

    pub fn workings(&mut self, gift: &Gift, opinions: Opinions) -> Workings {
        self.read(gift, opinions, |findings, _| {
            let unread = Opinions { reading: None, ..opinions };
            let (weighed, by_words) = (findings.weighed(opinions), findings.weighed(unread));
            let tags = [findings.tags(opinions, &weighed), findings.tags(unread, &by_words)];
            let mut sources = findings.sources(&tags, opinions.reading);
            opinions.correction.inspect(|correction| findings.taxonomy.credit(correction, &mut sources));
            Workings { sources, ..findings.workings(opinions.leanings, by_words.as_gift[0], &weighed.chances) }
        })
    }

    pub(crate) fn features(&mut self, gift: &Gift, leanings: &[f32]) -> Found {
        self.read(gift, Opinions::default(), |findings, _| Found {
            kind: findings.weighed_kind(),
            as_gift: findings.gift_features(),
            candidates: findings.candidates(leanings),
        })
    }
}
