//! A request, understood: all that retrieval, choosing and the reasons need.

use std::ops::RangeInclusive;

use giftgenius_catalog::{Language, Money, PriceKey};
use giftgenius_index::{Entry, Matcher, ProductRef};
use giftgenius_taxonomy::{InterestId, OccasionId, Tags};

use super::likeness;
use super::rules::{Age, Rules};
use super::wishes::{Ask, Wanted, WishReader, Wishes};
use crate::request::refuse;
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
    /// Leaves out what the rules allow but is meant for other ages.
    pub(crate) only_usual_ages: bool,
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
        let mut reader =
            WishReader { snapshot: shop.snapshot, language, wishes: Wishes::default(), wanted: Wanted::default() };
        fn given(values: &[String]) -> impl Iterator<Item = &str> {
            values.iter().map(|value| value.trim()).filter(|value| !value.is_empty())
        }
        given(segments).try_for_each(|value| reader.seek(value))?;
        reader.wishes.by_segments = std::mem::take(&mut reader.wanted);
        given(&filters.require).try_for_each(|value| reader.require(value))?;
        reader.wishes.by_require = std::mem::take(&mut reader.wanted);
        given(&filters.avoid).try_for_each(|value| reader.avoid(value))?;
        if let Some(ages) = reader.wishes.given_ages(filters.recipient) {
            reader.fit_to_age(ages)?;
        }
        let mut wishes = reader.wishes;
        let (require, avoid) = (std::mem::take(&mut wishes.required), std::mem::take(&mut wishes.avoided));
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
            only_usual_ages: false,
            limit: 0,
        })
    }

    pub(crate) fn to_recommend(shop: Recommender<'a>, request: &'a RecommendRequest) -> Result<Self> {
        let plan = Self::new(shop, &request.segments, &request.filters, &request.locale)?;
        let occasion = shop.snapshot.taxonomy().read_occasion(request.occasion.trim(), plan.language);
        Ok(Self { budget: request.budget, occasion, limit: request.limit.unwrap_or(7), ..plan })
    }

    pub(crate) fn to_find_similar(shop: Recommender<'a>, request: &'a SimilarRequest) -> Result<Self> {
        let (snapshot, (at, entry)) = (shop.snapshot, shop.find(&request.gift_id)?);
        let mut plan = Self::new(shop, &[], &request.filters, &request.locale)?;
        let interests = likeness::interests(&entry.tags, snapshot.taxonomy());
        let likeness = likeness::matcher(&snapshot.tagged(at).map_err(unreadable)?, &interests, snapshot.taxonomy());
        plan.wishes.asks.push((Ask::LikeSource, likeness));
        plan.wishes.by_segments.restricted.add_source(&entry.tags.audience);
        let offers = entry.gift.variants.iter().map(|variant| {
            let price = variant.offer(snapshot.priced_at()).price;
            (!variant.has_stock(1), snapshot.rates().key(price).unwrap_or(PriceKey::MAX), price)
        });
        let lowest = offers.min_by_key(|(is_sold_out, key, _)| (*is_sold_out, *key));
        let source =
            lowest.map(|(_, lowest_key, lowest_price)| Source { at, entry, lowest_price, lowest_key, interests });
        Ok(Self { budget: request.budget, source, cheaper: request.cheaper, limit: request.limit.unwrap_or(5), ..plan })
    }

    /// Segments were given, and none of them means anything.
    pub(crate) fn is_unanswerable(&self) -> bool {
        self.wishes.asks.is_empty() && !self.wishes.ignored.is_empty()
    }

    pub(crate) fn matchers(&self) -> Vec<Matcher> {
        self.wishes.asks.iter().map(|(_, matcher)| matcher.clone()).collect()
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
        let zone = self.shop.settings.shipping.zone(country).ok_or(())?;
        arrive_within_days.map(|days| days.checked_sub(zone.max_days).ok_or(())).transpose()
    }

    pub(crate) fn rules(&self) -> Rules<'a> {
        let (taxonomy, recipient) = (self.shop.snapshot.taxonomy(), self.filters.recipient);
        let given = self.wishes.given_ages(recipient).map(Age::Given);
        let is_new_parent = self
            .wishes
            .by_segments
            .interests
            .iter()
            .chain(&self.wishes.by_require.interests)
            .any(|id| NEW_PARENT_INTERESTS.contains(&taxonomy.interest(*id).id.as_str()));
        Rules {
            settings: self.shop.settings,
            age: given.or(self.source.as_ref().map(|source| likeness::age(&source.entry.tags))).unwrap_or(Age::Unknown),
            gender: recipient.gender,
            relationship: recipient.relationship,
            welcomes_baby: is_new_parent || self.occasion.is_some_and(|id| taxonomy.occasion(id).id == BABY_OCCASION),
            asked: self.wishes.by_segments.restricted.union(&self.wishes.by_require.restricted),
            delivery: self.filters.delivery,
            can_ship: self.lead_days().is_ok(),
        }
    }
}
