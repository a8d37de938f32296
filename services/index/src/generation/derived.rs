//! The files that derive from a stored catalog: tags and index segments.
//!
//! Their folder is named after all that shapes them, so each release finds its own or builds them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use giftgenius_catalog::{Gift, Progress, Rates, Silent};
use giftgenius_taxonomy::{Tagger, Taxonomy};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::manifest::Checksum;
use super::{Manifest, read_stored};
use crate::IndexError;
use crate::directory::sync_folder;
use crate::error::{At, Result, invalid};
use crate::segment::{Batch, Dictionary, IndexSegment, Prepared, Records, Store};

/// Raise it when the columns, the terms or the stored tags change shape.
const LAYOUT: u32 = 1;
const TAGS: &str = "tags";
const DICTIONARY: &str = "dictionary";
const CONTENTS: &str = "contents.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    priced_at: Timestamp,
    index_segments: usize,
    files: BTreeMap<PathBuf, Checksum>,
}

pub(super) fn folder(generation: &Path, taxonomy: &Taxonomy) -> PathBuf {
    let shape = format!("{LAYOUT} {} {}", tantivy::version_string(), taxonomy.fingerprint());
    generation.join(format!("derived-{:016x}", xxh3_64(shape.as_bytes())))
}

pub(super) struct Deriver {
    folder: PathBuf,
    taxonomy: Arc<Taxonomy>,
    rates: Rates,
    priced_at: Timestamp,
    batch: Batch<BufWriter<File>>,
    /// Taggers grow quicker with use, so they are kept between batches.
    idle_taggers: Mutex<Vec<Tagger>>,
}

impl Deriver {
    pub(super) fn new(folder: PathBuf, taxonomy: Arc<Taxonomy>, rates: Rates) -> Result<Self> {
        fs::create_dir_all(&folder).at(&folder)?;
        let batch = Batch::new(BufWriter::with_capacity(1 << 20, File::create(folder.join(TAGS)).at(&folder)?));
        Ok(Self { folder, taxonomy, rates, priced_at: Timestamp::now(), batch, idle_taggers: Mutex::default() })
    }

    /// Takes gifts with their lines, in the stored catalog's order.
    pub(super) fn add(&mut self, gifts: Vec<(Gift, Vec<u8>)>) -> Result<()> {
        let idle = || self.idle_taggers.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let chunks = gifts.into_par_iter().chunks(128).map(|chunk| {
            let mut tagger = idle().pop().unwrap_or_else(|| Tagger::new(self.taxonomy.clone()));
            let prepare = |(gift, line): (Gift, Vec<u8>)| {
                Prepared::new(&gift, line.len(), &tagger.tag(&gift), &self.rates, self.priced_at)
            };
            let prepared: Result<Vec<Prepared>> = chunk.into_iter().map(prepare).collect();
            idle().push(tagger);
            prepared
        });
        let chunks: Vec<Vec<Prepared>> = chunks.collect::<Result<_>>()?;
        chunks.into_iter().flatten().try_for_each(|prepared| self.batch.push(prepared)).at(&self.folder)
    }

    pub(super) fn finish(self, progress: &dyn Progress) -> Result<()> {
        let folder = &self.folder;
        drop(self.idle_taggers);
        let (mut tags, dictionary, drafts) = self.batch.finish();
        tags.flush().at(folder)?;
        fs::write(folder.join(DICTIONARY), postcard::to_stdvec(&dictionary).map_err(invalid).at(folder)?).at(folder)?;
        let tags = Store::open(&folder.join(TAGS))?;
        progress.begin("indexing", drafts.len() as u64);
        let shares = IndexSegment::shares(&drafts);
        let sealed = shares.par_iter().enumerate().map(|(number, drafts)| {
            let place = folder.join(number.to_string());
            IndexSegment::write(drafts, &tags, &self.taxonomy, &place, progress).at(&place)?;
            seal_files(&place, folder)
        });
        let mut files: BTreeMap<_, _> = sealed.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        files.extend(seal_files(folder, folder)?);
        let contents = Contents { priced_at: self.priced_at, index_segments: shares.len(), files };
        let path = folder.join(CONTENTS);
        fs::write(&path, serde_json::to_vec_pretty(&contents).map_err(invalid).at(&path)?).at(&path)?;
        Checksum::seal(&path)?;
        sync_folder(folder)
    }
}

/// Seals a folder's files, and names them from `root`. tantivy's hidden lock and bookkeeping files come and go.
fn seal_files(folder: &Path, root: &Path) -> Result<Vec<(PathBuf, Checksum)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        let path = entry.path();
        if path.is_file() && !entry.file_name().to_string_lossy().starts_with('.') {
            files.push((path.strip_prefix(root).unwrap_or(&path).to_owned(), Checksum::seal(&path)?));
        }
    }
    sync_folder(folder).map(|()| files)
}

pub(super) fn rebuild(generation: &Path, manifest: &Manifest, taxonomy: &Arc<Taxonomy>) -> Result<()> {
    let scratch = tempfile::Builder::new().prefix(".rebuild").tempdir_in(generation).at(generation)?;
    let (built, place) = (scratch.path().join("new"), folder(generation, taxonomy));
    let mut deriver = Deriver::new(built.clone(), taxonomy.clone(), manifest.recipe.rates.clone())?;
    read_stored(generation, manifest, |gifts| deriver.add(gifts))?;
    deriver.finish(&Silent)?;
    // Another server may have done the same meanwhile.
    if verify(&place, true).is_ok() {
        return Ok(());
    }
    let _ = fs::rename(&place, scratch.path().join("damaged"));
    fs::rename(&built, &place).at(&place).or_else(|error| verify(&place, true).map(drop).map_err(|_| error))
}

/// The files that retrieval trusts are always read whole. Stored tags are checked again as they are decoded.
pub(super) fn verify(folder: &Path, read_tags: bool) -> Result<Contents> {
    let path = folder.join(CONTENTS);
    let contents = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    let contents: Contents = contents.map_err(|cause| IndexError::damaged(&path, cause))?;
    let check =
        |(name, sum): (&PathBuf, &Checksum)| sum.check(&folder.join(name), read_tags || name != Path::new(TAGS));
    contents.files.par_iter().try_for_each(check)?;
    Ok(contents)
}

pub(super) fn open(folder: &Path, catalog: &Path, read_tags: bool) -> Result<(Vec<Arc<IndexSegment>>, Timestamp)> {
    let contents = verify(folder, read_tags)?;
    let path = folder.join(DICTIONARY);
    let dictionary: Dictionary = postcard::from_bytes(&fs::read(&path).at(&path)?).map_err(invalid).at(&path)?;
    let records =
        Arc::new(Records { gifts: Store::open(catalog)?, tags: Store::open(&folder.join(TAGS))?, dictionary });
    let index_segments = (0..contents.index_segments).map(|number| {
        let place = folder.join(number.to_string());
        IndexSegment::open(&place, records.clone()).map(Arc::new).at(&place)
    });
    Ok((index_segments.collect::<Result<_>>()?, contents.priced_at))
}
