//! From a plan to a ranked list: retrieve, choose, and let related interests fill what is left.

mod choose;
mod likeness;
mod meaning;
mod plan;
mod relax;
mod rules;
mod tact;
mod wishes;

use giftgenius_catalog::Gift;
use giftgenius_index::{Facts, Found, Hit, Matcher, Query};
use giftgenius_taxonomy::{OccasionId, Tagged, Tags};

use self::choose::{Chooser, Standard};
pub(crate) use self::choose::{FAINT, Pick};
pub(crate) use self::meaning::interest_meant;
pub(crate) use self::plan::Plan;
use self::rules::Rules;
use self::tact::Tact;
pub(crate) use self::wishes::{Ask, text_matcher};
use crate::{Result, unreadable};

/// The factor for a product with no fit to the occasion, where interests lead and where the occasion alone does.
const OCCASION_BESIDE_ASKS: f32 = 0.88;
const OCCASION_ALONE: f32 = 0.55;
/// Hits kept beyond the limit, since several asks may find the same ones.
const SPARE_HITS: usize = 2;
/// What a related interest's gift counts.
const RELATED_SHARE: f32 = 0.45;
/// Scores above this approach 1 and never reach it, since boosts and further asks can lift a product past 1.
const SCORE_KNEE: f32 = 0.85;

pub(crate) struct Ranking {
    /// The best first.
    pub(crate) picks: Vec<Pick>,
    /// What each list was for: the plan's asks, then related interests.
    pub(crate) asks: Vec<Ask>,
    pub(crate) lists: Vec<Vec<Hit>>,
    pub(crate) total: u64,
}

pub(crate) fn shown_score(score: f32) -> f64 {
    let room = 1.0 - SCORE_KNEE;
    let bounded = if score <= SCORE_KNEE { score } else { 1.0 - room * room / (room + score - SCORE_KNEE) };
    (f64::from(bounded) * 1_000.0).round() / 1_000.0
}

impl Plan<'_> {
    fn tact<'a>(&'a self, rules: &'a Rules) -> Tact<'a> {
        let has_asks = !self.wishes.asks.is_empty();
        Tact {
            taxonomy: self.shop.snapshot.taxonomy(),
            rules,
            occasion: self.occasion,
            language: self.language,
            has_asks,
        }
    }

    fn occasion_factor(&self) -> Option<(OccasionId, f32)> {
        self.occasion.map(|id| (id, if self.wishes.asks.is_empty() { OCCASION_ALONE } else { OCCASION_BESIDE_ASKS }))
    }

    /// The parts whose product is the score that a search gives one gift.
    pub(crate) fn factors(&self, gift: &Gift, tagged: &Tagged) -> Result<Vec<(&'static str, f32)>> {
        let (snapshot, prices, tags) = (self.shop.snapshot, self.prices()?, &tagged.tags);
        let strengths: Vec<u8> = self.matchers().iter().map(|matcher| matcher.strength(tagged)).collect();
        let best = strengths.iter().copied().max().unwrap_or(Matcher::FULL);
        let others = strengths.iter().copied().map(u16::from).sum::<u16>().saturating_sub(best.into());
        let in_stock = gift.variants.iter().filter(|variant| variant.has_stock(self.filters.quantity.unwrap_or(1)));
        let keys = in_stock.filter_map(|variant| snapshot.rates().key(variant.offer(snapshot.priced_at()).price));
        let price = keys.filter(|key| prices.contains(key)).min().unwrap_or_default();
        let band = self.bands(&prices).into_iter().find(|(highest, _)| price <= *highest);
        let fit = |(id, without): (OccasionId, f32)| {
            without + (1.0 - without) * f32::from(tags.occasion_fit(id)) / f32::from(Tags::FULL)
        };
        Ok(vec![
            ("match", Query::relevance(best, others)),
            ("giftability", tags.giftability),
            ("boost", gift.boost.unwrap_or(1.0)),
            ("person", self.tact(&self.rules()).factor(&tags.audience)),
            ("occasion", self.occasion_factor().map_or(1.0, fit)),
            ("price", band.map_or(1.0, |(_, factor)| factor)),
        ])
    }

    /// Runs the plan's query, as `adjust` leaves it.
    pub(crate) fn search(&self, adjust: impl FnOnce(&mut Query)) -> Result<Found> {
        let (rules, prices) = (self.rules(), self.prices()?);
        if self.is_unanswerable() {
            return Ok(Found::default());
        }
        let tact = self.tact(&rules);
        let usual_for = rules.age.range().filter(|_| self.only_usual_ages);
        let fit = |facts: &Facts| match rules.check(facts) {
            Ok(()) if usual_for.is_none_or(|age| age.overlaps(facts.audience.usual_ages)) => {
                tact.factor(&facts.audience)
            }
            _ => 0.0,
        };
        let mut query = Query {
            asks: self.matchers(),
            require: self.wishes.require.clone(),
            avoid: self.wishes.avoid.clone(),
            exclude: self.excluded.iter().copied().chain(self.source.as_ref().map(|source| source.at)).collect(),
            bands: self.bands(&prices),
            prices,
            quantity: self.filters.quantity.unwrap_or(1),
            max_lead_days: self.lead_days().unwrap_or_default(),
            occasion: self.occasion_factor(),
            fit: &fit,
            keep: self.limit + SPARE_HITS,
            ..Query::default()
        };
        adjust(&mut query);
        self.shop.snapshot.search(&query).map_err(unreadable)
    }

    fn related_asks(&self) -> Vec<(Ask, Matcher)> {
        let taxonomy = self.shop.snapshot.taxonomy();
        let mut related: Vec<(Ask, Matcher)> = Vec::new();
        for (ask, _) in &self.wishes.asks {
            let Ask::Interest(asked) = ask else { continue };
            for other in &taxonomy.interest(*asked).related {
                let matcher = Matcher::Interest(*other);
                if related.iter().chain(&self.wishes.asks).all(|(_, held)| *held != matcher) {
                    related.push((Ask::Related(*asked, *other), matcher));
                }
            }
        }
        related
    }

    pub(crate) fn rank(&self) -> Result<Ranking> {
        let Found { mut lists, mut total, .. } = self.search(|_| {})?;
        let mut asks: Vec<Ask> = self.wishes.asks.iter().map(|(ask, _)| ask.clone()).collect();
        let source_copy_key = self.source.as_ref().map(|source| source.entry.tags.copy_key);
        let legibility = &|hit: &Hit| tact::legibility(&self.shop.snapshot.facts(hit).audience, self.language);
        let mut chooser =
            Chooser { picks: Vec::with_capacity(self.limit), source_copy_key, limit: self.limit, legibility };
        let by_score = |one: &Pick, other: &Pick| other.score.total_cmp(&one.score).then(one.hit.rank(&other.hit));
        chooser.fill(&lists, 0, |ask| match asks.get(ask) {
            Some(Ask::Words(_)) => Standard::Named,
            Some(Ask::Interest(_) | Ask::Meaning(_)) => Standard::Fitting,
            _ => Standard::Gift,
        });
        chooser.picks.sort_by(by_score);
        let direct = chooser.picks.len();
        let related = if direct < self.limit { self.related_asks() } else { Vec::new() };
        if !related.is_empty() {
            let (related, matchers): (Vec<Ask>, Vec<Matcher>) = related.into_iter().unzip();
            let found = self.search(|query| {
                let direct = std::mem::replace(&mut query.asks, matchers);
                query.avoid.extend(direct);
            })?;
            chooser.fill(&found.lists, asks.len(), |_| Standard::Related);
            let ceiling = chooser.picks[..direct].last().map_or(f32::MAX, |last| last.score);
            chooser.picks[direct..].sort_by(by_score);
            chooser.picks[direct..].iter_mut().for_each(|pick| pick.score = ceiling.min(pick.score * RELATED_SHARE));
            total += (chooser.picks.len() - direct) as u64;
            asks.extend(related);
            lists.extend(found.lists);
        }
        Ok(Ranking { picks: chooser.picks, asks, lists, total })
    }
}
