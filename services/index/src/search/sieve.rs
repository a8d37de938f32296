//! Passes over the rows that cannot reach the top, counting them, eight at a time where the processor can.

use giftgenius_taxonomy::Tags;

use super::Query;
use crate::segment::{IndexSegment, Row, WINDOW};

/// How far ahead rows are asked for from memory.
#[cfg(target_arch = "x86_64")]
const ROWS_AHEAD: usize = 256;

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

impl<'a> Weights<'a> {
    pub(super) fn of(query: &Query, index_segment: &'a IndexSegment, window_start: u32, band: f32) -> Self {
        let occasion = query.occasion.and_then(|(occasion, without_fit)| {
            let first = usize::from(occasion.number()) * index_segment.columns.rows.len().next_multiple_of(WINDOW);
            Some((without_fit, index_segment.columns.occasions[first + window_start as usize..].first_chunk()?))
        });
        Self { occasion, band }
    }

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
    /// What every row needs.
    pub(super) floor: f32,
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
            if is_alone && self.weights.score(row, 0, fit) < self.bars[usize::from(row.idea())].max(self.floor) {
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
    fn sift_by_eights(&self, eights: &[[Row; 8]], kept: &mut Vec<Row>) -> u64 {
        use std::arch::x86_64::*;

        let (all, times) = (|value| _mm256_set1_epi32(value), |one, other| _mm256_mul_ps(one, other));
        let bits = |values, shift, mask| _mm256_and_si256(_mm256_srlv_epi32(values, all(shift)), all(mask));
        let (Self { weights, fits, floor, bars, totals }, mut count) = (*self, 0);
        let occasion =
            weights.occasion.map(|(without, fits)| (_mm256_set1_ps(without), _mm256_set1_ps(per_fit(without)), fits));
        for rows in eights {
            _mm_prefetch::<_MM_HINT_T0>(rows.as_ptr().wrapping_add(ROWS_AHEAD).cast());
            let [first, second]: [__m256; 2] = bytemuck::cast(*rows);
            let low = _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(first, second));
            let low = _mm256_permute4x64_epi64::<0b11_01_10_00>(low);
            let strengths = bits(low, 0, 0xff);
            let fit = each(rows, |row| fits[row.class()]);
            let relevance = times(_mm256_cvtepi32_ps(strengths), _mm256_set1_ps(Query::relevance(1, 0)));
            let prior = times(_mm256_cvtepi32_ps(bits(low, 20, 0x3ff)), _mm256_set1_ps(Row::PRIOR_STEP));
            let mut score = times(times(relevance, prior), fit);
            if let Some((without, per_fit, fits)) = occasion {
                let steps = _mm256_sub_epi32(bits(low, 8, 0xfff), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
                let are_neighbours =
                    _mm256_movemask_epi8(_mm256_cmpeq_epi32(steps, all(rows[0].offset() as i32))) == -1;
                let own = match fits[rows[0].offset()..].first_chunk() {
                    Some(bytes) if are_neighbours => {
                        _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(*bytes)))
                    }
                    _ => each(rows, |row| i32::from(fits[row.offset()])),
                };
                score = times(score, _mm256_add_ps(without, times(per_fit, _mm256_cvtepi32_ps(own))));
            }
            let score = times(score, _mm256_set1_ps(weights.band));
            let below = |bar| _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(score, bar)) as u8;
            let mut passed = below(_mm256_set1_ps(floor));
            if passed != u8::MAX {
                passed |= below(each(rows, |row| bars[usize::from(row.idea())]));
            }
            if let Some(totals) = totals {
                let totals = each(rows, |row| i32::from(totals[row.offset()]));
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

/// Eight loads, which are quicker than a gather instruction.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn each<T: bytemuck::Pod, V: bytemuck::Pod>(rows: &[Row; 8], look_up: impl Fn(Row) -> T) -> V {
    let at = |place: usize| look_up(rows[place]);
    bytemuck::cast([at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)])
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
            let sieve = Sieve {
                weights,
                fits: &fits,
                bars: &bars,
                floor: bars[109 * (case % 9)],
                totals: rng.random_bool(0.5).then_some(&totals),
            };
            let (mut wide, mut portable) = (Vec::new(), Vec::new());
            assert_eq!(sieve.sift(&rows, &mut wide), sieve.sift_portably(&rows, &mut portable));
            assert_eq!(bytemuck::cast_slice::<Row, u64>(&wide), bytemuck::cast_slice::<Row, u64>(&portable));
        }
    }
}
