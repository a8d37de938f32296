//! Opens a generation, and builds its derived files again if need be.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use giftgenius_taxonomy::{ShopProfile, Taxonomy};
use jiff::Timestamp;

use super::manifest::{MANIFEST, Manifest, Recipe};
use super::readings::Readings;
use super::{catalog, derived, model};
use crate::directory::IndexDirectory;
use crate::error::{IndexError, Result};
use crate::meaning::reader::Reader;
use crate::segment::opened::IndexSegment;

/// A starting server reads stored records against their checksums only below this size, to be ready quickly.
const QUICKLY_READ_BYTES: u64 = 1 << 30;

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
    [folder.join(MANIFEST), catalog::path(folder)].map(|path| stamp(&path))
}

impl Generation {
    /// Whether other files have taken the place of its own. Files that are only deleted can still be read.
    pub(crate) fn is_replaced(&self) -> bool {
        self.watched.iter().any(|(opened, path)| stamp(path).is_some_and(|now| Some(now) != *opened))
    }

    pub(crate) fn open(directory: &IndexDirectory, number: u64, care: Care) -> Result<Self> {
        let folder = directory.generation_folder(number);
        let watch = |path: PathBuf| (stamp(&path), path);
        let mut watched = vec![watch(folder.join(MANIFEST)), watch(catalog::path(&folder))];
        let manifest = Manifest::read(&folder)?;
        let taxonomy = Taxonomy::load_stored(manifest.recipe.shop_taxonomy.as_ref())?;
        let read_whole = care == Care::Strict || manifest.catalog.bytes < QUICKLY_READ_BYTES;
        manifest.catalog.check(&catalog::path(&folder), read_whole)?;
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
    manifest.catalog.check(&catalog::path(folder), true)?;
    Readings::of_generation(folder, manifest.readings)?;
    manifest.recipe.model.as_ref().map(|stamp| model::load(folder, stamp)).transpose()?;
    let derived =
        derived::folder(folder, &manifest.recipe, &*Taxonomy::load_stored(manifest.recipe.shop_taxonomy.as_ref())?);
    if derived.exists() { derived::verify(&derived, true).map(drop) } else { Ok(()) }
}
