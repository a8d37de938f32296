//! A request, understood: all that retrieval, choosing and the reasons need.

use std::ops::RangeInclusive;

use giftgenius_catalog::{Language, Money, PriceKey};
use giftgenius_index::{Entry, ProductRef, Snapshot};
use giftgenius_learning::Key;
use giftgenius_taxonomy::{InterestId, OccasionId, Purpose, Tags, Trait};

use super::likeness;
use super::rules::{Age, Asked, Rules};
use super::wish_reader::WishReader;
use super::wishes::{Ask, Sense, Wishes};
use crate::limits::refuse;
use crate::{Budget, Filters, RecommendRequest, Recommender, Result, SimilarRequest, unreadable};

/// The occasion and the interests for which things for a baby suit a grown-up.
const BABY_OCCASION: &str = "baby_shower";
const NEW_PARENT_INTERESTS: [&str; 2] = ["new_baby", "pregnancy"];
/// Shares of the budget's top, and factors for prices up to them: a trinket is a poor use of a large budget.
const BUDGET_BANDS: [(f64, f32); 3] = [(0.08, 0.9), (0.2, 0.95), (0.35, 0.98)];

/// The gift that others should be like.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) at: ProductRef,
    pub(crate) key: Key,
    /// Only its card.
    pub(crate) entry: Entry,
    pub(crate) lowest_price: Money,
    lowest_key: PriceKey,
    interests: Vec<(InterestId, f32)>,
}

impl Source {
    /// The interest that added most to another gift's likeness.
    pub(crate) fn shared_interest(&self, other: &Tags) -> Option<InterestId> {
        let shared = self
            .interests
            .iter()
            .filter_map(|(id, weight)| Some((*id, weight * f32::from(other.affinity(*id)?.strength))));
        shared.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(id, _)| id)
    }
}

/// The parts of a request that a relaxation may change are kept as they were asked, and resolved when searching.
#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub(crate) shop: Recommender<'a>,
    pub(crate) locale: &'a str,
    pub(crate) language: Language,
    pub(crate) wishes: Wishes,
    pub(crate) budget: Option<Budget>,
    pub(crate) occasion: Option<OccasionId>,
    /// Its `require` and `avoid` are canonical, and its ids have moved to `excluded`.
    pub(crate) filters: Filters,
    pub(crate) excluded: Vec<ProductRef>,
    pub(crate) source: Option<Source>,
    pub(crate) cheaper: bool,
    pub(crate) limit: usize,
}

impl<'a> Plan<'a> {
    fn new(shop: Recommender<'a>, segments: &[String], filters: &Filters, locale: &'a str) -> Result<Self> {
        let deliveries = [
            ("filters.country", filters.country.is_some()),
            ("filters.arrive_within_days", filters.arrive_within_days.is_some()),
        ];
        if let Some((field, _)) = deliveries.iter().find(|(_, given)| *given && !shop.settings.shipping.is_configured())
        {
            return Err(refuse(field, "cannot be checked, because this shop has no shipping table; leave it out"));
        }
        let language = shop.settings.language_for(locale);
        let mut reader = WishReader { snapshot: shop.snapshot, language, wishes: Wishes::default() };
        let fields =
            [(Purpose::Seek, segments), (Purpose::Require, &filters.require), (Purpose::Avoid, &filters.avoid)];
        for (purpose, values) in fields {
            let mut given = values.iter().map(|value| value.trim()).filter(|value| !value.is_empty());
            given.try_for_each(|value| reader.read(value, purpose))?;
        }
        let (require, avoid) = (reader.wishes.used(Purpose::Require), reader.wishes.used(Purpose::Avoid));
        if let Some(ages) = reader.wishes.given_ages(filters.recipient) {
            reader.fit_to_age(ages)?;
        }
        let wishes = reader.wishes;
        Ok(Self {
            shop,
            locale,
            language,
            wishes,
            budget: None,
            occasion: None,
            filters: Filters { require, avoid, exclude_ids: Vec::new(), ..*filters },
            excluded: filters.exclude_ids.iter().filter_map(|id| shop.snapshot.locate(id)).collect(),
            source: None,
            cheaper: false,
            limit: 0,
        })
    }

    pub(crate) fn to_recommend(shop: Recommender<'a>, request: &'a RecommendRequest) -> Result<Self> {
        let plan = Self::new(shop, &request.segments, &request.filters, &request.locale)?;
        let occasion = shop.snapshot.taxonomy().read_occasion(request.occasion.trim(), plan.language);
        Ok(Self { budget: request.budget, occasion, limit: request.limit.unwrap_or(7), ..plan })
    }

    pub(crate) fn to_find_similar(shop: Recommender<'a>, request: &'a SimilarRequest) -> Result<Self> {
        let (snapshot, (at, entry)) = (shop.snapshot, shop.find_with(&request.gift_id, Snapshot::card)?);
        let mut plan = Self::new(shop, &[], &request.filters, &request.locale)?;
        let interests = likeness::interests(&entry.tags, snapshot.taxonomy());
        let likeness = likeness::matcher(&snapshot.tagged(at).map_err(unreadable)?, &interests, snapshot.taxonomy());
        plan.wishes.add(Purpose::Seek, "", Sense::Matches { ask: Ask::LikeSource, matcher: likeness, kind: None });
        let offers = entry.gift.variants.iter().map(|variant| {
            let price = variant.offer(snapshot.priced_at()).price;
            (!variant.has_stock(1), snapshot.rates().key(price).unwrap_or(PriceKey::MAX), price)
        });
        let lowest = offers.min_by_key(|(is_sold_out, key, _)| (*is_sold_out, *key));
        let source = lowest.map(|(_, lowest_key, lowest_price)| Source {
            at,
            key: Key::of(&entry.gift.id.0),
            entry,
            lowest_price,
            lowest_key,
            interests,
        });
        Ok(Self { budget: request.budget, source, cheaper: request.cheaper, limit: request.limit.unwrap_or(5), ..plan })
    }

    pub(crate) fn prices(&self) -> Result<RangeInclusive<PriceKey>> {
        let budget = self.budget.map(|budget| budget.keys(self.shop.snapshot.rates())).transpose()?;
        let (lowest, highest) = budget.unwrap_or(PriceKey(0)..=PriceKey::MAX).into_inner();
        let below_source =
            self.source.as_ref().filter(|_| self.cheaper).map(|source| source.lowest_key.0.saturating_sub(1));
        Ok(lowest..=below_source.map_or(highest, |below| highest.min(PriceKey(below))))
    }

    pub(crate) fn bands(&self, prices: &RangeInclusive<PriceKey>) -> Vec<(PriceKey, f32)> {
        match (&self.source, self.budget) {
            (Some(source), None) => likeness::bands(source.lowest_key),
            (_, Some(_)) => BUDGET_BANDS.map(|(share, factor)| (prices.end().times(share), factor)).into(),
            (None, None) => Vec::new(),
        }
    }

    /// The days that dispatch may take: `Ok(None)` for any number, and `Err` if nothing that ships can arrive.
    pub(crate) fn lead_days(&self) -> Result<Option<u16>, ()> {
        let Filters { country, arrive_within_days, .. } = self.filters;
        if country.is_none() && arrive_within_days.is_none() {
            return Ok(None);
        }
        let today = self.shop.settings.today();
        let zone = self.shop.settings.shipping.zone(country, today).ok_or(())?;
        arrive_within_days.map(|days| zone.spare_days(today, days).ok_or(())).transpose()
    }

    /// Whether an occasion is one that memorials suit.
    pub(crate) fn is_for_grief(&self, occasion: Option<OccasionId>) -> bool {
        let mut traits = occasion.into_iter().flat_map(|id| &self.shop.snapshot.taxonomy().occasion(id).traits);
        traits.any(|(one, level)| *one == Trait::Memorial && *level > 0)
    }

    pub(crate) fn rules(&self) -> Rules {
        let (taxonomy, recipient) = (self.shop.snapshot.taxonomy(), self.filters.recipient);
        let given = self.wishes.given_ages(recipient).map(Age::Given);
        let (mut asked, mut is_new_parent) = (Asked::default(), false);
        for sense in self.wishes.wanted() {
            let Sense::Matches { ask, kind, .. } = sense else { continue };
            kind.iter().for_each(|kind| asked.add_kind(*kind, taxonomy));
            match ask {
                Ask::Interest(id) => {
                    asked.add_interest(*id, taxonomy);
                    is_new_parent |= NEW_PARENT_INTERESTS.contains(&taxonomy.interest(*id).id.as_str());
                }
                Ask::Words(words) if self.is_for_grief(taxonomy.read_occasion(words, self.language)) => {
                    asked.add_grief()
                }
                _ => {}
            }
        }
        self.source.iter().for_each(|source| asked.add_source(&source.entry.tags.audience));
        // An adult who was offered a baby's thing is a new parent, though a request for similar gifts cannot say so.
        let is_like_a_babys =
            self.source.as_ref().is_some_and(|source| source.entry.tags.audience.traits.has(Trait::Baby));
        is_new_parent |= is_like_a_babys && given.is_some_and(|age| !age.is_minor());
        if self.is_for_grief(self.occasion) {
            asked.add_grief();
        }
        Rules {
            legal_age: self.shop.settings.legal_age,
            review_safe: self.shop.settings.review_safe,
            age: given.or(self.source.as_ref().map(|source| likeness::age(&source.entry.tags))).unwrap_or(Age::Unknown),
            gender: recipient.gender,
            relationship: recipient.relationship,
            welcomes_baby: is_new_parent || self.occasion.is_some_and(|id| taxonomy.occasion(id).id == BABY_OCCASION),
            is_new_parent,
            asked,
            like: self.source.as_ref().map(|source| source.entry.tags.audience.gender),
            delivery: self.filters.delivery,
            can_ship: self.lead_days().is_ok(),
        }
    }
}
