//! Matches products by meaning. Their vectors' signs rule most of them out before any vector is read.

use std::ops::Range;

use super::Matcher;
use crate::meaning::vector::{cosine, signs};
use crate::segment::{IndexSegment, Row};
use crate::simd::widest;

/// How many more of the signs may differ than is usual at the lowest cosine that matches.
const SIGN_SLACK: f32 = 0.01;

/// The products whose meaning is close to a vector's.
#[derive(Clone, Debug, PartialEq)]
pub struct Near {
    vector: Vec<i8>,
    signs: Vec<u64>,
    most_differing: u32,
    cosines: Range<f32>,
}

impl Near {
    /// A match begins at the start of `cosines`, and is full from their end.
    pub fn new(vector: Vec<i8>, cosines: Range<f32>) -> Self {
        let most_differing = (vector.len() as f32 * (cosines.start.acos() / std::f32::consts::PI + SIGN_SLACK)) as u32;
        Self { signs: signs(&vector).collect(), vector, most_differing, cosines }
    }

    #[inline(always)]
    fn is_likely(&self, signs: &[u64]) -> bool {
        let differing = self.signs.iter().zip(signs).map(|(own, other)| (own ^ other).count_ones());
        differing.sum::<u32>() <= self.most_differing
    }

    #[inline(always)]
    fn closeness(&self, vector: &[i8]) -> u8 {
        let share = (cosine(&self.vector, vector) - self.cosines.start) / (self.cosines.end - self.cosines.start);
        (share.clamp(0.0, 1.0) * f32::from(Matcher::FULL)) as u8
    }

    pub(super) fn strength(&self, vector: &[i8]) -> u8 {
        if self.is_likely(&signs(vector).collect::<Vec<_>>()) { self.closeness(vector) } else { 0 }
    }
}

pub(super) struct NearCursor<'a> {
    near: &'a Near,
    index_segment: &'a IndexSegment,
}

impl<'a> NearCursor<'a> {
    pub(super) fn open(near: &'a Near, index_segment: &'a IndexSegment) -> Option<Self> {
        let has_vectors = !index_segment.columns.signs.is_empty() && !near.signs.is_empty();
        has_vectors.then_some(Self { near, index_segment })
    }

    pub(super) fn documents(&self) -> usize {
        self.index_segment.columns.rows.len()
    }

    pub(super) fn gather(&self, range: &Range<u32>, out: &mut Vec<Row>) {
        let (near, columns) = (self.near, &self.index_segment.columns);
        let (vectors, numbers) = (&self.index_segment.records.vectors, &*columns.document_vectors);
        let signs = columns.signs[range.start as usize * near.signs.len()..].chunks_exact(near.signs.len());
        widest(
            #[inline(always)]
            || {
                for (document, signs) in range.clone().zip(signs) {
                    if near.is_likely(signs) {
                        let strength = near.closeness(vectors.get(numbers[document as usize]));
                        if strength > 0 {
                            out.push(columns.rows[document as usize].with_strength(strength));
                        }
                    }
                }
            },
        );
    }
}
