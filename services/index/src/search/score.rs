//! The hot loop: it counts a window's matches, and offers those that may reach the top to a list.

use giftgenius_catalog::PriceKey;
use giftgenius_taxonomy::Tags;

use super::top::Top;
use super::{Hit, Query};
use crate::segment::{IndexSegment, Row, WINDOW};
use crate::simd::widest;
use crate::snapshot::ProductRef;

/// A class's fit while it is not known, or where each of its documents must be looked at.
pub(super) const UNSETTLED: f32 = f32::NAN;
/// Marks a document's total once it has been counted. No sum of strengths reaches it.
const COUNTED: u16 = 1 << 15;

/// What is the same for every document of a stretch, which lies in one window and one price band.
pub(super) struct Stretch<'a> {
    pub(super) query: &'a Query<'a>,
    pub(super) layer: u32,
    pub(super) index_segment: &'a IndexSegment,
    pub(super) window_start: u32,
    /// A document with a cheaper one from here on is not its product's.
    pub(super) first_in_budget: u32,
    pub(super) band: f32,
    pub(super) occasion_fits: &'a [u8; WINDOW],
}

impl Stretch<'_> {
    /// Scores one ask's matches, and returns how many pass that no earlier ask has counted. `fits` are by class.
    /// With several asks, `totals` holds each document's strengths added up.
    pub(super) fn score(
        &self,
        rows: &[Row],
        fits: &mut [f32],
        totals: Option<&mut [u16; WINDOW]>,
        top: &mut Top,
    ) -> u64 {
        widest(
            #[inline(always)]
            || match (totals, self.query.occasion.is_some()) {
                (Some(totals), true) => self.run::<true>(rows, fits, Some(totals), top),
                (Some(totals), false) => self.run::<false>(rows, fits, Some(totals), top),
                (None, true) => self.run::<true>(rows, fits, None, top),
                (None, false) => self.run::<false>(rows, fits, None, top),
            },
        )
    }

    #[inline(always)]
    fn run<const OCCASION: bool>(
        &self,
        rows: &[Row],
        fits: &mut [f32],
        mut totals: Option<&mut [u16; WINDOW]>,
        top: &mut Top,
    ) -> u64 {
        let without_fit = self.query.occasion.map_or(1.0, |(_, without_fit)| without_fit);
        let (per_fit, band, occasion_fits) =
            ((1.0 - without_fit) / f32::from(Tags::FULL), self.band, self.occasion_fits);
        let score = |row: Row, others: u16, fit: f32| {
            let score = Query::relevance(row.strength(), others) * row.prior() * fit;
            if OCCASION {
                score * (without_fit + per_fit * f32::from(occasion_fits[row.offset()])) * band
            } else {
                score * band
            }
        };
        let (mut rows, mut count) = (rows.iter().copied(), 0);
        loop {
            // Nothing is called in here, so all that it needs stays in registers.
            let (bars, known_fits) = (top.bars(), &*fits);
            let (row, others, is_new) = loop {
                let Some(row) = rows.next() else { return count };
                let (fit, mut others, mut is_new) = (known_fits[row.class()], 0, true);
                if let Some(totals) = &mut totals {
                    let total = totals[row.offset()];
                    (others, is_new) = ((total & !COUNTED) - u16::from(row.strength()), total < COUNTED);
                    totals[row.offset()] = total | COUNTED;
                }
                if score(row, others, fit) < bars[usize::from(row.idea())] {
                    count += u64::from(is_new & (fit > 0.0));
                } else {
                    break (row, others, is_new);
                }
            };
            let fit = self.fit(row, fits);
            if fit > 0.0 {
                count += u64::from(is_new);
                self.consider(row, score(row, others, fit), top);
            }
        }
    }

    /// A document's fit, which is 0 unless it is its product's cheapest within the budget.
    #[inline(never)]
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
        let (columns, document) = (&self.index_segment.columns, self.window_start as usize + row.offset());
        top.consider(score, row.idea(), || {
            let detail = columns.details[document];
            Hit {
                product: ProductRef { layer: self.layer, product: detail.product },
                variant: detail.variant as usize,
                price: PriceKey(columns.prices[document]),
                score,
                strength: row.strength(),
                prior: row.prior(),
                idea: row.idea(),
                copy_key: detail.copy_key,
                category: detail.category,
                id_hash: detail.id_hash,
            }
        });
    }
}
