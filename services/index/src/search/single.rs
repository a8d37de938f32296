//! What a search would make of one product, without the search.

use giftgenius_catalog::PriceKey;

use super::part::Part;
use super::query::{Hit, Query};
use super::score::Factors;
use super::task::Task;
use crate::error::{At, Result};
use crate::matcher::Matcher;
use crate::segment::standing::learnt_factors;
use crate::snapshot::{ProductRef, Snapshot};

/// A product in one of a query's lists.
#[derive(Clone, Copy)]
pub struct Scored {
    /// Its strength is 0 where it does not match that list's ask.
    pub hit: Hit,
    pub factors: Factors,
    /// The parts of its merit that have been learnt.
    pub sales: f32,
    pub rating: f32,
}

impl Snapshot {
    /// One for each of the query's lists. `None` if the product breaks one of its rules.
    pub fn score(&self, at: ProductRef, query: &Query) -> Result<Option<Vec<Scored>>> {
        let layer = &self.layers[at.layer as usize];
        let (index_segment, columns) = (&layer.index_segment, &layer.index_segment.columns);
        let can_be_bought = |document: &u32| {
            let (price, supply) = (columns.prices[*document as usize], columns.supplies[*document as usize]);
            query.prices.contains(&PriceKey(price)) && query.is_met_by(supply)
        };
        let cheapest = index_segment.documents(at.product).filter(can_be_bought).last();
        let Some(document) = cheapest.filter(|_| !query.exclude.contains(&at)) else { return Ok(None) };
        let fits = index_segment.records.fits(query.fit_key.map(|key| key.0), query.fit);
        let task = Task::new(query, (at.layer, layer), &self.learnt, fits, Some(document)).at("the index".as_ref())?;
        let matches = |part: &Part| part.strength(document, columns.document_profiles[document as usize]) > 0;
        let is_wanted = |task: &Task| task.require.iter().all(matches) && !task.avoid.iter().any(matches);
        let Some(task) = task.filter(is_wanted) else { return Ok(None) };
        let [sales, rating] = learnt_factors(columns, document as usize, &self.learnt);
        let in_list = |ask: usize| {
            let (hit, factors) =
                task.hit((document, task.merit_of(document)), task.strengths(ask, document), &task.favoured(ask));
            (factors.fit > 0.0).then_some(Scored { hit, factors, sales, rating })
        };
        Ok((0..query.asks.len().max(1)).map(in_list).collect())
    }

    /// Whether a product on offer matches.
    pub fn matches(&self, at: ProductRef, matcher: &Matcher) -> Result<bool> {
        let index_segment = &self.layers[at.layer as usize].index_segment;
        let Some(document) = index_segment.documents(at.product).next() else { return Ok(false) };
        let part = Part::open(matcher, index_segment, Some(document)).at("the index".as_ref())?;
        Ok(part.is_some_and(|part| {
            part.strength(document, index_segment.columns.document_profiles[document as usize]) > 0
        }))
    }
}
