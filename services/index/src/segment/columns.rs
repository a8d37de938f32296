//! The arrays beside an index segment's postings. A document is one price of one product, in order of price.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::row::Row;

fn read<T: Pod>(path: &Path) -> io::Result<Vec<T>> {
    let mut file = fs::File::open(path)?;
    let mut values = vec![T::zeroed(); file.metadata()?.len() as usize / size_of::<T>()];
    file.read_exact(bytemuck::cast_slice_mut(&mut values)).map(|()| values)
}

/// Where a lane is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LaneEntry {
    /// Where its term's postings begin, which tells terms apart.
    pub(crate) postings: u64,
    pub(crate) first_row: u64,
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
    pub(crate) stock: u32,
    pub(crate) lead_days: u32,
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct IdEntry {
    pub(crate) hash: u64,
    pub(crate) is_variant: u32,
    pub(crate) product: u32,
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
    rows: Row,
    /// Sorted.
    lanes: LaneEntry,
    lane_rows: Row,
    lane_windows: u32,
    prices: u64,
    /// One more than the document of the product's next lower price, or 0. A range of documents that starts at or
    /// after this holds no cheaper one.
    after_cheaper: u32,
    details: Detail,
    supplies: Supply,
    /// For each occasion in turn, every document's fit, filled up to whole windows.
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
