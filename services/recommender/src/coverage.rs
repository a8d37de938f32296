//! What a shop has to offer for each interest and age at each price, and the products that no segment claims.

use giftgenius_catalog::Currency;
use giftgenius_index::ProductRef;
use rayon::prelude::*;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::ranking::Plan;
use crate::suggestions::{Suggestion, suggest};
use crate::{Budget, Filters, Recipient, RecommendRequest, Recommender, Result, unreadable};

/// The top of a budget that has none.
pub const ANY_PRICE: u64 = 1_000_000_000_000;
const MAX_BANDS: usize = 7;
const AGES: [u16; 10] = [0, 2, 4, 7, 11, 15, 19, 30, 50, 70];
/// The share of the products at each end of the prices that shares the first or last band.
const OUTLYING: f64 = 0.04;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CoverageRow {
    /// A segment's id, or an age.
    pub id: String,
    pub name: String,
    /// For each band, how many products a request finds.
    pub counts: Vec<u64>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Unclaimed {
    pub id: String,
    pub title: String,
    pub category: Option<String>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Heat {
    pub currency: Currency,
    /// Each band's highest price. One more band holds all above the last.
    pub band_tops: Vec<u64>,
    pub interests: Vec<CoverageRow>,
    pub ages: Vec<CoverageRow>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Coverage {
    #[serde(flatten)]
    pub heat: Heat,
    pub products: usize,
    pub unclaimed_count: usize,
    /// The first of them.
    pub unclaimed: Vec<Unclaimed>,
    pub suggestions: Vec<Suggestion>,
}

/// 1, 2, 5, 10, 20, 50, …
pub fn round_numbers() -> impl Iterator<Item = u64> {
    (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)))
}

fn bands(tops: &[u64], currency: Currency) -> Vec<Budget> {
    let above = |top: &u64| Decimal::from(*top) + Decimal::new(1, currency.decimals());
    let lowest = [Decimal::ZERO].into_iter().chain(tops.iter().map(above));
    let highest = tops.iter().copied().chain([ANY_PRICE]).map(Decimal::from);
    lowest.zip(highest).map(|(min, max)| Budget { min, max, currency }).collect()
}

impl Heat {
    /// The budget that each column counts for.
    pub fn bands(&self) -> Vec<Budget> {
        bands(&self.band_tops, self.currency)
    }

    pub fn band_names(&self) -> Vec<String> {
        let tops = &self.band_tops;
        let Some((first, last)) = tops.first().zip(tops.last()) else { return vec!["any price".to_owned()] };
        let between = tops.windows(2).map(|pair| format!("{}–{}", pair[0], pair[1]));
        [format!("up to {first}")].into_iter().chain(between).chain([format!("over {last}")]).collect()
    }

    /// The interests with products, the fullest first, and those with none.
    pub fn stocked_and_empty(&self) -> (Vec<&CoverageRow>, Vec<&CoverageRow>) {
        let total = |row: &CoverageRow| row.counts.iter().sum::<u64>();
        let (mut stocked, empty): (Vec<_>, Vec<_>) = self.interests.iter().partition(|row| total(row) > 0);
        stocked.sort_by_key(|row| std::cmp::Reverse(total(row)));
        (stocked, empty)
    }
}

impl Recommender<'_> {
    /// What `recommend` counts for each interest, and each age, within each band of prices.
    pub fn heat(&self) -> Result<Heat> {
        let (currency, band_tops) = (self.snapshot.rates().catalog(), self.band_tops()?);
        let row = |id: String, name: String, request: RecommendRequest| {
            Ok(CoverageRow { id, name, counts: self.band_counts(&request, &band_tops)? })
        };
        let interests: Vec<_> = self.snapshot.taxonomy().interests().map(|(_, interest)| interest).collect();
        let interests = interests.into_par_iter().map(|interest| {
            let request = RecommendRequest { segments: vec![interest.id.clone()], ..Default::default() };
            row(interest.id.clone(), interest.name.get(self.settings.language).to_owned(), request)
        });
        let ages = AGES.into_par_iter().map(|age| {
            let filters =
                Filters { recipient: Recipient { age: Some(age), ..Default::default() }, ..Default::default() };
            row(age.to_string(), format!("age {age}"), RecommendRequest { filters, ..Default::default() })
        });
        let (interests, ages) = (interests.collect::<Result<_>>()?, ages.collect::<Result<_>>()?);
        Ok(Heat { currency, band_tops, interests, ages })
    }

    /// Lists at most `listed` unclaimed products.
    pub fn coverage(&self, listed: usize) -> Result<Coverage> {
        let snapshot = self.snapshot;
        let (mut unclaimed, mut claimed, language) = (Vec::new(), Vec::new(), self.settings.language);
        for at in snapshot.products() {
            if snapshot.tags(at).map_err(unreadable)?.interests.is_empty() { &mut unclaimed } else { &mut claimed }
                .push(at);
        }
        let describe = |at: &ProductRef| {
            let gift = snapshot.gift(*at).map_err(unreadable)?;
            Ok(Unclaimed { title: gift.title(language).to_owned(), id: gift.id.0, category: gift.category })
        };
        Ok(Coverage {
            heat: self.heat()?,
            products: snapshot.product_count(),
            unclaimed_count: unclaimed.len(),
            unclaimed: unclaimed.iter().take(listed).map(describe).collect::<Result<_>>()?,
            suggestions: suggest(snapshot, (&unclaimed, &claimed), language)?,
        })
    }

    fn band_counts(&self, request: &RecommendRequest, tops: &[u64]) -> Result<Vec<u64>> {
        let mut plan = Plan::to_recommend(*self, request)?;
        let count = |band: Budget| {
            plan.budget = Some(band);
            // Only for an age can a search find gifts of which none is shown.
            if request.filters.recipient.age.is_some() {
                return plan.candidates();
            }
            Ok(plan.search(|query| query.keep = 0)?.total)
        };
        bands(tops, self.snapshot.rates().catalog()).into_iter().map(count).collect()
    }

    /// Round prices that spread over the catalog's own.
    fn band_tops(&self) -> Result<Vec<u64>> {
        let all: Vec<u64> = round_numbers().collect();
        let counts = self.band_counts(&RecommendRequest::default(), &all)?;
        let (total, mut below) = (counts.iter().sum::<u64>() as f64, 0.0);
        let mut tops = Vec::new();
        for (top, count) in all.into_iter().zip(counts) {
            let was_short = below < total * (1.0 - OUTLYING);
            below += count as f64;
            tops.extend((was_short && below >= total * OUTLYING).then_some(top));
        }
        Ok(tops.iter().copied().step_by(tops.len().div_ceil(MAX_BANDS - 1).max(1)).collect())
    }
}
