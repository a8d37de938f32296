//! Picks the size that is made for the recipient, where one product comes in children's and in adults' sizes.

use std::borrow::Cow;
use std::collections::HashMap;

use giftgenius_catalog::{AgeRange, Variant};
use giftgenius_index::Entry;
use giftgenius_taxonomy::{Relationship, Traits};

use super::{Pick, Plan, Ranking};
use crate::Result;
use crate::error::unreadable;

/// From here on, people wear adults' sizes.
const GROWN: AgeRange = AgeRange::years(13, AgeRange::MAX_YEARS);
/// Each is a whole search.
const MAX_ROUNDS: usize = 4;

impl Plan<'_> {
    /// The ranking, and each of its products' cards with the variant to offer. One that lacks the recipient's size gives way.
    pub(crate) fn rank_in_size(&self) -> Result<(Ranking, Vec<(Pick, Entry)>)> {
        let (mut plan, mut rounds) = (Cow::Borrowed(self), 0);
        loop {
            let (ranking, mut offered) = (plan.rank()?, Vec::new());
            for mut pick in ranking.picks.iter().copied() {
                let entry = plan.shop.snapshot.card(pick.hit.product).map_err(unreadable)?;
                match plan.fitting_variant(&entry, pick.hit.variant as usize)? {
                    Some(variant) => {
                        pick.hit.variant = variant as u32;
                        offered.push((pick, entry));
                    }
                    None => plan.to_mut().excluded.push(pick.hit.product),
                }
            }
            rounds += 1;
            if offered.len() == ranking.picks.len() || rounds == MAX_ROUNDS {
                return Ok((ranking, offered));
            }
        }
    }

    /// The recipient's ages, where the request tells them.
    pub(super) fn wearer(&self) -> Option<AgeRange> {
        let is_adult = self.filters.recipient.relationship.is_some_and(Relationship::is_grown);
        self.wishes.given_ages(self.filters.recipient).or(is_adult.then_some(AgeRange::years(18, AgeRange::MAX_YEARS)))
    }

    /// The place of the variant to offer, given the cheapest that meets the request. `None` if the recipient's
    /// own size is over the budget, sold out or too late.
    fn fitting_variant(&self, Entry { gift, tags }: &Entry, cheapest: usize) -> Result<Option<usize>> {
        // The years of a whisky are no size.
        if gift.variants.len() < 2 || !tags.audience.traits.among(Traits::RESTRICTED).is_empty() {
            return Ok(Some(cheapest));
        }
        let (snapshot, mut known) = (self.shop.snapshot, HashMap::new());
        let mut childs_ages = |place: usize| {
            gift.variants[place].options.iter().find_map(|option @ (name, value)| {
                *known.entry(option).or_insert_with(|| snapshot.taxonomy().childs_size(name, value))
            })
        };
        let (wearer, every) = (self.wearer(), 0..gift.variants.len());
        let wanted = wearer.unwrap_or(AgeRange::years(18, AgeRange::MAX_YEARS));
        if childs_ages(cheapest).unwrap_or(GROWN).overlaps(wanted) || self.rules().is_for_the_baby(&tags.audience) {
            return Ok(Some(cheapest));
        }
        let fitting: Vec<usize> = every.filter(|place| childs_ages(*place).unwrap_or(GROWN).overlaps(wanted)).collect();
        let (prices, lead_days, now) = (self.prices()?, self.lead_days().unwrap_or_default(), snapshot.priced_at());
        let price = |variant: &Variant| {
            let is_in_time =
                !gift.fulfilment.ships() || lead_days.is_none_or(|most| variant.days_to_dispatch(now) <= most);
            let key = snapshot.rates().key(variant.offer(now).price).filter(|key| prices.contains(key));
            key.filter(|_| is_in_time && variant.has_stock(self.filters.quantity.unwrap_or(1)))
        };
        let best = fitting.iter().filter_map(|place| Some((price(&gift.variants[*place])?, *place))).min();
        let has_no_other = wearer.is_none() || fitting.is_empty();
        Ok(best.map(|(_, place)| place).or(has_no_other.then_some(cheapest)))
    }
}
