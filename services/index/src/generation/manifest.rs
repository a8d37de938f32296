//! What a generation says about itself, and the checksums that guard its files.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use giftgenius_catalog::{Language, Rates};
use giftgenius_taxonomy::ShopTaxonomy;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::IndexError;
use crate::directory::{read_stamped, replace_file};
use crate::error::{At, Result};

pub(crate) const MANIFEST: &str = "manifest.json";

/// All that a generation is made from, beside its gifts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    /// The moment that the feed describes. Live updates from after it are laid over it.
    pub as_of: Timestamp,
    /// The feeds' names.
    pub feeds: Vec<String>,
    pub rates: Rates,
    pub shop_taxonomy: Option<ShopTaxonomy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelStamp>,
}

/// The sentence model whose files a generation holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelStamp {
    pub name: String,
    pub sha256: String,
    pub dimensions: usize,
    /// Those that it reads.
    pub languages: Vec<Language>,
}

impl Recipe {
    /// With no feeds and the built-in taxonomy.
    pub fn new(as_of: Timestamp, rates: Rates) -> Self {
        Self { as_of, feeds: Vec::new(), rates, shop_taxonomy: None, model: None }
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.model.as_ref().map_or(0, |model| model.dimensions)
    }
}

/// A stored format: a field may be added, with a default, but never renamed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub(crate) format: u32,
    pub published: Timestamp,
    pub products: u64,
    pub recipe: Recipe,
    pub(crate) catalog: Checksum,
}

impl Manifest {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        read_stamped(&folder.join(MANIFEST))
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        replace_file(&folder.join(MANIFEST), |file| file.write_all(&serde_json::to_vec_pretty(self)?))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checksum {
    pub(crate) bytes: u64,
    crc32: u32,
}

impl Checksum {
    fn of(path: &Path) -> Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 18, File::open(path).at(path)?);
        let (mut hasher, mut bytes) = (crc32fast::Hasher::new(), 0);
        loop {
            let chunk = reader.fill_buf().at(path)?;
            let length = chunk.len();
            if length == 0 {
                return Ok(Self { bytes, crc32: hasher.finalize() });
            }
            hasher.update(chunk);
            bytes += length as u64;
            reader.consume(length);
        }
    }

    /// Flushes a finished file to the disk and sums it.
    pub(crate) fn seal(path: &Path) -> Result<Self> {
        File::options().append(true).open(path).and_then(|file| file.sync_all()).at(path)?;
        Self::of(path)
    }

    /// Compares a file's length and, if asked, its content.
    pub(crate) fn check(self, path: &Path, read_whole: bool) -> Result<()> {
        let bytes = match path.metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {
                return Err(IndexError::damaged(path, "it is missing"));
            }
            metadata => metadata.at(path)?.len(),
        };
        if bytes != self.bytes {
            Err(IndexError::damaged(path, format!("it has {bytes} bytes instead of {}", self.bytes)))
        } else if read_whole && Self::of(path)? != self {
            Err(IndexError::damaged(path, "its checksum does not match"))
        } else {
            Ok(())
        }
    }
}
