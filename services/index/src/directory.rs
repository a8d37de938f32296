//! An index directory: its generations, the pointer to the current one, and the lock that admits one writer.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{At, IndexError, Result};
use crate::files::{FORMAT, parse_stamped, replace_file, sync_folder, try_lock};
use crate::generation::manifest::Manifest;
use crate::log::{Log, Original};

const KEPT_GENERATIONS: usize = 3;
/// A shop may lose this many products at once, up to half of all, without --force.
const FEW_PRODUCTS: u64 = 20;

#[derive(Serialize, Deserialize)]
struct Pointer {
    format: u32,
    generation: u64,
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

    pub fn lessons(&self) -> Log {
        Log::new(&self.root, "lessons", self.original.clone())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn generation_folder(&self, number: u64) -> PathBuf {
        self.root.join("generations").join(format!("{number:06}"))
    }

    /// The generation that the pointer names, if there is a pointer.
    pub fn pointer(&self) -> Result<Option<u64>> {
        let path = self.root.join("CURRENT");
        match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            bytes => Ok(Some(parse_stamped::<Pointer>(&bytes.at(&path)?, FORMAT, &path)?.generation)),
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
