//! Writes a new generation in scratch space, and publishes it in one step.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use giftgenius_catalog::{Gift, Progress};
use giftgenius_embeddings::Model;
use giftgenius_taxonomy::Taxonomy;
use jiff::Timestamp;
use rayon::prelude::*;

use super::derived::{self, Deriver};
use super::manifest::Checksum;
use super::{CATALOG, Manifest, Recipe, read_stored};
use crate::directory::{FORMAT, sync_folder};
use crate::error::{At, Result};
use crate::meaning::VectorCache;
use crate::segment::stored_line;
use crate::{IndexError, Writer};

/// In the index directory: the vectors that runs have made since the last one that published.
const PENDING: &str = "pending";

/// A generation in the making. Dropping it leaves the index as it was.
pub struct Build<'a> {
    writer: &'a Writer,
    folder: PathBuf,
    recipe: Recipe,
    catalog: BufWriter<File>,
    deriver: Deriver,
    products: u64,
}

impl<'a> Build<'a> {
    pub(crate) fn new(writer: &'a Writer, recipe: Recipe, model: Option<Arc<Model>>) -> Result<Self> {
        let taxonomy = Taxonomy::load(recipe.shop_taxonomy.as_ref())?;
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
        let deriver = Deriver::new(derived::folder(&folder, &recipe, &taxonomy), taxonomy, recipe.clone(), cache)?;
        let catalog = BufWriter::with_capacity(1 << 20, File::create(folder.join(CATALOG)).at(&folder)?);
        Ok(Self { writer, folder, recipe, catalog, deriver, products: 0 })
    }

    /// Stores and tags gifts, on all cores. Their ids must differ from each other's and from all earlier ones.
    pub fn add(&mut self, gifts: Vec<Gift>) -> Result<()> {
        let lines: Vec<Vec<u8>> = gifts.par_iter().map(stored_line).collect();
        self.add_lines(gifts.into_iter().zip(lines).collect())
    }

    pub(crate) fn add_stored(&mut self, folder: &Path, manifest: &Manifest) -> Result<()> {
        read_stored(folder, manifest, |gifts| self.add_lines(gifts))
    }

    fn add_lines(&mut self, gifts: Vec<(Gift, Vec<u8>)>) -> Result<()> {
        for (_, line) in &gifts {
            self.catalog.write_all(line).and_then(|()| self.catalog.write_all(b"\n")).at(&self.folder)?;
        }
        self.products += gifts.len() as u64;
        self.deriver.add(gifts)
    }

    /// Makes it the current generation and returns its number. `force` allows it to halve the catalog.
    pub fn publish(mut self, force: bool, progress: &dyn Progress) -> Result<u64> {
        let old = self.writer.directory.current_manifest().map_or(0, |manifest| manifest.products);
        if self.products * 2 < old && !force {
            return Err(IndexError::Shrinks { old, new: self.products });
        }
        self.catalog.flush().at(&self.folder)?;
        let (catalog, derived) =
            rayon::join(|| Checksum::seal(&self.folder.join(CATALOG)), || self.deriver.finish(progress));
        derived?;
        let (products, recipe) = (self.products, self.recipe);
        Manifest { format: FORMAT, published: Timestamp::now(), products, recipe, catalog: catalog? }
            .write(&self.folder)?;
        sync_folder(&self.folder)?;
        self.writer
            .adopt(&self.folder)
            .inspect(|_| drop(std::fs::remove_dir_all(self.writer.directory.root().join(PENDING))))
    }
}
