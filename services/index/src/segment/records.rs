//! Stored gifts and tags, and the dictionary that the columns refer to.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use giftgenius_catalog::Gift;
use giftgenius_taxonomy::{Audience, Tagged, Tags};
use positioned_io::{RandomAccessFile, ReadAt};
use serde::{Deserialize, Serialize};
use tempfile::{SpooledData, SpooledTempFile};

use super::columns::Slot;
use crate::error::{At, Result, invalid};
use crate::meaning::vector::Vectors;

/// All that the rules ask about a product, beside price and stock. Many products share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Facts {
    pub audience: Audience,
    pub ships: bool,
}

impl Facts {
    pub fn of(gift: &Gift, tags: &Tags) -> Self {
        Self { audience: tags.audience, ships: gift.fulfilment.ships() }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Dictionary {
    pub(crate) facts: Vec<Facts>,
    pub(crate) categories: Vec<String>,
    pub(crate) image_origins: BTreeSet<String>,
}

/// Records are read and not mapped, so that they never count towards the server's memory.
pub(crate) enum Store {
    Memory(Vec<u8>),
    File(RandomAccessFile),
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        File::open(path).and_then(RandomAccessFile::try_new).map(Self::File).at(path)
    }

    pub(crate) fn of_spool(spool: SpooledTempFile) -> io::Result<Self> {
        match spool.into_inner() {
            SpooledData::InMemory(bytes) => Ok(Self::Memory(bytes.into_inner())),
            SpooledData::OnDisk(file) => RandomAccessFile::try_new(file).map(Self::File),
        }
    }

    pub(crate) fn read(&self, start: u64, bytes: u32) -> io::Result<Vec<u8>> {
        let mut buffer = vec![0; bytes as usize];
        match self {
            Self::Memory(memory) => memory.read_exact_at(start, &mut buffer)?,
            Self::File(file) => file.read_exact_at(start, &mut buffer)?,
        }
        Ok(buffer)
    }

    pub(crate) fn tagged(&self, slot: &Slot) -> io::Result<Tagged> {
        let bytes = self.read(slot.tags_start, slot.tags_bytes + slot.words_bytes)?;
        let (tags, words) = postcard::from_bytes(&bytes).map_err(invalid)?;
        Ok(Tagged { tags, words, vector: Vec::new() })
    }
}

/// Shared by the index segments that were written together.
pub(crate) struct Records {
    pub(crate) gifts: Store,
    pub(crate) tags: Store,
    pub(crate) vectors: Vectors,
    pub(crate) dictionary: Dictionary,
}

impl Records {
    pub(crate) fn gift(&self, slot: &Slot) -> io::Result<Gift> {
        let line = String::from_utf8(self.gifts.read(slot.gift_start, slot.gift_bytes)?).map_err(invalid)?;
        serde_json::from_str(&line).map_err(invalid)
    }

    pub(crate) fn tags(&self, slot: &Slot) -> io::Result<Tags> {
        postcard::from_bytes(&self.tags.read(slot.tags_start, slot.tags_bytes)?).map_err(invalid)
    }
}

/// A gift as the stored catalog holds it, without the line's end.
pub(crate) fn stored_line(gift: &Gift) -> Vec<u8> {
    serde_json::to_vec(gift).expect("a gift holds no maps, so it is always JSON")
}
