//! Runs plain loops with the widest vector instructions that the processor has.
//!
//! The loops are compiled twice from one source, so the portable version is the same code. Neither may fuse or
//! reorder floating-point operations, so their results are equal to the bit.

/// Mark `work` and the functions in its loop `#[inline(always)]`, or they stay portable.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn widest<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("bmi2") {
        #[target_feature(enable = "avx2,popcnt,bmi2")]
        fn wide<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor was just found to have these features.
        return unsafe { wide(work) };
    }
    work()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use crate::meaning::vector::cosine;

    #[test]
    fn wide_and_portable_cosines_are_equal() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for dimensions in [1, 31, 384, 769] {
            let [one, other]: [Vec<i8>; 2] = [(); 2].map(|()| (0..dimensions).map(|_| rng.random()).collect());
            assert_eq!(
                super::widest(
                    #[inline(always)]
                    || cosine(&one, &other)
                ),
                cosine(&one, &other)
            );
        }
    }
}
