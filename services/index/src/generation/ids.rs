//! The ids of a generation's products, as hashes, by which the next one tells what it added and removed.

use std::path::Path;

use giftgenius_catalog::GiftId;

use super::catalog;
use crate::error::{At, Result};
use crate::segment::columns::id_hash;

/// Eight bytes a product. It only serves a report, so it has no checksum.
pub(crate) const IDS: &str = "ids";

#[derive(Default)]
pub struct Ids(foldhash::HashSet<u64>);

impl Ids {
    pub fn add(&mut self, id: &GiftId) {
        self.0.insert(id_hash(&id.0));
    }

    pub fn has(&self, id: &GiftId) -> bool {
        self.0.contains(&id_hash(&id.0))
    }

    /// How many of them are new, and how many of the earlier ones are gone.
    pub fn changes_from(&self, earlier: &Self) -> (usize, usize) {
        let kept = self.0.intersection(&earlier.0).count();
        (self.0.len() - kept, earlier.0.len().saturating_sub(kept))
    }

    /// From their own file, or else from the stored catalog.
    pub(crate) fn read(generation: &Path) -> Option<Self> {
        if let Ok(bytes) = std::fs::read(generation.join(IDS)) {
            return Some(Self(bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()));
        }
        let mut ids = Self::default();
        let read = catalog::read(generation, 1, |gifts| {
            gifts.iter().for_each(|(gift, _)| ids.add(&gift.id));
            Ok(())
        });
        read.ok().map(|()| ids)
    }

    pub(super) fn write(&self, generation: &Path) -> Result<()> {
        // In order, so that the same catalog gives the same file.
        let mut ids: Vec<u64> = self.0.iter().copied().collect();
        ids.sort_unstable();
        std::fs::write(generation.join(IDS), ids.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
            .at(generation)
    }
}
