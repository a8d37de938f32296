//! Finds the smallest changes that would give an empty answer something.

use giftgenius_catalog::{Money, PriceKey};
use giftgenius_taxonomy::{InterestId, Purpose};
use rust_decimal::{Decimal, RoundingStrategy};

use super::Plan;
use super::wish_reader::sense_of_interest;
use super::wishes::{Ask, Sense};
use crate::limits::MAX_DAYS;
use crate::{Budget, Delivery, Filters, Relaxation, Result};

const MAX_RELATED: usize = 3;

type Removal = fn(&mut Plan);

impl Plan<'_> {
    pub(crate) fn relaxations(&self) -> Result<Vec<Relaxation>> {
        let mut found = Vec::new();
        let mut attempt = |field, value, change: &dyn Fn(&mut Self)| -> Result<()> {
            let mut relaxed = self.clone();
            change(&mut relaxed);
            let candidates = relaxed.candidates()?;
            found.extend((candidates > 0).then_some(Relaxation { field, value, segment: None, candidates }));
            Ok(())
        };
        if let Some(budget) = self.budget {
            let (above, below) = self.nearest_prices(budget)?;
            if let Some(max) = above {
                attempt("budget.max", Some(max), &|plan| plan.budget = Some(Budget { max, ..budget }))?;
            }
            if let Some(min) = below {
                attempt("budget.min", Some(min), &|plan| plan.budget = Some(Budget { min, ..budget }))?;
            }
        }
        if let Some(asked) = self.filters.arrive_within_days {
            let change = |filters: &mut Filters, days: u32| filters.arrive_within_days = Some(days as u16);
            if let Some(days) = self.nearest_number(asked.into(), MAX_DAYS.into(), change)? {
                attempt("arrive_within_days", Some(days.into()), &|plan| change(&mut plan.filters, days))?;
            }
        }
        if let Some(asked) = self.filters.quantity.filter(|quantity| *quantity > 1) {
            let change = |filters: &mut Filters, quantity: u32| filters.quantity = Some(quantity);
            if let Some(quantity) = self.nearest_number(asked, 1, change)? {
                attempt("quantity", Some(quantity.into()), &|plan| change(&mut plan.filters, quantity))?;
            }
        }
        let has_segments = self.source.is_none() && (self.wishes.has(Purpose::Seek) || self.wishes.is_unanswerable());
        let removals: [(&'static str, bool, Removal); 7] = [
            ("cheaper", self.cheaper, |plan| plan.cheaper = false),
            ("exclude_ids", !self.excluded.is_empty(), |plan| plan.excluded.clear()),
            ("require", self.wishes.has(Purpose::Require), |plan| plan.wishes.drop(Purpose::Require)),
            ("delivery", self.filters.delivery != Delivery::Any, |plan| plan.filters.delivery = Delivery::Any),
            ("avoid", self.wishes.has(Purpose::Avoid), |plan| plan.wishes.drop(Purpose::Avoid)),
            ("country", self.filters.country.is_some(), |plan| plan.filters.country = None),
            ("segments", has_segments, |plan| plan.wishes.drop(Purpose::Seek)),
        ];
        for (field, _, change) in removals.into_iter().filter(|(_, is_given, _)| *is_given) {
            attempt(field, None, &change)?;
        }
        found.extend(self.related()?);
        Ok(found)
    }

    /// How many products it finds, or 0 if none of them would be shown.
    pub(crate) fn candidates(&self) -> Result<u64> {
        // Only sizes and a child's standards can leave a list empty that has hits.
        if self.wearer().is_none() && !self.rules().age.is_minor() {
            return Ok(self.search(|query| query.keep = 0)?.total);
        }
        self.rank_in_size().map(|(ranking, offered)| if offered.is_empty() { 0 } else { ranking.total })
    }

    /// The interests close to those sought that would find something in their place.
    fn related(&self) -> Result<Vec<Relaxation>> {
        let taxonomy = self.shop.snapshot.taxonomy();
        let close =
            self.wishes.0.iter().filter(|wish| wish.purpose == Purpose::Seek).flat_map(|wish| match &wish.sense {
                Sense::Matches { ask: Ask::Interest(id), .. } => taxonomy.interest(*id).related.as_slice(),
                Sense::Unknown { within } => within.as_slice(),
                _ => &[],
            });
        let (mut tried, mut found): (Vec<InterestId>, _) = (Vec::new(), Vec::new());
        for id in close {
            if found.len() < MAX_RELATED && !tried.contains(id) {
                tried.push(*id);
                let (mut relaxed, interest) = (self.clone(), taxonomy.interest(*id));
                relaxed.wishes.drop(Purpose::Seek);
                relaxed.wishes.add(Purpose::Seek, &interest.id, sense_of_interest(*id, Purpose::Seek));
                let segment = Some((interest.id.clone(), interest.name.get(self.language).to_owned()));
                let candidates = relaxed.candidates()?;
                found.extend((candidates > 0).then_some(Relaxation {
                    field: "related",
                    value: None,
                    segment,
                    candidates,
                }));
            }
        }
        Ok(found)
    }

    /// The nearest prices above and below the budget at which something matches, in its currency.
    fn nearest_prices(&self, budget: Budget) -> Result<(Option<Decimal>, Option<Decimal>)> {
        let rates = self.shop.snapshot.rates();
        let (lowest, highest) = budget.keys(rates)?.into_inner();
        let ceiling = *Self { budget: None, ..self.clone() }.prices()?.end();
        let span = |prices| self.search(|query| (query.prices, query.keep, query.spans_prices) = (prices, 0, true));
        let amount = |key: PriceKey, rounding| {
            let exact = rates.convert(Money::new(key.amount(), rates.catalog()), budget.currency)?;
            // A key is itself rounded, which must not add a cent.
            let settled = Money { amount: exact.amount.round_dp(budget.currency.decimals() + 3), ..exact };
            Some(settled.rounded(rounding).amount.normalize())
        };
        let above = span(PriceKey(highest.0.saturating_add(1))..=ceiling)?.price_span;
        let below = span(PriceKey(0)..=ceiling.min(PriceKey(lowest.0.saturating_sub(1))))?.price_span;
        Ok((
            above.and_then(|(cheapest, _)| amount(cheapest, RoundingStrategy::AwayFromZero)),
            below.and_then(|(_, dearest)| amount(dearest, RoundingStrategy::ToZero)),
        ))
    }

    /// Bisects between a number that finds nothing and the most lenient one.
    fn nearest_number(&self, mut failing: u32, mut working: u32, change: fn(&mut Filters, u32)) -> Result<Option<u32>> {
        let mut relaxed = self.clone();
        let mut finds = |number| {
            change(&mut relaxed.filters, number);
            relaxed.search(|query| query.keep = 0).map(|found| found.total > 0)
        };
        if !finds(working)? {
            return Ok(None);
        }
        while failing.abs_diff(working) > 1 {
            let middle = failing.midpoint(working);
            *if finds(middle)? { &mut working } else { &mut failing } = middle;
        }
        Ok(Some(working))
    }
}
