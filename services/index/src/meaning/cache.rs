//! Embeds only the texts that no earlier generation, and no interrupted run, has embedded.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use giftgenius_embeddings::Model;
use tantivy::Directory;
use tantivy::directory::{MmapDirectory, OwnedBytes};
use xxhash_rust::xxh3::xxh3_64;

use super::vector::{Vectors, record};
use crate::error::{At, Result, invalid};

/// An interrupted run loses at most this many vectors.
const SAVED_EVERY: usize = 256;

pub(crate) fn map_file(path: &Path) -> Result<OwnedBytes> {
    let map = || {
        let directory = MmapDirectory::open(path.parent().unwrap_or(path)).map_err(invalid)?;
        directory.open_read(path.file_name().unwrap_or_default().as_ref()).map_err(invalid)?.read_bytes()
    };
    map().at(path)
}

pub(crate) struct VectorCache {
    pub(crate) model: Arc<Model>,
    sources: Vec<Vectors>,
    /// For a text's hash, a source and a record in it.
    known: HashMap<u64, (u32, u32)>,
    /// Takes new vectors as they are made.
    pending: Option<(File, PathBuf)>,
}

impl VectorCache {
    /// `earlier` are files of this model's vectors, and `pending` is one that may end in the middle of a record.
    pub(crate) fn open(model: Arc<Model>, earlier: &[PathBuf], pending: Option<PathBuf>) -> Result<Self> {
        let mut cache = Self { model, sources: Vec::new(), known: HashMap::default(), pending: None };
        earlier.iter().try_for_each(|path| cache.learn(path))?;
        if let Some(path) = pending {
            let file = File::options().create(true).append(true).open(&path).at(&path)?;
            let (bytes, each) = (file.metadata().at(&path)?.len(), record(0, &vec![0; cache.model.dimensions()]).len());
            file.set_len(bytes - bytes % each as u64).at(&path)?;
            cache.learn(&path)?;
            cache.pending = Some((file, path));
        }
        Ok(cache)
    }

    fn learn(&mut self, path: &Path) -> Result<()> {
        let vectors = Vectors { bytes: map_file(path)?, dimensions: self.model.dimensions() };
        let source = self.sources.len() as u32;
        self.known.extend(vectors.keys().zip(0..).map(|(key, number)| (key, (source, number))));
        self.sources.push(vectors);
        Ok(())
    }

    /// Each text's hash and vector.
    pub(crate) fn vectors(&mut self, texts: &[&str]) -> Result<Vec<(u64, Vec<i8>)>> {
        let keys: Vec<u64> = texts.iter().map(|text| xxh3_64(text.as_bytes())).collect();
        let mut new: Vec<(u64, &str)> =
            keys.iter().copied().zip(texts.iter().copied()).filter(|(key, _)| !self.known.contains_key(key)).collect();
        new.sort_unstable();
        new.dedup();
        let mut made: HashMap<u64, Vec<i8>> = HashMap::default();
        for share in new.chunks(SAVED_EVERY) {
            let (keys, texts): (Vec<u64>, Vec<&str>) = share.iter().copied().unzip();
            let vectors: Vec<_> = keys.into_iter().zip(self.model.embed_all(&texts)?).collect();
            if let Some((file, path)) = &mut self.pending {
                let records: Vec<u8> = vectors.iter().flat_map(|(key, vector)| record(*key, vector)).collect();
                file.write_all(&records).at(path)?;
            }
            made.extend(vectors);
        }
        let vector = |key: u64| match self.known.get(&key) {
            Some((source, number)) => self.sources[*source as usize].get(*number).to_vec(),
            None => made[&key].clone(),
        };
        Ok(keys.into_iter().map(|key| (key, vector(key))).collect())
    }
}
