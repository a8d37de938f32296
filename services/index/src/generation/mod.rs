//! One immutable catalog: its manifest, its stored gifts, and the files derived from them.

mod build;
mod derived;
mod manifest;
pub(crate) mod model;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use giftgenius_catalog::Gift;
use giftgenius_taxonomy::Taxonomy;
use jiff::Timestamp;
use rayon::prelude::*;

pub use self::build::Build;
pub(crate) use self::derived::holds_vectors;
pub(crate) use self::manifest::MANIFEST;
pub use self::manifest::{Manifest, ModelStamp, Recipe};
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
    pub(crate) manifest: Manifest,
    pub(crate) taxonomy: Arc<Taxonomy>,
    pub(crate) index_segments: Vec<Arc<IndexSegment>>,
    /// `None` without a model, or where it would not load.
    pub(crate) reader: Option<Reader>,
    /// The moment whose prices order the index segments.
    pub(crate) priced_at: Timestamp,
}

impl Generation {
    pub(crate) fn open(directory: &IndexDirectory, number: u64, care: Care) -> Result<Self> {
        let folder = directory.generation_folder(number);
        let manifest = Manifest::read(&folder)?;
        let taxonomy = Taxonomy::load(manifest.recipe.shop_taxonomy.as_ref())?;
        let read_whole = care == Care::Strict || manifest.catalog.bytes < QUICKLY_READ_BYTES;
        manifest.catalog.check(&folder.join(CATALOG), read_whole)?;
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
                )?;
                open(&recipe)?
            }
        };
        let derived::Opened { index_segments, vectors, priced_at } = opened;
        let example = |number: usize| vectors.get(number as u32);
        let reader =
            model.zip(recipe.model).map(|(model, stamp)| Reader::new(model, &stamp.languages, &taxonomy, example));
        Ok(Self { number, manifest, taxonomy, index_segments, reader, priced_at })
    }
}

pub(crate) fn verify(folder: &Path) -> Result<()> {
    let manifest = Manifest::read(folder)?;
    manifest.catalog.check(&folder.join(CATALOG), true)?;
    manifest.recipe.model.as_ref().map(|stamp| model::load(folder, stamp)).transpose()?;
    let derived = derived::folder(folder, &manifest.recipe, &*Taxonomy::load(manifest.recipe.shop_taxonomy.as_ref())?);
    if derived.exists() { derived::verify(&derived, true).map(drop) } else { Ok(()) }
}

/// Passes a generation's gifts to `take` in batches, each gift with its line.
fn read_stored(
    folder: &Path,
    manifest: &Manifest,
    mut take: impl FnMut(Vec<(Gift, Vec<u8>)>) -> Result<()>,
) -> Result<()> {
    let path = folder.join(CATALOG);
    manifest.catalog.check(&path, true)?;
    let mut lines = BufReader::new(File::open(&path).at(&path)?).split(b'\n').peekable();
    while lines.peek().is_some() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(line) = lines.next_if(|_| bytes < BATCH_BYTES) {
            let line = line.at(&path)?;
            bytes += line.len();
            batch.push(line);
        }
        let parsed = batch.into_par_iter().map(|line| Ok((serde_json::from_slice(&line)?, line)));
        take(parsed.collect::<serde_json::Result<_>>().map_err(|cause| IndexError::damaged(&path, cause))?)?;
    }
    Ok(())
}
