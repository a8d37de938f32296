//! Matches products by meaning. Their vectors' signs rule most of them out before any vector is read.

use std::f32::consts::PI;
use std::ops::Range;

use super::vector::{cosine, differing_signs, signs};

/// The strength of a full match.
pub(crate) const FULL: u8 = 240;

/// How many more of the signs may differ than is usual at the lowest cosine that matches.
const SIGN_SLACK: f32 = 0.01;

/// The products whose meaning is close to a vector's.
#[derive(Clone, Debug, PartialEq)]
pub struct Near {
    vector: Vec<i8>,
    signs: Vec<u64>,
    most_differing: u32,
    cosines: Range<f32>,
    /// Where the signs alone decide: the strength for each number that differ. Otherwise empty.
    estimates: Vec<u8>,
}

impl Near {
    /// A match begins at the start of `cosines`, and is full from their end.
    pub fn new(vector: Vec<i8>, cosines: Range<f32>) -> Self {
        let most_differing = (vector.len() as f32 * (cosines.start.acos() / PI + SIGN_SLACK)) as u32;
        Self { signs: signs(&vector).collect(), vector, most_differing, cosines, estimates: Vec::new() }
    }

    /// Takes cosines from the signs alone, to about 0.07. Where many products are close, that is far quicker.
    pub fn roughly(self) -> Self {
        let estimate = |differing: u32| self.closeness((differing as f32 / self.vector.len() as f32 * PI).cos());
        Self { estimates: (0..=self.most_differing).map(estimate).collect(), ..self }
    }

    #[inline(always)]
    fn closeness(&self, cosine: f32) -> u8 {
        let share = (cosine - self.cosines.start) / (self.cosines.end - self.cosines.start);
        (share.clamp(0.0, 1.0) * f32::from(FULL)) as u8
    }

    #[inline(always)]
    pub(crate) fn judge<'a>(&self, signs: &[u64], vector: impl FnOnce() -> &'a [i8]) -> u8 {
        let differing = differing_signs(&self.signs, signs);
        // A product that the model could not read has no sign set.
        if differing > self.most_differing || signs.iter().all(|bits| *bits == 0) {
            return 0;
        }
        match self.estimates.get(differing as usize) {
            Some(estimate) => *estimate,
            None => self.closeness(cosine(&self.vector, vector())),
        }
    }

    pub(crate) fn sign_words(&self) -> usize {
        self.signs.len()
    }

    pub(crate) fn strength(&self, vector: &[i8]) -> u8 {
        self.judge(&signs(vector).collect::<Vec<_>>(), || vector)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn rough_strengths_follow_exact_ones_and_a_product_without_a_vector_has_none() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut random =
            || -> Vec<f32> { (0..384).map(|_| (0..12).map(|_| rng.random_range(-14.0..14.0)).sum()).collect() };
        let source = random();
        let exact = Near::new(source.iter().map(|part| *part as i8).collect(), 0.0..1.0);
        let rough = exact.clone().roughly();
        for cosine in [0.2_f32, 0.4, 0.6, 0.8, 1.0] {
            let mix = |(own, noise): (&f32, f32)| (own * cosine + noise * (1.0 - cosine * cosine).sqrt()) as i8;
            let other: Vec<i8> = source.iter().zip(random()).map(mix).collect();
            assert!(rough.strength(&other).abs_diff(exact.strength(&other)) < FULL / 5, "at {cosine}");
        }
        assert_eq!(Near::new(vec![-28; 384], 0.3..0.7).roughly().strength(&[]), 0);
    }
}
