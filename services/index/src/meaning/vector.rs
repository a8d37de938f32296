//! Arithmetic on quantized vectors, and the file that holds them.

use giftgenius_embeddings::Model;
use tantivy::directory::OwnedBytes;

const KEY_BYTES: usize = size_of::<u64>();

#[inline(always)]
pub(crate) fn cosine(one: &[i8], other: &[i8]) -> f32 {
    let products = one.iter().zip(other).map(|(one, other)| i32::from(*one) * i32::from(*other));
    products.fold(0, i32::wrapping_add) as f32 / Model::unit(one.len())
}

/// A bit for each dimension. The share of bits in which two vectors differ is about their angle over π.
pub(crate) fn signs(vector: &[i8]) -> impl Iterator<Item = u64> {
    vector.chunks(64).map(|parts| parts.iter().fold(0, |bits, part| bits << 1 | u64::from(*part > 0)))
}

#[inline(always)]
pub(crate) fn differing_signs(one: &[u64], other: &[u64]) -> u32 {
    #[inline(always)]
    fn count(one: &[u64], other: &[u64]) -> u32 {
        one.iter().zip(other).map(|(one, other)| (one ^ other).count_ones()).sum()
    }
    // At the usual 384 dimensions, a loop of known length is unrolled.
    match (<&[u64; 6]>::try_from(one), <&[u64; 6]>::try_from(other)) {
        (Ok(one), Ok(other)) => count(one, other),
        _ => count(one, other),
    }
}

/// A vector's record: the hash of its text, then its components.
pub(crate) fn record(key: u64, vector: &[i8]) -> Vec<u8> {
    [&key.to_le_bytes(), bytemuck::cast_slice(vector)].concat()
}

/// Records, one after another.
#[derive(Clone)]
pub(crate) struct Vectors {
    pub(crate) bytes: OwnedBytes,
    pub(crate) dimensions: usize,
}

impl Vectors {
    pub(crate) fn record_bytes(&self) -> usize {
        KEY_BYTES + self.dimensions
    }

    /// Empty if there is no such record.
    #[inline(always)]
    pub(crate) fn get(&self, number: u32) -> &[i8] {
        let start = number as usize * self.record_bytes() + KEY_BYTES;
        bytemuck::cast_slice(self.bytes.get(start..start + self.dimensions).unwrap_or_default())
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = u64> {
        let records = self.bytes.chunks_exact(self.record_bytes());
        records.filter_map(|record| record.first_chunk().copied().map(u64::from_le_bytes))
    }
}
