//! What a generation says about itself, and the checksums that guard its files.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use giftgenius_catalog::{Gift, Language, Rates};
use giftgenius_taxonomy::ShopTaxonomy;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::{At, IndexError, Result};
use crate::files::{parse_stamped, replace_file};

pub(crate) const MANIFEST: &str = "manifest.json";
/// The version of a manifest and its catalog. Format 1 has the catalog as lines.
pub(super) const GENERATION_FORMAT: u32 = 2;
const SEAL_START: &str = "{\n  \"crc32\": ";

/// The start of a manifest: a field that holds the checksum of all that follows it.
fn seal(rest: &[u8]) -> String {
    format!("{SEAL_START}\"{:08x}\",", crc32fast::hash(rest))
}

/// All that a generation is made from, beside its gifts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    /// The moment that the oldest feed describes. Live updates from after it are laid over it.
    pub as_of: Timestamp,
    /// Each feed's own moment, which counts for its products.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub feed_times: Vec<Timestamp>,
    /// The ids, tags and categories that were left out, and that live updates cannot bring in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hide: Vec<String>,
    /// What the command that made it wants the next run to know.
    #[serde(default, skip_serializing_if = "serde_json::Value::is_null")]
    pub memory: serde_json::Value,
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
        let (feeds, feed_times, hide, memory) = Default::default();
        Self { as_of, feed_times, hide, memory, feeds, rates, shop_taxonomy: None, model: None }
    }

    /// The moment as of which the feed describes this product, or says that there is none.
    pub fn time_of(&self, of_feed: Option<&Gift>) -> Timestamp {
        of_feed.and_then(|gift| self.feed_times.get(usize::from(gift.feed))).copied().unwrap_or(self.as_of)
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
    /// Whether it was allowed to shrink the catalog. A manifest that says so also has a checksum.
    #[serde(default)]
    pub(crate) forced: Option<bool>,
    pub recipe: Recipe,
    pub(crate) catalog: Checksum,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) readings: Option<Checksum>,
}

impl Manifest {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let bytes = std::fs::read(&path).at(&path)?;
        let manifest: Self = parse_stamped(&bytes, GENERATION_FORMAT, &path)?;
        let is_sealed =
            bytes.split_at_checked(seal(b"").len()).is_some_and(|(start, rest)| start == seal(rest).as_bytes());
        if !is_sealed && (manifest.forced.is_some() || bytes.starts_with(SEAL_START.as_bytes())) {
            return Err(IndexError::damaged(&path, "its checksum does not match"));
        }
        Ok(manifest)
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        replace_file(&folder.join(MANIFEST), |file| {
            let json = serde_json::to_vec_pretty(self)?;
            file.write_all(&[seal(&json[1..]).as_bytes(), &json[1..]].concat())
        })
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
