//! An index directory: its generations, the pointer to the current one, and the lock that admits one writer.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use giftgenius_catalog::{Gift, Language, Progress, Rates};
use giftgenius_embeddings::Model;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{At, Result};
use crate::generation::{self, Build, Care, Generation, Ids, Manifest, ModelStamp, ReadingLog, Readings, Recipe};
use crate::{IndexError, Log, Original};

/// The version of the pointer, the manifests and the stored catalog.
pub(crate) const FORMAT: u32 = 1;
const KEPT_GENERATIONS: usize = 3;
/// A shop may lose this many products at once, up to half of all, without --force.
const FEW_PRODUCTS: u64 = 20;

#[derive(Serialize, Deserialize)]
struct Pointer {
    format: u32,
    generation: u64,
}

/// Parses a JSON file, after checking that this release knows its format.
pub(crate) fn parse_stamped<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Stamp {
        format: u32,
    }
    let damaged = |cause| IndexError::damaged(path, cause);
    match serde_json::from_slice::<Stamp>(bytes).map_err(damaged)?.format {
        found if found > FORMAT => Err(IndexError::NewerFormat { path: path.to_owned(), found }),
        _ => serde_json::from_slice(bytes).map_err(damaged),
    }
}

/// Makes a folder's list of names durable, where the system allows.
pub(crate) fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) { File::open(folder).and_then(|folder| folder.sync_all()).at(folder) } else { Ok(()) }
}

/// Replaces a file so that a crash leaves the old one or the new one.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
    let next = path.with_extension("next");
    let mut file = File::create(&next).at(&next)?;
    write(&mut file).and_then(|()| file.sync_all()).inspect_err(|_| drop(fs::remove_file(&next))).at(&next)?;
    fs::rename(&next, path).at(path)?;
    path.parent().map_or(Ok(()), sync_folder)
}

/// Takes a lock that lasts until the file is dropped or the process dies. `None` if another holds it.
pub(crate) fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = File::options().create(true).truncate(false).write(true).open(path).at(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause).at(path),
    }
}

/// The place where an index lives.
#[derive(Clone)]
pub struct IndexDirectory {
    root: PathBuf,
    original: Option<Arc<dyn Original>>,
}

impl IndexDirectory {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), original: None }
    }

    /// A directory whose logs are copies.
    pub fn copying(root: impl Into<PathBuf>, original: Arc<dyn Original>) -> Self {
        Self { root: root.into(), original: Some(original) }
    }

    pub fn corrections(&self) -> Log {
        Log::new(&self.root, "corrections", self.original.clone())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether a path within a generation's folder is its manifest's.
    pub fn is_manifest(path: &str) -> bool {
        path == generation::MANIFEST
    }

    pub fn is_readings(path: &str) -> bool {
        path == generation::readings::READINGS
    }

    /// Whether the next generation is built with the help of the file at this path within a generation's folder.
    pub fn is_reusable(path: &str) -> bool {
        Self::is_manifest(path) || Self::is_readings(path) || path == generation::IDS || generation::holds_vectors(path)
    }

    pub fn generation_folder(&self, number: u64) -> PathBuf {
        self.root.join("generations").join(format!("{number:06}"))
    }

    /// The generation that the pointer names, if there is a pointer.
    pub fn pointer(&self) -> Result<Option<u64>> {
        let path = self.root.join("CURRENT");
        match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            bytes => Ok(Some(parse_stamped::<Pointer>(&bytes.at(&path)?, &path)?.generation)),
        }
    }

    /// The number of the generation to serve: the pointer's or, if that has been deleted, the newest.
    pub fn current(&self) -> Result<Option<u64>> {
        self.pointer()?.map_or_else(|| Ok(self.generations()?.pop()), |number| Ok(Some(number)))
    }

    /// The manifests that can be read, the newest first.
    pub fn manifests(&self) -> impl Iterator<Item = Manifest> {
        self.generations().unwrap_or_default().into_iter().rev().filter_map(|number| self.manifest(number).ok())
    }

    /// Refuses a catalog that has lost too much, counted from the largest since one was last forced.
    pub fn check_size(&self, new: u64) -> Result<()> {
        let (current, mut old) = (self.current().ok().flatten().unwrap_or(u64::MAX), 0);
        let earlier = self.generations()?.into_iter().rev().filter(|number| *number <= current);
        for manifest in earlier.filter_map(|number| self.manifest(number).ok()) {
            old = old.max(manifest.products);
            if manifest.forced != Some(false) {
                break;
            }
        }
        let lost = old.saturating_sub(new);
        if lost * 2 > old || (lost * 4 > old && lost > FEW_PRODUCTS) {
            Err(IndexError::Shrinks { old, new })
        } else {
            Ok(())
        }
    }

    /// The ids of the current generation's products, if they are at hand.
    pub fn current_ids(&self) -> Option<Ids> {
        match self.current().ok()? {
            Some(number) => Ids::read(&self.generation_folder(number)),
            None => Some(Ids::default()),
        }
    }

    /// The numbers of the generations on disk, oldest first.
    pub fn generations(&self) -> Result<Vec<u64>> {
        let folder = self.root.join("generations");
        let entries = match fs::read_dir(&folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.at(&folder)?,
        };
        let mut numbers: Vec<u64> =
            entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    pub fn manifest(&self, number: u64) -> Result<Manifest> {
        Manifest::read(&self.generation_folder(number))
    }

    /// The current generation's manifest, unless it is missing or damaged.
    pub fn current_manifest(&self) -> Option<Manifest> {
        self.manifest(self.current().ok()??).ok()
    }

    /// The current generation's folder and manifest.
    pub fn served(&self) -> Result<(PathBuf, Manifest)> {
        let number = self.current()?.ok_or_else(|| IndexError::Missing(self.root.clone()))?;
        Ok((self.generation_folder(number), self.manifest(number)?))
    }

    /// Passes the current generation's products to `take`, in batches.
    pub fn each_gift(&self, mut take: impl FnMut(Vec<Gift>) -> std::io::Result<()>) -> Result<()> {
        let gifts = |stored: Vec<(Gift, usize)>| stored.into_iter().map(|(gift, _)| gift).collect();
        generation::read_stored(&self.served()?.0, 1, |stored| take(gifts(stored)).at(&self.root))
    }

    /// Reads a generation's files against their checksums.
    pub fn verify(&self, number: u64) -> Result<()> {
        generation::verify(&self.generation_folder(number))
    }

    /// Becomes the directory's one writer, creating it if need be.
    pub fn lock(&self) -> Result<Writer> {
        let generations = self.root.join("generations");
        fs::create_dir_all(&generations).at(&generations)?;
        let lock = try_lock(&self.root.join("writer.lock"))?.ok_or_else(|| IndexError::Busy(self.root.clone()))?;
        if let Err(error @ IndexError::NewerFormat { .. }) = self.current() {
            return Err(error);
        }
        let scratch = self.root.join(".scratch");
        // Whatever is there was left by a writer that was killed.
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir(&scratch).at(&scratch)?;
        Ok(Writer { directory: self.clone(), scratch, _lock: lock })
    }
}

/// The right to add generations and move the pointer.
pub struct Writer {
    pub(crate) directory: IndexDirectory,
    scratch: PathBuf,
    _lock: File,
}

impl Writer {
    /// A folder on the index's disk that is emptied when the writer is done.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub fn begin(&self, recipe: Recipe) -> Result<Build<'_>> {
        Build::new(self, Recipe { model: None, ..recipe }, None)
    }

    /// Begins a generation that also holds a model, and the vectors of the products in the languages that it reads.
    pub fn begin_with_model(
        &self,
        recipe: Recipe,
        model: Model,
        name: &str,
        languages: &[Language],
    ) -> Result<Build<'_>> {
        let (sha256, dimensions) = (model.checksum().to_owned(), model.dimensions());
        let stamp = ModelStamp { name: name.to_owned(), sha256, dimensions, languages: languages.to_vec() };
        Build::new(self, Recipe { model: Some(stamp), ..recipe }, Some(Arc::new(model)))
    }

    pub fn reading_log(&self) -> Result<ReadingLog> {
        ReadingLog::open(&self.directory)
    }

    /// Publishes the current catalog again with other rates. `None` if they have not changed.
    pub fn change_rates(&self, rates: Rates, progress: &dyn Progress) -> Result<Option<u64>> {
        let (folder, manifest) = self.directory.served()?;
        if manifest.recipe.rates == rates {
            return Ok(None);
        }
        self.republish(Some(rates), Readings::of_generation(&folder, manifest.readings)?, progress).map(Some)
    }

    /// Publishes the current catalog again with other readings.
    pub fn change_readings(&self, readings: Readings, progress: &dyn Progress) -> Result<u64> {
        self.republish(None, readings, progress)
    }

    /// The same with none, not even those that wait.
    pub fn discard_readings(&self, progress: &dyn Progress) -> Result<u64> {
        let number = self.change_readings(Readings::default(), progress)?;
        let _ = fs::remove_file(generation::readings::pending_file(&self.directory));
        Ok(number)
    }

    fn republish(&self, rates: Option<Rates>, readings: Readings, progress: &dyn Progress) -> Result<u64> {
        let (folder, manifest) = self.directory.served()?;
        let model = manifest.recipe.model.as_ref().map(|stamp| generation::model::load(&folder, stamp)).transpose()?;
        // What was last read stays known after a rollback, or the next refresh would publish it again.
        let memory = self.directory.manifests().next().map(|newest| newest.recipe.memory).unwrap_or_default();
        let rates = rates.unwrap_or_else(|| manifest.recipe.rates.clone());
        let mut build = Build::new(self, Recipe { rates, memory, ..manifest.recipe.clone() }, model)?;
        build.add_stored(&folder, &manifest)?;
        build.finish(manifest.forced != Some(false), readings, progress)
    }

    /// Makes a kept generation current: `number`, or else the one before the current.
    pub fn roll_back(&self, number: Option<u64>) -> Result<u64> {
        let kept = self.directory.generations()?;
        let number = match number {
            Some(number) if kept.contains(&number) => number,
            Some(number) => return Err(IndexError::NoGeneration(format!("there is no generation {number}"))),
            None => {
                let current = self.directory.current()?.unwrap_or_default();
                let earlier = kept.into_iter().rfind(|number| *number < current);
                earlier.ok_or_else(|| IndexError::NoGeneration("there is no earlier generation".into()))?
            }
        };
        Generation::open(&self.directory, number, Care::Repair)?;
        self.point_to(Some(number)).map(|()| number)
    }

    /// Moves a finished folder into place as the current generation.
    pub(crate) fn adopt(&self, folder: &Path) -> Result<u64> {
        let (kept, served) = (self.directory.generations()?, self.directory.current().ok().flatten());
        let number = kept.last().copied().max(served).unwrap_or_default() + 1;
        let place = self.directory.generation_folder(number);
        fs::rename(folder, &place).at(&place)?;
        sync_folder(&self.directory.root.join("generations"))?;
        self.point_to(Some(number))?;
        for old in kept.into_iter().rev().skip(KEPT_GENERATIONS - 1).filter(|old| Some(*old) != served) {
            // Moved aside in one step, so that no half-deleted generation is ever listed.
            if let Err(cause) = fs::rename(self.directory.generation_folder(old), self.scratch.join(old.to_string())) {
                tracing::warn!(generation = old, %cause, "cannot prune a generation");
            }
        }
        Ok(number)
    }

    /// Moves or removes the pointer, without looking at the generation.
    pub fn point_to(&self, generation: Option<u64>) -> Result<()> {
        let path = self.directory.root.join("CURRENT");
        let Some(generation) = generation else {
            return if path.exists() { fs::remove_file(&path).at(&path) } else { Ok(()) };
        };
        replace_file(&path, |file| {
            serde_json::to_writer(&mut *file, &Pointer { format: FORMAT, generation })?;
            writeln!(file)
        })
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}
