//! Keeps rows in a scratch file and gives them back product by product.

use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use foldhash::HashMap;
use positioned_io::ReadAt;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::error::Fault;
use crate::row::{Field, Role, Row};

/// A product's rows are held together, so they have limits of their own. Shopify allows 2,048 variants.
const MAX_PRODUCT_ROWS: usize = 20_000;
const MAX_PRODUCT_BYTES: u64 = 256 << 20;

/// A hash of an id, wide enough that two ids never share one.
type Key = [u64; 2];

fn key(id: &str) -> Key {
    [xxh3_64(id.as_bytes()), xxh3_64_with_seed(id.as_bytes(), 1)]
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    offset: u64,
    length: u32,
    group: u32,
    feed: u32,
    repeats_variant: bool,
}

/// A row on its way back from the spool.
pub(crate) struct Spooled {
    pub(crate) feed: usize,
    pub(crate) row: Row,
    /// A variant of another product had its id first.
    pub(crate) repeats_variant: bool,
}

pub(crate) struct SpoolWriter {
    file: BufWriter<File>,
    written: u64,
    slots: Vec<Slot>,
    groups: HashMap<Key, u32>,
    /// The group of each variant id.
    variants: HashMap<u64, u32>,
    /// Other names by which a feed's rows may refer to a group.
    aliases: HashMap<(u32, Key), u32>,
    /// The groups of rows that named one, which an alias may redirect.
    referring: Vec<bool>,
}

impl SpoolWriter {
    pub(crate) fn new(folder: &Path) -> io::Result<Self> {
        let file = BufWriter::with_capacity(1 << 20, tempfile::tempfile_in(folder)?);
        let (groups, variants, aliases) = Default::default();
        Ok(Self { file, written: 0, slots: Vec::new(), groups, variants, aliases, referring: Vec::new() })
    }

    pub(crate) fn push(&mut self, feed: usize, row: &Row) -> Result<(), Fault> {
        let feed = feed as u32;
        // A group is numbered by its first row, which keeps products in the feed's order.
        let own = self.slots.len() as u32;
        let stands_alone = row.product_id().is_empty() || matches!(row.role, Role::Malformed(_));
        let group = if stands_alone { own } else { *self.groups.entry(key(row.product_id())).or_insert(own) };
        if let Role::Product { aliases } = &row.role {
            self.aliases.extend(aliases.iter().map(|alias| ((feed, key(alias)), group)));
        }
        let refers = row.get(Field::GroupId).is_some();
        let repeats_variant = refers
            && row.get(Field::Price).is_some()
            && !row.id().is_empty()
            && match self.variants.entry(xxh3_64(row.id().as_bytes())) {
                Entry::Occupied(first) => *first.get() != group,
                Entry::Vacant(free) => *free.insert(group) != group,
            };
        let bytes = postcard::to_stdvec(row).map_err(Fault::new)?;
        self.file.write_all(&bytes).map_err(|error| Fault::new(format!("cannot write a scratch file: {error}")))?;
        self.slots.push(Slot { offset: self.written, length: bytes.len() as u32, group, feed, repeats_variant });
        self.referring.push(refers);
        self.written += bytes.len() as u64;
        Ok(())
    }

    pub(crate) fn finish(mut self) -> io::Result<Spool> {
        let redirects: HashMap<(u32, u32), u32> = self
            .aliases
            .iter()
            .filter_map(|((feed, alias), target)| Some(((*feed, *self.groups.get(alias)?), *target)))
            .collect();
        for (slot, _) in self.slots.iter_mut().zip(&self.referring).filter(|(_, refers)| **refers) {
            slot.group = redirects.get(&(slot.feed, slot.group)).copied().unwrap_or(slot.group);
        }
        self.slots.sort_unstable_by_key(|slot| (slot.group, slot.offset));
        Ok(Spool { file: self.file.into_inner().map_err(io::IntoInnerError::into_error)?, slots: self.slots })
    }
}

pub(crate) struct Spool {
    file: File,
    slots: Vec<Slot>,
}

fn bytes(group: &[Slot]) -> u64 {
    group.iter().map(|slot| u64::from(slot.length)).sum()
}

impl Spool {
    pub(crate) fn rows(&self) -> u64 {
        self.slots.len() as u64
    }

    /// The groups, in batches of about `batch_bytes`.
    pub(crate) fn batches(&self, batch_bytes: u64) -> impl Iterator<Item = Vec<&[Slot]>> {
        let mut groups = self.slots.chunk_by(|one, next| one.group == next.group);
        std::iter::from_fn(move || {
            let (mut batch, mut size) = (Vec::new(), 0);
            for group in groups.by_ref() {
                batch.push(group);
                // A tiny row still becomes a gift of some size.
                size += bytes(group).max(512);
                if size >= batch_bytes {
                    break;
                }
            }
            (!batch.is_empty()).then_some(batch)
        })
    }

    /// A group's rows. A group past the limits comes back as one malformed row.
    pub(crate) fn load(&self, group: &[Slot]) -> io::Result<Vec<Spooled>> {
        let load = |slot: &Slot| {
            let mut bytes = vec![0; slot.length as usize];
            self.file.read_exact_at(slot.offset, &mut bytes)?;
            let row = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
            Ok(Spooled { feed: slot.feed as usize, row, repeats_variant: slot.repeats_variant })
        };
        if group.len() <= MAX_PRODUCT_ROWS && bytes(group) <= MAX_PRODUCT_BYTES {
            return group.iter().map(load).collect();
        }
        let first: Spooled = load(&group[0])?;
        let why =
            format!("{} rows share this id, past a product's limit of {MAX_PRODUCT_ROWS} rows or 256 MB", group.len());
        Ok(vec![Spooled { row: Row::malformed(first.row.line, first.row.product_id(), why), ..first }])
    }
}
