//! The files that derive from a stored catalog: the shop's profile, tags and index segments.
//!
//! Their folder is named after all that shapes them, so each release finds its own or builds them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use giftgenius_catalog::{Gift, Progress, Silent};
use giftgenius_embeddings::Model;
use giftgenius_taxonomy::{Opinions, ShopProfile, Tagged, Tagger, Taxonomy};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tantivy::directory::OwnedBytes;
use xxhash_rust::xxh3::xxh3_64;

use super::catalog;
use super::manifest::{Checksum, Manifest, Recipe};
use super::readings::Readings;
use crate::error::{At, IndexError, Result, invalid};
use crate::files::sync_folder;
use crate::meaning::cache::{VectorCache, map_file};
use crate::meaning::reader::{self as meaning, Reader};
use crate::meaning::vector::Vectors;
use crate::segment::draft::{Batch, Prepared};
use crate::segment::opened::IndexSegment;
use crate::segment::records::{Dictionary, Records};
use crate::store::{Place, Store};

/// Raise it when the columns, the terms or the stored tags change shape.
const LAYOUT: u32 = 5;
pub(super) const TAGS: &str = "tags";
/// The taxonomy's examples, then the products. The model's checksum follows in the name.
const VECTORS: &str = "vectors";
const DICTIONARY: &str = "dictionary";
const PROFILE: &str = "profile";
const CONTENTS: &str = "contents.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    priced_at: Timestamp,
    index_segments: usize,
    files: BTreeMap<PathBuf, Checksum>,
}

pub(super) fn folder(generation: &Path, recipe: &Recipe, taxonomy: &Taxonomy) -> PathBuf {
    let shape = format!("{LAYOUT} {} {} {}", tantivy::version_string(), taxonomy.fingerprint(), vectors_file(recipe));
    generation.join(format!("derived-{:016x}", xxh3_64(shape.as_bytes())))
}

pub(super) fn vectors_file(recipe: &Recipe) -> String {
    recipe.model.as_ref().map_or(VECTORS.to_owned(), |model| format!("{VECTORS}-{:.16}", model.sha256))
}

pub(crate) fn holds_vectors(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name == CONTENTS || name.starts_with(VECTORS))
}

/// A generation's undamaged files of vectors that this recipe's model made, whichever release wrote them.
pub(super) fn earlier_vectors(generation: &Path, recipe: &Recipe) -> Vec<PathBuf> {
    let name = PathBuf::from(vectors_file(recipe));
    let checked = |folder: PathBuf| {
        let (sum, path) = (*Contents::read(&folder).ok()?.files.get(&name)?, folder.join(&name));
        sum.check(&path, true).ok().map(|()| path)
    };
    fs::read_dir(generation).into_iter().flatten().filter_map(|entry| checked(entry.ok()?.path())).collect()
}

impl Contents {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CONTENTS);
        let contents = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        contents.map_err(|cause| IndexError::damaged(&path, cause))
    }
}

/// What models have made of the products so far.
pub(super) struct Models {
    pub(super) cache: Option<VectorCache>,
    pub(super) readings: Arc<Readings>,
}

struct Deriver {
    folder: PathBuf,
    taxonomy: Arc<Taxonomy>,
    profile: Arc<ShopProfile>,
    recipe: Recipe,
    meaning: Option<(Reader, VectorCache)>,
    readings: Arc<Readings>,
    priced_at: Timestamp,
    batch: Batch<BufWriter<File>>,
    /// Taggers grow quicker with use, so they are kept between batches.
    idle_taggers: Mutex<Vec<Tagger>>,
}

impl Deriver {
    fn new(
        folder: PathBuf,
        taxonomy: Arc<Taxonomy>,
        profile: ShopProfile,
        recipe: Recipe,
        Models { cache, readings }: Models,
    ) -> Result<Self> {
        fs::create_dir_all(&folder).at(&folder)?;
        fs::write(folder.join(PROFILE), postcard::to_stdvec(&profile).map_err(invalid).at(&folder)?).at(&folder)?;
        let create = |name: &str| {
            File::create(folder.join(name)).map(|file| BufWriter::with_capacity(1 << 20, file)).at(&folder)
        };
        let (mut batch, mut meaning) = (Batch::new(create(TAGS)?, create(&vectors_file(&recipe))?), None);
        if let Some((mut cache, stamp)) = cache.zip(recipe.model.as_ref()) {
            let examples = cache.vectors(&meaning::examples(&taxonomy))?;
            examples.iter().try_for_each(|(key, vector)| batch.push_vector(*key, vector).map(drop)).at(&folder)?;
            let reader = Reader::new(cache.model.clone(), &stamp.languages, &taxonomy, |number| &examples[number].1);
            meaning = Some((reader, cache));
        }
        Ok(Self {
            folder,
            taxonomy,
            profile: Arc::new(profile),
            recipe,
            meaning,
            readings,
            priced_at: Timestamp::now(),
            batch,
            idle_taggers: Mutex::default(),
        })
    }

    /// For each gift, its text's hash and its vector, which is empty where no model reads it.
    fn vectors(&mut self, gifts: &[(Gift, Place)]) -> Result<Vec<(u64, Vec<i8>)>> {
        let Some((reader, cache)) = &mut self.meaning else { return Ok(vec![Default::default(); gifts.len()]) };
        let texts: Vec<Option<String>> = gifts.par_iter().map(|(gift, _)| reader.text_of(gift)).collect();
        let mut vectors = cache.vectors(&texts.iter().flatten().map(String::as_str).collect::<Vec<_>>())?.into_iter();
        Ok(texts.iter().map(|text| text.as_ref().and_then(|_| vectors.next()).unwrap_or_default()).collect())
    }

    /// Takes gifts with their places, in the stored catalog's order.
    fn add(&mut self, gifts: Vec<(Gift, Place)>) -> Result<()> {
        let vectors = self.vectors(&gifts)?;
        let idle = || self.idle_taggers.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let chunks = gifts.into_par_iter().zip(vectors).chunks(128).map(|chunk| {
            let mut tagger = idle().pop().unwrap_or_else(|| Tagger::new(self.taxonomy.clone(), self.profile.clone()));
            let prepare = |((gift, place), (key, vector)): ((Gift, Place), (u64, Vec<i8>))| {
                let leanings = self.meaning.as_ref().map(|(reader, _)| reader.leanings(&vector)).unwrap_or_default();
                let reading = self.readings.of(&gift)?;
                let tagged = Tagged {
                    vector,
                    ..tagger
                        .tag_with(&gift, Opinions { leanings: &leanings, reading: reading.as_ref(), correction: None })
                };
                let mut prepared = Prepared::new(&gift, place, &tagged, &self.recipe.rates, self.priced_at)?;
                prepared.vector_key = key;
                Ok(prepared)
            };
            let prepared: Result<Vec<Prepared>> = chunk.into_iter().map(prepare).collect();
            idle().push(tagger);
            prepared
        });
        let chunks: Vec<Vec<Prepared>> = chunks.collect::<Result<_>>()?;
        self.batch.push_packed(chunks.into_iter().flatten().collect()).at(&self.folder)
    }

    fn finish(mut self, progress: &dyn Progress) -> Result<()> {
        let folder = &self.folder;
        // Even an empty file begins with its dictionary.
        self.batch.push_packed(Vec::new()).at(folder)?;
        drop((self.idle_taggers, self.meaning, self.readings));
        let (mut writers, dictionary, mut drafts) = self.batch.finish();
        writers.iter_mut().try_for_each(Write::flush).at(folder)?;
        fs::write(folder.join(DICTIONARY), postcard::to_stdvec(&dictionary).map_err(invalid).at(folder)?).at(folder)?;
        let tags = Store::open_packed(&folder.join(TAGS))?;
        let vectors = Vectors {
            bytes: map_file(&folder.join(vectors_file(&self.recipe)))?,
            dimensions: self.recipe.dimensions(),
        };
        progress.begin("indexing", drafts.len() as u64);
        let shares = IndexSegment::shares(&mut drafts);
        let sealed = shares.par_iter().enumerate().map(|(number, drafts)| {
            let place = folder.join(number.to_string());
            IndexSegment::write(drafts, (&tags, &vectors), &self.taxonomy, &place, progress).at(&place)?;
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

/// The shop's profile, from an even sample of its stored catalog.
fn profile(generation: &Path, products: u64, taxonomy: &Taxonomy) -> Result<ShopProfile> {
    let mut sample = Vec::new();
    catalog::read(generation, ShopProfile::sample_step(products as usize), |gifts| {
        sample.extend(gifts.into_iter().map(|(gift, _)| gift));
        Ok(())
    })?;
    Ok(ShopProfile::of(&sample, taxonomy))
}

/// Derives a generation's files from its stored catalog, into `place`.
pub(super) fn write(
    generation: &Path,
    products: u64,
    place: PathBuf,
    taxonomy: Arc<Taxonomy>,
    recipe: &Recipe,
    models: Models,
    progress: &dyn Progress,
) -> Result<()> {
    progress.begin("understanding", products);
    let profile = profile(generation, products, &taxonomy)?;
    let mut deriver = Deriver::new(place, taxonomy, profile, recipe.clone(), models)?;
    catalog::read(generation, 1, |gifts| {
        progress.advance(gifts.len() as u64);
        deriver.add(gifts)
    })?;
    deriver.finish(progress)
}

pub(super) fn rebuild(
    generation: &Path,
    manifest: &Manifest,
    taxonomy: &Arc<Taxonomy>,
    model: Option<Arc<Model>>,
    readings: Arc<Readings>,
) -> Result<()> {
    let recipe = &manifest.recipe;
    let cache = model.map(|model| VectorCache::open(model, &earlier_vectors(generation, recipe), None)).transpose()?;
    let scratch = tempfile::Builder::new().prefix(".rebuild").tempdir_in(generation).at(generation)?;
    let (built, place) = (scratch.path().join("new"), folder(generation, recipe, taxonomy));
    manifest.catalog.check(&catalog::path(generation), true)?;
    write(generation, manifest.products, built.clone(), taxonomy.clone(), recipe, Models { cache, readings }, &Silent)?;
    // Another server may have done the same meanwhile.
    if verify(&place, true).is_ok() {
        return Ok(());
    }
    let _ = fs::rename(&place, scratch.path().join("damaged"));
    fs::rename(&built, &place).at(&place).or_else(|error| verify(&place, true).map(drop).map_err(|_| error))
}

/// The files that retrieval trusts are always read whole. Damage to stored tags shows as they are decoded,
/// and damage to a vector can only move its product in a list.
pub(super) fn verify(folder: &Path, read_records: bool) -> Result<Contents> {
    let contents = Contents::read(folder)?;
    let holds_records = |name: &Path| name == Path::new(TAGS) || name.to_string_lossy().starts_with(VECTORS);
    let check =
        |(name, sum): (&PathBuf, &Checksum)| sum.check(&folder.join(name), read_records || !holds_records(name));
    contents.files.par_iter().try_for_each(check)?;
    Ok(contents)
}

pub(super) struct Opened {
    pub(super) profile: ShopProfile,
    pub(super) index_segments: Vec<Arc<IndexSegment>>,
    pub(super) vectors: Vectors,
    pub(super) priced_at: Timestamp,
}

fn read_packed<T: DeserializeOwned>(path: &Path) -> Result<T> {
    postcard::from_bytes(&fs::read(path).at(path)?).map_err(invalid).at(path)
}

pub(super) fn open(generation: &Path, recipe: &Recipe, taxonomy: &Taxonomy, read_records: bool) -> Result<Opened> {
    let folder = &folder(generation, recipe, taxonomy);
    let (contents, path) = (verify(folder, read_records)?, folder.join(vectors_file(recipe)));
    let vectors = Vectors { bytes: OwnedBytes::new(fs::read(&path).at(&path)?), dimensions: recipe.dimensions() };
    let (dictionary, profile): (Dictionary, _) =
        (read_packed(&folder.join(DICTIONARY))?, read_packed(&folder.join(PROFILE))?);
    let (gifts, tags) = (catalog::open(generation)?, Store::open_packed(&folder.join(TAGS))?);
    let records = Arc::new(Records::new(gifts, tags, vectors.clone(), dictionary));
    let index_segments = (0..contents.index_segments).map(|number| {
        let place = folder.join(number.to_string());
        IndexSegment::open(&place, records.clone(), taxonomy).map(Arc::new).at(&place)
    });
    Ok(Opened {
        profile,
        index_segments: index_segments.collect::<Result<_>>()?,
        vectors,
        priced_at: contents.priced_at,
    })
}
