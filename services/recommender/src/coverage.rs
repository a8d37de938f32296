//! What a shop has to offer for each interest and age at each price, and the products that no segment claims.

use giftgenius_catalog::{Money, PriceKey};
use giftgenius_index::ProductRef;
use rayon::prelude::*;
use serde::Serialize;

use crate::demand::round_numbers;
use crate::ranking::Plan;
use crate::suggestions::{Suggestion, suggest};
use crate::{Filters, Recipient, RecommendRequest, Recommender, Result, unreadable};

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
    /// For each band, how many products suit it.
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
pub struct Coverage {
    pub currency: String,
    /// Each band's highest price. One more band holds all above the last.
    pub band_tops: Vec<u64>,
    pub interests: Vec<CoverageRow>,
    pub ages: Vec<CoverageRow>,
    pub products: usize,
    pub unclaimed_count: usize,
    /// The first of them.
    pub unclaimed: Vec<Unclaimed>,
    pub suggestions: Vec<Suggestion>,
}

impl Recommender<'_> {
    /// Lists at most `listed` unclaimed products.
    pub fn coverage(&self, listed: usize) -> Result<Coverage> {
        let (snapshot, band_tops) = (self.snapshot, self.band_tops()?);
        let row = |id: String, name: String, request: RecommendRequest| {
            Ok(CoverageRow { id, name, counts: self.band_counts(&request, &band_tops)? })
        };
        let interests: Vec<_> = snapshot.taxonomy().interests().map(|(_, interest)| interest).collect();
        let interests = interests.into_par_iter().map(|interest| {
            let request = RecommendRequest { segments: vec![interest.id.clone()], ..Default::default() };
            row(interest.id.clone(), interest.name.get(self.settings.language).to_owned(), request)
        });
        let ages = AGES.into_par_iter().map(|age| {
            let filters =
                Filters { recipient: Recipient { age: Some(age), ..Default::default() }, ..Default::default() };
            row(age.to_string(), format!("age {age}"), RecommendRequest { filters, ..Default::default() })
        });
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
            currency: snapshot.rates().catalog().to_string(),
            interests: interests.collect::<Result<_>>()?,
            ages: ages.collect::<Result<_>>()?,
            band_tops,
            products: snapshot.product_count(),
            unclaimed_count: unclaimed.len(),
            unclaimed: unclaimed.iter().take(listed).map(describe).collect::<Result<_>>()?,
            suggestions: suggest(snapshot, (&unclaimed, &claimed), language)?,
        })
    }

    fn band_counts(&self, request: &RecommendRequest, tops: &[u64]) -> Result<Vec<u64>> {
        let (plan, rates) =
            (Plan { only_usual_ages: true, ..Plan::to_recommend(*self, request)? }, self.snapshot.rates());
        let keys = tops.iter().filter_map(|top| rates.key(Money::new((*top).into(), rates.catalog())));
        let mut lowest = PriceKey(0);
        let count = |highest: PriceKey| {
            let prices = std::mem::replace(&mut lowest, PriceKey(highest.0.saturating_add(1)))..=highest;
            Ok(plan.search(|query| (query.prices, query.keep) = (prices, 0))?.total)
        };
        keys.chain([PriceKey::MAX]).map(count).collect()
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
