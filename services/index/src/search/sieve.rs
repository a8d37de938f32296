//! Passes over the rows that cannot reach the top, counting them, eight at a time where the processor can.

use giftgenius_taxonomy::Tags;

use super::Query;
use crate::segment::{Row, WINDOW};

/// All that a row's score depends on, beside its fit and the other asks.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    /// The factor for no fit to the occasion, and each document's fit.
    pub(super) occasion: Option<(f32, &'a [u8; WINDOW])>,
    pub(super) band: f32,
}

fn per_fit(without_fit: f32) -> f32 {
    (1.0 - without_fit) / f32::from(Tags::FULL)
}

impl Weights<'_> {
    #[inline(always)]
    pub(super) fn score(self, row: Row, others: u16, fit: f32) -> f32 {
        let occasion =
            |(without, fits): (f32, &[u8; WINDOW])| without + per_fit(without) * f32::from(fits[row.offset()]);
        Query::relevance(row.strength(), others) * row.prior() * fit * self.occasion.map_or(1.0, occasion) * self.band
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sieve<'a> {
    pub(super) weights: Weights<'a>,
    /// By class. A row whose fit is not a number is always kept.
    pub(super) fits: &'a [f32],
    /// By idea, the score that a row needs.
    pub(super) bars: &'a [f32],
    /// With several asks, each document's strengths added up. A row that is not alone in its total is always kept.
    pub(super) totals: Option<&'a [u16; WINDOW]>,
}

impl Sieve<'_> {
    /// Appends the rows that need a closer look to `kept`, and returns how many of the others pass the rules.
    #[allow(unsafe_code)]
    pub(super) fn sift(&self, rows: &[Row], kept: &mut Vec<Row>) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            let (eights, rest) = rows.as_chunks();
            // SAFETY: the processor was just found to have these features.
            return unsafe { self.sift_by_eights(eights, kept) } + self.sift_portably(rest, kept);
        }
        self.sift_portably(rows, kept)
    }

    fn sift_portably(&self, rows: &[Row], kept: &mut Vec<Row>) -> u64 {
        let mut count = 0;
        for &row in rows {
            let is_alone = self.totals.is_none_or(|totals| totals[row.offset()] == u16::from(row.strength()));
            let fit = self.fits[row.class()];
            if is_alone && self.weights.score(row, 0, fit) < self.bars[usize::from(row.idea())] {
                count += u64::from(fit > 0.0);
            } else {
                kept.push(row);
            }
        }
        count
    }

    /// The same operations in the same order, on the bits as [`Row`] lays them out.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt")]
    #[allow(unsafe_code)]
    fn sift_by_eights(&self, eights: &[[Row; 8]], kept: &mut Vec<Row>) -> u64 {
        use std::arch::x86_64::*;

        let (all, times) = (|value| _mm256_set1_epi32(value), |one, other| _mm256_mul_ps(one, other));
        let bits = |values, shift, mask| _mm256_and_si256(_mm256_srlv_epi32(values, all(shift)), all(mask));
        let look_up = |table: &[f32], places| {
            assert!(!table.is_empty());
            let places = _mm256_min_epu32(places, all((table.len() - 1) as i32));
            // SAFETY: every place was just brought within the table.
            unsafe { _mm256_i32gather_ps::<4>(table.as_ptr(), places) }
        };
        // Reads values of 8 or 16 bits through the aligned four bytes that hold each.
        let look_up_small = |table: &[u8], first_bytes, mask| {
            assert!(table.len() >= 4);
            let words = _mm256_min_epu32(_mm256_srli_epi32::<2>(first_bytes), all((table.len() / 4 - 1) as i32));
            // SAFETY: every four bytes were just brought within the table, and a gather needs no alignment.
            let words = unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), words) };
            let shifts = _mm256_slli_epi32::<3>(_mm256_and_si256(first_bytes, all(3)));
            _mm256_and_si256(_mm256_srlv_epi32(words, shifts), all(mask))
        };
        let (Self { weights, fits, bars, totals }, mut count) = (*self, 0);
        let occasion =
            weights.occasion.map(|(without, fits)| (_mm256_set1_ps(without), _mm256_set1_ps(per_fit(without)), fits));
        for rows in eights {
            let [first, second]: [__m256; 2] = bytemuck::cast(*rows);
            let in_order = |halves| _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_castps_si256(halves));
            let low = in_order(_mm256_shuffle_ps::<0b10_00_10_00>(first, second));
            let high = in_order(_mm256_shuffle_ps::<0b11_01_11_01>(first, second));
            let (strengths, offsets) = (bits(low, 0, 0xff), bits(low, 8, 0xfff));
            let ideas = _mm256_or_si256(bits(low, 30, 3), _mm256_slli_epi32::<2>(bits(high, 0, 0x1fff)));
            let fit = look_up(fits, _mm256_srli_epi32::<13>(high));
            let relevance = times(_mm256_cvtepi32_ps(strengths), _mm256_set1_ps(Query::relevance(1, 0)));
            let prior = times(_mm256_cvtepi32_ps(bits(low, 20, 0x3ff)), _mm256_set1_ps(Row::PRIOR_STEP));
            let mut score = times(times(relevance, prior), fit);
            if let Some((without, per_fit, fits)) = occasion {
                let steps = _mm256_sub_epi32(offsets, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
                let are_neighbours =
                    _mm256_movemask_epi8(_mm256_cmpeq_epi32(steps, all(rows[0].offset() as i32))) == -1;
                let own = match fits[rows[0].offset()..].first_chunk() {
                    Some(bytes) if are_neighbours => {
                        _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(*bytes)))
                    }
                    _ => look_up_small(fits, offsets, 0xff),
                };
                score = times(score, _mm256_add_ps(without, times(per_fit, _mm256_cvtepi32_ps(own))));
            }
            let score = times(score, _mm256_set1_ps(weights.band));
            let mut passed = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(score, look_up(bars, ideas))) as u8;
            if let Some(totals) = totals {
                let totals = look_up_small(bytemuck::cast_slice(totals), _mm256_slli_epi32::<1>(offsets), 0xffff);
                passed &= _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(totals, strengths))) as u8;
            }
            let fitting = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(fit, _mm256_setzero_ps())) as u8;
            count += u64::from((passed & fitting).count_ones());
            let mut left = !passed;
            while left != 0 {
                kept.push(rows[left.trailing_zeros() as usize]);
                left &= left - 1;
            }
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_wide_sieve_and_the_portable_one_are_equal_even_at_the_bar() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for case in 0..200 {
            let rows: Vec<Row> = (0..rng.random_range(0..300))
                .map(|place| {
                    let document = if case % 3 == 0 { WINDOW as u32 - 300 + place } else { rng.random() };
                    let row = Row::new(
                        document,
                        rng.random_range(0.0..2.0),
                        place as u16 * 109,
                        rng.random_range(0..9_000),
                        rng.random(),
                    );
                    row.with_strength(rng.random_range(1..=240))
                })
                .collect();
            let fits: Vec<f32> = (0..18_000).map(|_| *[0.0, 0.37, 0.96, 1.0, f32::NAN].choose(rng).unwrap()).collect();
            let (occasion_fits, mut totals) = ([(); WINDOW].map(|()| rng.random_range(0..=Tags::FULL)), [0; WINDOW]);
            let weights = Weights { occasion: rng.random_bool(0.7).then_some((0.55, &occasion_fits)), band: 0.95 };
            let mut bars = vec![0.0; 1 << 15];
            for row in &rows {
                totals[row.offset()] += u16::from(row.strength()) + u16::from(rng.random_bool(0.2));
                let score = weights.score(*row, 0, fits[row.class()]);
                bars[usize::from(row.idea())] = if rng.random() { score } else { score.next_up() };
            }
            let sieve = Sieve { weights, fits: &fits, bars: &bars, totals: rng.random_bool(0.5).then_some(&totals) };
            let (mut wide, mut portable) = (Vec::new(), Vec::new());
            assert_eq!(sieve.sift(&rows, &mut wide), sieve.sift_portably(&rows, &mut portable));
            assert_eq!(bytemuck::cast_slice::<Row, u64>(&wide), bytemuck::cast_slice::<Row, u64>(&portable));
        }
    }
}
