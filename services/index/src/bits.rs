//! Sets of numbers, a bit for each.

pub(crate) fn empty(count: usize) -> Vec<u64> {
    vec![0; count.div_ceil(64)]
}

#[inline(always)]
pub(crate) fn has(bits: &[u64], number: u32) -> bool {
    bits[number as usize / 64] >> (number % 64) & 1 == 1
}

#[inline(always)]
pub(crate) fn add(bits: &mut [u64], number: u32) {
    bits[number as usize / 64] |= 1 << (number % 64);
}

/// The places of those of some values that pass a test.
pub(crate) fn of<T>(values: &[T], test: impl Fn(&T) -> bool) -> Vec<u64> {
    values
        .chunks(64)
        .map(|chunk| chunk.iter().rev().fold(0, |word, value| word << 1 | u64::from(test(value))))
        .collect()
}

/// The places of a word's bits, the lowest first.
#[inline(always)]
pub(crate) fn ones(word: u64) -> impl Iterator<Item = u32> {
    let rest = |word: u64| (word != 0).then_some(word);
    std::iter::successors(rest(word), move |word| rest(word & (word - 1))).map(u64::trailing_zeros)
}

pub(crate) fn join(bits: &mut [u64], others: &[u64], join: impl Fn(u64, u64) -> u64) {
    crate::simd::widest(
        #[inline(always)]
        || bits.iter_mut().zip(others).for_each(|(own, other)| *own = join(*own, *other)),
    );
}

pub(crate) fn count(bits: &[u64]) -> u64 {
    crate::simd::widest(
        #[inline(always)]
        || bits.iter().map(|word| u64::from(word.count_ones())).sum(),
    )
}
