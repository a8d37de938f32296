//! Writes a new generation in scratch space, and publishes it in one step.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use giftgenius_catalog::{Gift, Progress};
use giftgenius_embeddings::Model;
use giftgenius_taxonomy::Taxonomy;
use jiff::Timestamp;
use rayon::prelude::*;

use super::catalog::{self, CatalogWriter};
use super::derived;
use super::ids::Ids;
use super::manifest::{Checksum, GENERATION_FORMAT, Manifest, Recipe};
use super::readings::Readings;
use crate::directory::Writer;
use crate::error::{At, IndexError, Result};
use crate::files::sync_folder;
use crate::meaning::cache::VectorCache;
use crate::segment::records::stored_json;

/// In the index directory: the vectors that runs have made since the last one that published.
const PENDING: &str = "pending";

/// A generation in the making. Dropping it leaves the index as it was.
pub struct Build<'a> {
    writer: &'a Writer,
    folder: PathBuf,
    recipe: Recipe,
    catalog: CatalogWriter,
    taxonomy: Arc<Taxonomy>,
    cache: Option<VectorCache>,
    products: u64,
    ids: Ids,
}

impl<'a> Build<'a> {
    pub(crate) fn new(writer: &'a Writer, recipe: Recipe, model: Option<Arc<Model>>) -> Result<Self> {
        let taxonomy = Taxonomy::load_stored(recipe.shop_taxonomy.as_ref())?;
        let folder = tempfile::tempdir_in(writer.scratch()).at(writer.scratch())?.keep().join("generation");
        let open_cache = |model: Arc<Model>| {
            super::model::store(&model, &folder)?;
            let (directory, pending) = (&writer.directory, writer.directory.root().join(PENDING));
            std::fs::create_dir_all(&pending).at(&pending)?;
            let current = directory.current().ok().flatten().map(|number| directory.generation_folder(number));
            let earlier = current.map(|current| derived::earlier_vectors(&current, &recipe)).unwrap_or_default();
            VectorCache::open(model, &earlier, Some(pending.join(derived::vectors_file(&recipe))))
        };
        let cache = model.map(open_cache).transpose()?;
        std::fs::create_dir_all(&folder).at(&folder)?;
        let catalog = CatalogWriter::create(&folder).at(&folder)?;
        Ok(Self { writer, folder, recipe, catalog, taxonomy, cache, products: 0, ids: Ids::default() })
    }

    /// Stores gifts. Their ids must differ from each other's and from all earlier ones.
    pub fn add(&mut self, gifts: Vec<Gift>) -> Result<()> {
        gifts.iter().for_each(|gift| self.ids.add(&gift.id));
        let jsons: Vec<Vec<u8>> = gifts.into_par_iter().map(|gift| stored_json(&gift)).collect();
        self.add_jsons(&jsons)
    }

    pub(crate) fn add_stored(&mut self, folder: &Path, manifest: &Manifest) -> Result<()> {
        manifest.catalog.check(&catalog::path(folder), true)?;
        self.ids = Ids::read(folder).unwrap_or_default();
        catalog::read_with(folder, 1, |json, _| Ok(json), |jsons| self.add_jsons(&jsons))
    }

    pub fn products(&self) -> u64 {
        self.products
    }

    fn add_jsons(&mut self, jsons: &[Vec<u8>]) -> Result<()> {
        self.catalog.add(jsons).at(&self.folder)?;
        self.products += jsons.len() as u64;
        Ok(())
    }

    /// Tags the gifts, now that the whole shop is known, makes this the current generation and returns its number.
    /// `force` allows it to shrink the catalog.
    pub fn publish(self, force: bool, progress: &dyn Progress) -> Result<u64> {
        if !force {
            self.writer.directory.check_size(self.products)?;
        }
        let readings = Readings::inherited(&self.writer.directory)?;
        self.finish(force, readings, progress)
    }

    pub(crate) fn finish(self, forced: bool, readings: Readings, progress: &dyn Progress) -> Result<u64> {
        self.ids.write(&self.folder)?;
        self.catalog.finish().at(&self.folder)?;
        let (products, recipe) = (self.products, self.recipe);
        let place = derived::folder(&self.folder, &recipe, &self.taxonomy);
        let readings = Arc::new(readings);
        let models = derived::Models { cache: self.cache, readings: readings.clone() };
        let (sums, derived) = rayon::join(
            || Ok::<_, IndexError>((Checksum::seal(&catalog::path(&self.folder))?, readings.write(&self.folder)?)),
            || derived::write(&self.folder, products, place, self.taxonomy, &recipe, models, progress),
        );
        let ((catalog, readings), ()) = (sums?, derived?);
        Manifest {
            format: GENERATION_FORMAT,
            published: Timestamp::now(),
            products,
            forced: Some(forced),
            recipe,
            catalog,
            readings,
        }
        .write(&self.folder)?;
        sync_folder(&self.folder)?;
        self.writer
            .adopt(&self.folder)
            .inspect(|_| drop(std::fs::remove_dir_all(self.writer.directory.root().join(PENDING))))
    }
}
