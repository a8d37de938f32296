//! Counts a window's matches, and offers those that may reach the top to a list.

use giftgenius_catalog::PriceKey;

use super::sieve::{Sieve, Weights};
use super::top::Top;
use super::{Hit, Query};
use crate::segment::{IndexSegment, Row, WINDOW};
use crate::simd::prefetch;
use crate::snapshot::ProductRef;

/// A class's fit while it is not known, or where each of its documents must be looked at.
pub(super) const UNSETTLED: f32 = f32::NAN;
/// Marks a document's total once it has been counted. No sum of strengths reaches it.
const COUNTED: u16 = 1 << 15;

/// Few enough that the bars and fits which one batch settles spare the next.
const SIFTED_AT_ONCE: usize = 256;

/// What is the same for every document of a stretch, which lies in one window and one price band.
pub(super) struct Stretch<'a> {
    pub(super) query: &'a Query<'a>,
    pub(super) layer: u32,
    pub(super) index_segment: &'a IndexSegment,
    pub(super) window_start: u32,
    /// A document with a cheaper one from here on is not its product's.
    pub(super) first_in_budget: u32,
    pub(super) weights: Weights<'a>,
}

impl Stretch<'_> {
    /// Scores one ask's matches, and returns how many pass that no earlier ask has counted. `fits` are by class.
    /// With several asks, `totals` holds each document's strengths added up.
    pub(super) fn score(
        &self,
        rows: &[Row],
        fits: &mut [f32],
        mut totals: Option<&mut [u16; WINDOW]>,
        top: &mut Top,
        kept: &mut Vec<Row>,
    ) -> u64 {
        let mut count = 0;
        for rows in rows.chunks(SIFTED_AT_ONCE) {
            kept.clear();
            count +=
                Sieve { weights: self.weights, fits, bars: top.bars(), floor: top.floor(), totals: totals.as_deref() }
                    .sift(rows, kept);
            // Few kept rows are likely to enter the top, and their waits for memory can overlap.
            if kept.len() <= SIFTED_AT_ONCE / 16 {
                let columns = &self.index_segment.columns;
                for document in kept.iter().map(|row| self.window_start as usize + row.offset()) {
                    prefetch(&columns.details[document..=document]);
                    prefetch(&columns.prices[document..=document]);
                }
            }
            for &row in &*kept {
                let known = fits[row.class()];
                let (fit, mut others, mut is_new) = (if known.is_nan() { self.fit(row, fits) } else { known }, 0, true);
                if let Some(totals) = &mut totals {
                    let total = totals[row.offset()];
                    (others, is_new) = ((total & !COUNTED) - u16::from(row.strength()), total < COUNTED);
                    totals[row.offset()] = total | COUNTED;
                }
                count += u64::from(is_new & (fit > 0.0));
                let score = self.weights.score(row, others, fit);
                if score >= top.bars()[usize::from(row.idea())] {
                    self.consider(row, score, top);
                }
            }
        }
        top.end_stretch();
        count
    }

    /// A document's fit, which is 0 unless it is its product's cheapest within the budget.
    pub(super) fn fit(&self, row: Row, fits: &mut [f32]) -> f32 {
        let (class, cheapest) = (row.class(), row.class() & !1);
        if fits[cheapest].is_nan() {
            fits[cheapest] = (self.query.fit)(&self.index_segment.records.dictionary.facts[class / 2]).max(0.0);
        }
        if class == cheapest {
            return fits[class];
        } else if self.first_in_budget == 0 || fits[cheapest] == 0.0 {
            fits[class] = 0.0;
            return 0.0;
        }
        let after_cheaper = self.index_segment.columns.after_cheaper[self.window_start as usize + row.offset()];
        if after_cheaper <= self.first_in_budget { fits[cheapest] } else { 0.0 }
    }

    #[inline(never)]
    fn consider(&self, row: Row, score: f32, top: &mut Top) {
        let document = self.window_start as usize + row.offset();
        top.consider(score, row, || hit_of(self.index_segment, self.layer, document, row, score));
    }
}

pub(super) fn hit_of(index_segment: &IndexSegment, layer: u32, document: usize, row: Row, score: f32) -> Hit {
    let detail = index_segment.columns.details[document];
    Hit {
        product: ProductRef { layer, product: detail.product },
        variant: detail.variant as usize,
        price: PriceKey(index_segment.columns.prices[document]),
        score,
        strength: row.strength(),
        prior: row.prior(),
        idea: row.idea(),
        copy_key: detail.copy_key,
        category: detail.category,
        facts: (row.class() / 2) as u32,
        id_hash: detail.id_hash,
    }
}
