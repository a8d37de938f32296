//! An index segment: immutable postings and columns for a share of the products.

mod columns;
mod draft;
mod lanes;
mod records;
mod row;
mod terms;
mod write;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use tantivy::directory::RamDirectory;
use tantivy::{Directory, Index};

pub(crate) use self::columns::{Columns, Slot};
pub(crate) use self::draft::{Batch, Prepared};
pub use self::records::Facts;
pub(crate) use self::records::{Dictionary, Records, Store, stored_line};
pub(crate) use self::row::{Row, WINDOW, offset};
use self::terms::Postings;
pub(crate) use self::terms::Term;
use crate::error::invalid;

pub(crate) struct IndexSegment {
    pub(crate) columns: Columns,
    pub(crate) postings: Postings,
    pub(crate) records: Arc<Records>,
}

pub(crate) fn id_hash(id: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(id.as_bytes())
}

/// It stands among the variants' ids, and matches none of them.
pub(crate) fn sku_hash(sku: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(sku.as_bytes(), 1)
}

impl IndexSegment {
    /// Its files are read and not mapped, since a mapped file that is overwritten kills the process.
    pub(crate) fn open(folder: &Path, records: Arc<Records>) -> io::Result<Self> {
        let (columns, directory) = (Columns::open(folder)?, RamDirectory::create());
        for entry in std::fs::read_dir(folder)? {
            let name = PathBuf::from(entry?.file_name());
            // tantivy's files have extensions, and the columns have none.
            if name.extension().is_some() {
                directory.atomic_write(&name, &std::fs::read(folder.join(&name))?)?;
            }
        }
        Ok(Self { columns, postings: Postings::open(&Index::open(directory).map_err(invalid)?)?, records })
    }

    /// The products that have this id, or a variant with it.
    pub(crate) fn products_with(&self, hash: u64, as_variant: bool) -> impl Iterator<Item = u32> {
        let (ids, wanted) = (&*self.columns.ids, (hash, u32::from(as_variant)));
        let first = ids.partition_point(|entry| (entry.hash, entry.is_variant) < wanted);
        ids[first..].iter().take_while(move |entry| (entry.hash, entry.is_variant) == wanted).map(|entry| entry.product)
    }

    /// A product's documents, dearest first.
    pub(crate) fn documents(&self, product: u32) -> impl Iterator<Item = u32> {
        let dearest = self.columns.slots[product as usize].after_dearest.checked_sub(1);
        std::iter::successors(dearest, |document| self.cheaper(*document))
    }

    pub(crate) fn cheaper(&self, document: u32) -> Option<u32> {
        self.columns.after_cheaper[document as usize].checked_sub(1)
    }

    /// The products whose sale starts or ends after one moment, up to another.
    pub(crate) fn repriced(&self, after: Timestamp, until: Timestamp) -> impl Iterator<Item = u32> {
        let changes = &*self.columns.price_changes;
        let first = changes.partition_point(|change| change.microsecond < after.as_microsecond());
        let due = changes[first..].iter().take_while(move |change| change.microsecond < until.as_microsecond());
        due.map(|change| change.product as u32)
    }
}
