//! What a quiz may offer: only ages, interests and budgets that lead to a gift.

use giftgenius_catalog::{Money, PriceKey};
use giftgenius_taxonomy::InterestId;

use crate::ranking::Plan;
use crate::{Budget, Filters, Recipient, RecommendRequest, Recommender, Result};

/// Each year of childhood, and the first of each later stretch of life.
const ADULT_AGES: [u16; 7] = [18, 21, 30, 40, 50, 60, 70];
const MAX_INTERESTS: usize = 48;
/// An interest with a single gift is often a wrong tag, so those only fill up to this many.
const FEW_INTERESTS: usize = 8;
/// A broad interest with no more than this many times the gifts of a narrower one only repeats it.
const ADDS_LITTLE: f64 = 1.25;
/// Budgets are the round prices that first take in these shares of the gifts.
const BUDGET_SHARES: [f64; 4] = [0.1, 0.35, 0.65, 0.9];

#[derive(Debug)]
#[non_exhaustive]
pub struct Choice {
    pub id: String,
    pub name: String,
    pub gifts: u64,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    pub ages: Vec<u16>,
    /// Those with the most gifts first.
    pub interests: Vec<Choice>,
    /// Tops of budgets, rising.
    pub budgets: Vec<Money>,
}

/// 1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100, …
fn round_prices() -> impl Iterator<Item = u64> {
    let tens = (0..10).flat_map(|power| [10, 15, 20, 30, 50, 75].map(|digits| digits * 10u64.pow(power)));
    [1, 2, 3, 5].into_iter().chain(tens)
}

impl Recommender<'_> {
    fn gifts_for(&self, request: &RecommendRequest) -> Result<u64> {
        Plan::to_recommend(*self, request)?.candidates()
    }

    /// The ages with a gift for such a person, the interests with one for this person, and budgets for the `segments`.
    pub fn choices(&self, recipient: Recipient, segments: Vec<String>, locale: &str) -> Result<Choices> {
        let asking = |recipient, segments| RecommendRequest {
            segments,
            locale: locale.to_owned(),
            filters: Filters { recipient, ..Filters::default() },
            limit: Some(1),
            ..RecommendRequest::default()
        };
        let mut choices = Choices { budgets: self.budgets(asking(recipient, segments))?, ..Choices::default() };
        for age in (0..ADULT_AGES[0]).chain(ADULT_AGES) {
            let gifts = self.gifts_for(&asking(Recipient { age: Some(age), ..recipient }, Vec::new()))?;
            choices.ages.extend((gifts > 0).then_some(age));
        }
        let (taxonomy, mut stocked) = (self.snapshot.taxonomy(), Vec::<(InterestId, u64)>::new());
        for (id, interest) in taxonomy.interests() {
            let gifts = self.gifts_for(&asking(recipient, vec![interest.id.clone()]))?;
            stocked.extend((gifts > 0).then_some((id, gifts)));
        }
        stocked.sort_by_key(|(_, gifts)| std::cmp::Reverse(*gifts));
        let repeats = |(broad, gifts): &(InterestId, u64)| {
            let mut narrower = stocked.iter().filter(|(other, _)| taxonomy.interest(*other).parent == Some(*broad));
            narrower.any(|(_, own)| *gifts as f64 <= *own as f64 * ADDS_LITTLE)
        };
        let language = self.settings.language_for(locale);
        let named = stocked.iter().filter(|one| !repeats(one)).take(MAX_INTERESTS).enumerate();
        let named =
            named.take_while(|(place, (_, gifts))| *gifts > 1 || *place < FEW_INTERESTS).map(|(_, (id, gifts))| {
                let interest = taxonomy.interest(*id);
                Choice { id: interest.id.clone(), name: interest.name.get(language).to_owned(), gifts: *gifts }
            });
        choices.interests = named.collect();
        Ok(choices)
    }

    fn budgets(&self, request: RecommendRequest) -> Result<Vec<Money>> {
        let (plan, currency) = (Plan::to_recommend(*self, &request)?, self.snapshot.rates().catalog());
        let count = |top: PriceKey| plan.search(|query| (query.prices, query.keep) = (PriceKey(0)..=top, 0));
        let (total, mut shares, mut budgets) = (count(PriceKey::MAX)?.total as f64, &BUDGET_SHARES[..], Vec::new());
        for top in round_prices() {
            let budget = Budget::new(0.into(), top.into(), currency)?;
            let within = count(*budget.keys(self.snapshot.rates())?.end())?.total as f64;
            let reached = shares.iter().take_while(|share| within >= total * **share).count();
            if reached > 0 && self.gifts_for(&RecommendRequest { budget: Some(budget), ..request.clone() })? > 0 {
                budgets.push(budget.max());
            }
            shares = &shares[reached..];
            if shares.is_empty() {
                break;
            }
        }
        Ok(budgets)
    }
}
