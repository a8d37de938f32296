//! The arrays beside an index segment's postings. A document is one price of one product, in order of price.

use std::fs;
use std::io;
use std::ops::Deref;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use tantivy::Directory;
use tantivy::directory::{MmapDirectory, OwnedBytes};

use crate::error::invalid;

pub(crate) enum Column<T> {
    Mapped(OwnedBytes),
    Owned(Vec<T>),
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::Mapped(bytes) => bytemuck::cast_slice(bytes.as_slice()),
            Self::Owned(values) => values,
        }
    }
}

impl<T: Pod> Column<T> {
    fn open(directory: &MmapDirectory, name: &str) -> io::Result<Self> {
        let bytes = directory.open_read(Path::new(name)).map_err(invalid)?.read_bytes()?;
        if bytes.is_empty() {
            return Ok(Self::Owned(Vec::new()));
        }
        bytemuck::try_cast_slice::<u8, T>(bytes.as_slice()).map_err(invalid)?;
        Ok(Self::Mapped(bytes))
    }
}

/// All that is read of a document that matches.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Row {
    facts_and_prior: u32,
    /// One more than the document of the product's next lower price, or 0. A range of documents that starts at or
    /// after this holds no cheaper one.
    pub(crate) after_cheaper: u32,
}

impl Row {
    const PRIOR_BITS: u32 = 10;
    const PRIOR_STEPS: f32 = 512.0;
    pub(crate) const MAX_FACTS: usize = 1 << (32 - Self::PRIOR_BITS);

    pub(crate) fn new(facts: u32, prior: f32, after_cheaper: u32) -> Self {
        let prior = ((prior * Self::PRIOR_STEPS).round() as u32).clamp(1, (1 << Self::PRIOR_BITS) - 1);
        Self { facts_and_prior: facts << Self::PRIOR_BITS | prior, after_cheaper }
    }

    pub(crate) fn facts(self) -> usize {
        (self.facts_and_prior >> Self::PRIOR_BITS) as usize
    }

    pub(crate) fn prior(self) -> f32 {
        (self.facts_and_prior & ((1 << Self::PRIOR_BITS) - 1)) as f32 / Self::PRIOR_STEPS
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
            $($(#[$doc])* pub(crate) $name: Column<$value>,)*
        }

        impl Columns {
            pub(crate) fn save(&self, folder: &Path) -> io::Result<()> {
                $(fs::write(folder.join(stringify!($name)), bytemuck::cast_slice(&self.$name))?;)*
                Ok(())
            }

            pub(crate) fn open(directory: &MmapDirectory) -> io::Result<Self> {
                Ok(Self { $($name: Column::open(directory, stringify!($name))?,)* })
            }
        }
    };
}

columns! {
    rows: Row,
    prices: u64,
    ideas: u16,
    details: Detail,
    supplies: Supply,
    /// For each occasion in turn, every document's fit.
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
