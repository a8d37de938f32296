//! One immutable catalog: its manifest, its stored gifts, and the files derived from them.

mod build;
mod derived;
mod ids;
mod manifest;
pub(crate) mod model;
pub(crate) mod readings;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use giftgenius_catalog::Gift;
use giftgenius_taxonomy::{ShopProfile, Taxonomy};
use jiff::Timestamp;
use rayon::prelude::*;

pub use self::build::Build;
pub(crate) use self::derived::holds_vectors;
pub(crate) use self::ids::IDS;
pub use self::ids::Ids;
pub(crate) use self::manifest::MANIFEST;
pub use self::manifest::{Manifest, ModelStamp, Recipe};
pub use self::readings::{ReadingLog, Readings};
use crate::error::{At, Result};
use crate::meaning::Reader;
use crate::segment::IndexSegment;
use crate::{IndexDirectory, IndexError};

/// One gift a line, as JSON. With the manifest it is the truth, from which the rest can be rebuilt.
const CATALOG: &str = "catalog.jsonl";
/// A starting server reads stored records against their checksums only below this size, to be ready quickly.
const QUICKLY_READ_BYTES: u64 = 1 << 30;
const BATCH_BYTES: usize = 8 << 20;

/// How a generation is opened.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Care {
    /// Nothing else is being served, so damaged derived files are rebuilt.
    Repair,
    /// Another generation is being served, so every byte is checked and any damage is refused.
    Strict,
}

pub(crate) struct Generation {
    pub(crate) number: u64,
    /// The files that it goes on reading, and how they looked when it was opened.
    watched: Vec<(Option<Stamp>, PathBuf)>,
    pub(crate) manifest: Manifest,
    pub(crate) taxonomy: Arc<Taxonomy>,
    pub(crate) profile: Arc<ShopProfile>,
    pub(crate) index_segments: Vec<Arc<IndexSegment>>,
    /// `None` without a model, or where it would not load.
    pub(crate) reader: Option<Reader>,
    pub(crate) readings: Arc<Readings>,
    /// The moment whose prices order the index segments.
    pub(crate) priced_at: Timestamp,
}

/// A file's length and time.
pub(crate) type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}

/// Changes when a generation of the same number is built again, or is copied over.
pub(crate) fn look(folder: &Path) -> [Option<Stamp>; 2] {
    [MANIFEST, CATALOG].map(|name| stamp(&folder.join(name)))
}

impl Generation {
    /// Whether other files have taken the place of its own. Files that are only deleted can still be read.
    pub(crate) fn is_replaced(&self) -> bool {
        self.watched.iter().any(|(opened, path)| stamp(path).is_some_and(|now| Some(now) != *opened))
    }

    pub(crate) fn open(directory: &IndexDirectory, number: u64, care: Care) -> Result<Self> {
        let folder = directory.generation_folder(number);
        let watch = |path: PathBuf| (stamp(&path), path);
        let mut watched = vec![watch(folder.join(MANIFEST)), watch(folder.join(CATALOG))];
        let manifest = Manifest::read(&folder)?;
        let taxonomy = Taxonomy::load_stored(manifest.recipe.shop_taxonomy.as_ref())?;
        let read_whole = care == Care::Strict || manifest.catalog.bytes < QUICKLY_READ_BYTES;
        manifest.catalog.check(&folder.join(CATALOG), read_whole)?;
        let readings = Arc::new(Readings::of_generation(&folder, manifest.readings)?);
        let mut recipe = manifest.recipe.clone();
        let model = recipe.model.as_ref().and_then(|stamp| {
            let say = |error: &IndexError| tracing::error!(%error, "cannot load the model, so answers go without it");
            model::load(&folder, stamp).inspect_err(say).ok()
        });
        if model.is_none() && !derived::folder(&folder, &recipe, &taxonomy).exists() {
            recipe.model = None;
        }
        let open = |recipe: &Recipe| derived::open(&folder, recipe, &taxonomy, read_whole);
        let opened = match derived::folder(&folder, &recipe, &taxonomy).exists().then(|| open(&recipe)) {
            Some(Ok(opened)) => opened,
            Some(Err(error)) if care == Care::Strict || !matches!(error, IndexError::Damaged { .. }) => {
                return Err(error);
            }
            unusable => {
                let cause = unusable.and_then(Result::err).map(|error| error.to_string());
                let cause = cause.as_deref().unwrap_or("another version of GiftGenius wrote it");
                tracing::warn!(generation = number, cause, "rebuilding the index from its stored catalog");
                recipe.model.take_if(|_| model.is_none());
                derived::rebuild(
                    &folder,
                    &Manifest { recipe: recipe.clone(), ..manifest.clone() },
                    &taxonomy,
                    model.clone(),
                    readings.clone(),
                )?;
                open(&recipe)?
            }
        };
        watched.push(watch(derived::folder(&folder, &recipe, &taxonomy).join(derived::TAGS)));
        let derived::Opened { profile, index_segments, vectors, priced_at } = opened;
        let example = |number: usize| vectors.get(number as u32);
        let reader =
            model.zip(recipe.model).map(|(model, stamp)| Reader::new(model, &stamp.languages, &taxonomy, example));
        Ok(Self {
            number,
            watched,
            manifest,
            taxonomy,
            profile: Arc::new(profile),
            index_segments,
            reader,
            readings,
            priced_at,
        })
    }
}

pub(crate) fn verify(folder: &Path) -> Result<()> {
    let manifest = Manifest::read(folder)?;
    manifest.catalog.check(&folder.join(CATALOG), true)?;
    Readings::of_generation(folder, manifest.readings)?;
    manifest.recipe.model.as_ref().map(|stamp| model::load(folder, stamp)).transpose()?;
    let derived =
        derived::folder(folder, &manifest.recipe, &*Taxonomy::load_stored(manifest.recipe.shop_taxonomy.as_ref())?);
    if derived.exists() { derived::verify(&derived, true).map(drop) } else { Ok(()) }
}

/// Passes every `step`th line of a generation's catalog to `take`, in batches.
fn read_lines(folder: &Path, step: usize, mut take: impl FnMut(Vec<Vec<u8>>) -> Result<()>) -> Result<()> {
    let path = folder.join(CATALOG);
    let reader = BufReader::with_capacity(1 << 20, File::open(&path).at(&path)?);
    let mut lines = reader.split(b'\n').step_by(step).peekable();
    while lines.peek().is_some() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(line) = lines.next_if(|_| bytes < BATCH_BYTES) {
            let line = line.at(&path)?;
            bytes += line.len();
            batch.push(line);
        }
        take(batch)?;
    }
    Ok(())
}

/// The same as gifts, each with the length of its line.
pub(crate) fn read_stored(
    folder: &Path,
    step: usize,
    mut take: impl FnMut(Vec<(Gift, usize)>) -> Result<()>,
) -> Result<()> {
    read_lines(folder, step, |lines| {
        let parsed = lines.into_par_iter().map(|line| Ok((serde_json::from_slice(&line)?, line.len())));
        let parsed: serde_json::Result<_> = parsed.collect();
        take(parsed.map_err(|cause| IndexError::damaged(&folder.join(CATALOG), cause))?)
    })
}
