//! The arrays beside an index segment's postings. A document is one price of one product, in order of price.

use std::fs;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use bytemuck::{Pod, Zeroable};

pub(crate) fn id_hash(id: &str) -> u64 {
    giftgenius_learning::Key::of(id).0
}

/// It stands among the variants' ids, and matches none of them.
pub(crate) fn sku_hash(sku: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(sku.as_bytes(), 1)
}

fn read<T: Pod>(path: &Path) -> io::Result<Vec<T>> {
    let mut file = fs::File::open(path)?;
    let mut values = vec![T::zeroed(); file.metadata()?.len() as usize / size_of::<T>()];
    file.read_exact(bytemuck::cast_slice_mut(&mut values)).map(|()| values)
}

/// Some profiles of one idea that have the same facts, and lean to the same interests.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cell {
    pub(crate) idea: u32,
    pub(crate) facts: u32,
    pub(crate) first_profile: u32,
}

impl Cell {
    /// More would loosen its bound, and fewer would leave more cells to sort.
    pub(crate) const MAX_PROFILES: usize = 64;
}

/// A product's prior and its rating's factor, in steps, so that many products are alike.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Merit {
    prior: u16,
    rating: u16,
}

impl Merit {
    const PRIOR_STEPS: f32 = 512.0;
    const RATING_STEPS: f32 = 64.0;

    pub(crate) fn new(prior: f32, rating: f32) -> Self {
        let prior = (prior * Self::PRIOR_STEPS).round().clamp(1.0, 1_023.0) as u16;
        Self { prior, rating: (rating * Self::RATING_STEPS).round() as u16 }
    }

    pub(crate) fn prior(self) -> f32 {
        f32::from(self.prior) / Self::PRIOR_STEPS
    }

    pub(crate) fn rating(self) -> f32 {
        f32::from(self.rating) / Self::RATING_STEPS
    }
}

/// What is read of a document that may reach a top list.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detail {
    pub(crate) id_hash: u64,
    pub(crate) product: u32,
    pub(crate) variant: u32,
    pub(crate) copy_key: u32,
    pub(crate) category: u32,
}

/// What is read of a document when a request names a quantity or a deadline.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Supply {
    /// No request is for more than this can hold.
    pub(crate) stock: u16,
    pub(crate) lead_days: u16,
}

/// Where a product's records are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slot {
    pub(crate) gift_start: u64,
    pub(crate) tags_start: u64,
    pub(crate) gift_bytes: u32,
    pub(crate) tags_bytes: u32,
    /// Its searchable words follow its tags.
    pub(crate) words_bytes: u32,
    /// One more than the document of its highest price, or 0 if it is sold out.
    pub(crate) after_dearest: u32,
}

/// An id's hash in two halves, and then its product, with the highest bit set if it is a variant's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct IdEntry([u32; 3]);

impl IdEntry {
    pub(crate) fn new(hash: u64, is_variant: bool, product: u32) -> Self {
        Self([(hash >> 32) as u32, hash as u32, u32::from(is_variant) << 31 | product])
    }

    /// `wanted` has the product 0.
    pub(crate) fn product_if_like(self, wanted: Self) -> Option<u32> {
        Some(self.0[2] ^ wanted.0[2]).filter(|product| self.0[..2] == wanted.0[..2] && product >> 31 == 0)
    }
}

/// The next start or end of a product's sale.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PriceChange {
    pub(crate) microsecond: i64,
    pub(crate) product: u64,
}

macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident: $value:ty,)*) => {
        pub(crate) struct Columns {
            $($(#[$doc])* pub(crate) $name: Vec<$value>,)*
        }

        impl Columns {
            pub(crate) fn save(&self, folder: &Path) -> io::Result<()> {
                $(fs::write(folder.join(stringify!($name)), bytemuck::cast_slice(&self.$name))?;)*
                Ok(())
            }

            pub(crate) fn open(folder: &Path) -> io::Result<Self> {
                Ok(Self { $($name: read(&folder.join(stringify!($name)))?,)* })
            }
        }
    };
}

columns! {
    prices: u64,
    /// One more than the document of the product's next lower price, or 0. A range of documents that starts at or
    /// after this holds no cheaper one.
    after_cheaper: u32,
    details: Detail,
    supplies: Supply,
    merits: Merit,
    document_profiles: u32,
    profile_cells: u32,
    cells: Cell,
    /// For each occasion in turn, every profile's fit.
    occasions: u8,
    /// Empty without a model: each document's vector's signs, and the numbers of the vectors' records.
    signs: u64,
    document_vectors: u32,
    product_vectors: u32,
    /// By product.
    slots: Slot,
    /// Sorted.
    ids: IdEntry,
    /// Sorted.
    price_changes: PriceChange,
}

impl Columns {
    pub(crate) fn profiles_of(&self, cell: u32) -> Range<usize> {
        let end =
            self.cells.get(cell as usize + 1).map_or(self.profile_cells.len(), |next| next.first_profile as usize);
        self.cells[cell as usize].first_profile as usize..end
    }
}
