//! From a plan to a ranked list: retrieve, then choose.

mod campaigns;
mod choose;
mod likeness;
mod meaning;
mod plan;
mod relax;
mod rules;
mod sizes;
mod tact;
mod wish_reader;
mod wishes;

use giftgenius_catalog::Gift;
use giftgenius_index::{Facts, FitKey, Found, Hit, ProductRef, Query, Scored};
use giftgenius_taxonomy::{OccasionId, Purpose, Tags};

use self::choose::{Chooser, Standard};
pub(crate) use self::choose::{FAINT, Pick};
pub(crate) use self::meaning::interest_meant;
pub(crate) use self::plan::Plan;
use self::rules::Rules;
use self::tact::Tact;
pub(crate) use self::wish_reader::text_matcher;
pub(crate) use self::wishes::Ask;
use crate::{Result, unreadable};

/// The factor for a product with no fit to the occasion, where interests lead and where the occasion alone does.
const OCCASION_BESIDE_ASKS: f32 = 0.88;
const OCCASION_ALONE: f32 = 0.55;
/// Hits kept beyond the limit, since several asks may find the same ones.
const SPARE_HITS: usize = 2;
/// Scores above this approach 1 and never reach it, since boosts and further asks can lift a product past 1.
const SCORE_KNEE: f32 = 0.85;

pub(crate) struct Ranking {
    /// The best first.
    pub(crate) picks: Vec<Pick>,
    /// One for each ask, or one in all where there is none.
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
        let has_asks = self.wishes.has(Purpose::Seek) || self.wishes.has(Purpose::Require);
        Tact {
            taxonomy: self.shop.snapshot.taxonomy(),
            rules,
            occasion: self.occasion,
            language: self.language,
            has_asks,
        }
    }

    fn occasion_factor(&self) -> Option<(OccasionId, f32)> {
        self.occasion.map(|id| (id, if self.wishes.has(Purpose::Seek) { OCCASION_BESIDE_ASKS } else { OCCASION_ALONE }))
    }

    /// The parts whose product is the score that a search gives one gift, if it breaks no rule.
    pub(crate) fn factors(&self, at: ProductRef, gift: &Gift, tags: &Tags) -> Result<Vec<(&'static str, f32)>> {
        let scored = self.with_query(|query| self.shop.snapshot.score(at, &query).map_err(unreadable))?;
        let matched = scored.into_iter().flatten().filter(|one| one.hit.strength > 0);
        let Some(Scored { factors, sales, rating, .. }) = matched.min_by(|one, other| one.hit.rank(&other.hit)) else {
            return Ok(Vec::new());
        };
        let always = [
            ("match", factors.relevance),
            ("giftability", tags.giftability),
            ("boost", self.shop.snapshot.boost(gift)),
            ("person", factors.fit),
            ("occasion", factors.occasion),
            ("price", factors.band),
        ];
        let learnt = [("sales", sales), ("rating", rating), ("clicks", factors.favour)];
        let learnt = learnt.into_iter().filter(|(_, factor)| *factor != 1.0);
        Ok(always.into_iter().chain(learnt).chain(self.campaign_boost(&gift.id).map(|own| ("campaign", own))).collect())
    }

    /// Runs the plan's query, as `adjust` leaves it.
    pub(crate) fn search(&self, adjust: impl FnOnce(&mut Query)) -> Result<Found> {
        self.search_and_promote(adjust).map(|(found, _)| found)
    }

    /// The same, with the gifts that campaigns pin.
    fn search_and_promote(&self, adjust: impl FnOnce(&mut Query)) -> Result<(Found, Vec<Pick>)> {
        self.with_query(|mut query| {
            if self.wishes.is_unanswerable() {
                return Ok(Default::default());
            }
            adjust(&mut query);
            let mut found = self.shop.snapshot.search(&query).map_err(unreadable)?;
            self.promote(&query, &mut found).map(|pinned| (found, pinned))
        })
    }

    fn with_query<T>(&self, work: impl FnOnce(Query) -> Result<T>) -> Result<T> {
        let (rules, prices) = (self.rules(), self.prices()?);
        let tact = self.tact(&rules);
        let fit = |facts: &Facts| rules.check(facts).map_or(0.0, |()| tact.factor(&facts.audience));
        work(Query {
            asks: self.wishes.matchers(Purpose::Seek),
            require: self.wishes.matchers(Purpose::Require),
            avoid: self.wishes.matchers(Purpose::Avoid),
            exclude: self.excluded.iter().copied().chain(self.source.as_ref().map(|source| source.at)).collect(),
            bands: self.bands(&prices),
            prices,
            quantity: self.filters.quantity.unwrap_or(1),
            max_lead_days: self.lead_days().unwrap_or_default(),
            occasion: self.occasion_factor(),
            fit: &fit,
            fit_key: Some(FitKey::of(&(&rules, tact.occasion, tact.language, tact.has_asks))),
            beside: self.source.as_ref().map(|source| source.key),
            keep: self.limit + SPARE_HITS,
            ..Query::default()
        })
    }

    pub(crate) fn rank(&self) -> Result<Ranking> {
        let (Found { lists, total, .. }, pinned) = self.search_and_promote(|_| {})?;
        let pin_count = pinned.len();
        let source_copy_key = self.source.as_ref().map(|source| source.entry.tags.copy_key);
        let legibility = &|hit: &Hit| tact::legibility(&self.shop.snapshot.facts(hit).audience, self.language);
        let age = self.rules().age;
        let is_borderline = &|hit: &Hit| {
            age.range().is_some_and(|age| tact::is_borderline(age, &self.shop.snapshot.facts(hit).audience))
        };
        let chooser = Chooser { picks: pinned, source_copy_key, limit: self.limit, legibility, is_borderline };
        let mut picks = chooser.choose(&lists, |list| match self.wishes.asks().nth(list) {
            Some((Ask::Words(_), _)) => Standard::Named,
            Some((Ask::Interest(_) | Ask::Meaning(_), _)) => Standard::Fitting,
            None if age.is_minor() && !self.wishes.has(Purpose::Require) => Standard::ForAChild,
            _ => Standard::Gift,
        });
        picks[pin_count..].sort_by(|one, other| other.score.total_cmp(&one.score).then(one.hit.rank(&other.hit)));
        // A score never rises down a list.
        for place in (0..pin_count).rev() {
            picks[place].score = picks[place].score.max(picks.get(place + 1).map_or(0.0, |next| next.score));
        }
        Ok(Ranking { picks, lists, total })
    }
}
