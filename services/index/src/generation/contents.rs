//! What a directory can tell of its generations without opening one.

use giftgenius_catalog::Gift;

use super::ids::{IDS, Ids};
use super::manifest::MANIFEST;
use super::readings::READINGS;
use super::{catalog, derived, opened};
use crate::directory::IndexDirectory;
use crate::error::{At, Result};

impl IndexDirectory {
    /// Whether a path within a generation's folder is its manifest's.
    pub fn is_manifest(path: &str) -> bool {
        path == MANIFEST
    }

    pub fn is_readings(path: &str) -> bool {
        path == READINGS
    }

    /// Whether the next generation is built with the help of the file at this path within a generation's folder.
    pub fn is_reusable(path: &str) -> bool {
        Self::is_manifest(path) || Self::is_readings(path) || path == IDS || derived::holds_vectors(path)
    }

    /// The ids of the current generation's products, if they are at hand.
    pub fn current_ids(&self) -> Option<Ids> {
        match self.current().ok()? {
            Some(number) => Ids::read(&self.generation_folder(number)),
            None => Some(Ids::default()),
        }
    }

    /// Passes the current generation's products to `take`, in batches.
    pub fn each_gift(&self, mut take: impl FnMut(Vec<Gift>) -> std::io::Result<()>) -> Result<()> {
        let gifts = |stored: Vec<(Gift, _)>| stored.into_iter().map(|(gift, _)| gift).collect();
        catalog::read(&self.served()?.0, 1, |stored| take(gifts(stored)).at(self.root()))
    }

    /// Reads a generation's files against their checksums.
    pub fn verify(&self, number: u64) -> Result<()> {
        opened::verify(&self.generation_folder(number))
    }
}
