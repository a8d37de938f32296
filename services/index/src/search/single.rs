//! What a search would make of one product, without the search.

use giftgenius_catalog::PriceKey;

use super::score::hit_of;
use super::sieve::Weights;
use super::{Hit, Matcher, Query};
use crate::error::Result;
use crate::segment::offset;
use crate::{ProductRef, Snapshot};

impl Snapshot {
    /// For each of the query's lists, the product's hit, whose strength is 0 where it does not match that list's ask.
    /// `None` if it breaks one of the query's rules.
    pub fn hits_of(&self, at: ProductRef, query: &Query) -> Result<Option<Vec<Hit>>> {
        let index_segment = &*self.layers[at.layer as usize].index_segment;
        let price = |document: u32| PriceKey(index_segment.columns.prices[document as usize]);
        let can_be_bought = |one: &u32| query.prices.contains(&price(*one)) && query.is_supplied(index_segment, *one);
        let cheapest = index_segment.documents(at.product).filter(can_be_bought).last();
        let Some(document) = cheapest.filter(|_| !query.exclude.contains(&at)) else { return Ok(None) };
        let (row, tagged) = (index_segment.columns.rows[document as usize], self.tagged(at)?);
        let fit = (query.fit)(&index_segment.records.dictionary.facts[row.class() / 2]);
        let matches = |matcher: &Matcher| matcher.strength(&tagged) > 0;
        if fit <= 0.0 || !query.require.iter().all(matches) || query.avoid.iter().any(matches) {
            return Ok(None);
        }
        let band = query.bands.iter().find(|(highest, _)| price(document) <= *highest).map_or(1.0, |(_, band)| *band);
        let weights = Weights::of(query, index_segment, document - offset(document) as u32, band);
        let mut strengths: Vec<u8> = query.asks.iter().map(|ask| ask.strength(&tagged)).collect();
        strengths.resize(strengths.len().max(1), Matcher::FULL);
        let total: u16 = strengths.iter().copied().map(u16::from).sum();
        let hit = |strength: u8| {
            let row = row.with_strength(strength);
            hit_of(
                index_segment,
                at.layer,
                document as usize,
                row,
                weights.score(row, total - u16::from(strength), fit),
            )
        };
        Ok(Some(strengths.into_iter().map(hit).collect()))
    }
}
