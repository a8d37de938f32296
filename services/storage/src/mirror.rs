//! A local index directory that copies what it needs from the bucket.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use giftgenius_index::IndexDirectory;
use object_store::UpdateVersion;
use xxhash_rust::xxh3::xxh3_64;

use crate::bucket::Bucket;
use crate::error::{Result, in_cache};
use crate::journal_copy::JournalCopy;
use crate::listing::{Content, Files, Listing};

/// In a generation's folder: its files as the bucket lists them, whether they have been fetched or not.
const MARKER: &str = ".listed.json";

/// What to fetch, beside every generation's manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Nothing more.
    Manifests,
    /// What a reindex can reuse of the current generation.
    Reusable,
    Current,
    /// The same or, if the bucket does not answer, the whole copy that an earlier server left.
    CurrentOrCached,
    /// The current generation, and every kept generation's readings.
    CurrentAndReadings,
    Everything,
}

pub struct Mirror {
    pub(crate) bucket: Bucket,
    pub(crate) directory: IndexDirectory,
    /// The listing that the directory follows.
    pub(crate) listed: Option<(Listing, UpdateVersion)>,
    _lock: File,
}

/// The first numbered folder that no running process uses. A later process finds its files again.
fn free_slot(cache: &Path) -> Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        let folder = cache.join(number.to_string());
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("mirror.lock")));
        let lock = lock.map_err(in_cache(&folder))?;
        match lock.try_lock() {
            Ok(()) => return Ok((folder, lock)),
            Err(TryLockError::WouldBlock) => number += 1,
            Err(TryLockError::Error(cause)) => return Err(in_cache(&folder)(cause)),
        }
    }
}

impl Mirror {
    /// Copies from `s3://BUCKET/PREFIX` to a folder within `cache`.
    pub fn open(url: &str, cache: &Path, need: Need) -> Result<Self> {
        let bucket = Bucket::at(url)?;
        let (folder, lock) = free_slot(&cache.join(format!("{:016x}", xxh3_64(bucket.url("").as_bytes()))))?;
        let directory = IndexDirectory::copying(folder, std::sync::Arc::new(bucket.clone()));
        let mut mirror = Self { bucket, directory, listed: None, _lock: lock };
        match mirror.fetch(if need == Need::CurrentOrCached { Need::Current } else { need }) {
            Err(error @ crate::StorageError::Unreachable { .. })
                if need == Need::CurrentOrCached && mirror.is_whole() =>
            {
                tracing::error!(%error, "starting from the cache, which may be out of date");
                Ok(mirror)
            }
            fetched => fetched.map(|()| mirror),
        }
    }

    fn is_whole(&self) -> bool {
        let Ok(Some(number)) = self.directory.pointer() else { return false };
        let folder = self.directory.generation_folder(number);
        self.marked(number).is_some_and(|files| files.keys().all(|name| folder.join(name).exists()))
            && JournalCopy::within(self.directory.root()).entries().is_some()
    }

    pub fn directory(&self) -> &IndexDirectory {
        &self.directory
    }

    pub(crate) fn marked(&self, generation: u64) -> Option<Files> {
        serde_json::from_slice(&fs::read(self.directory.generation_folder(generation).join(MARKER)).ok()?).ok()
    }

    pub(crate) fn mark(&self, generation: u64, files: &Files) -> Result<()> {
        let folder = self.directory.generation_folder(generation);
        let write = || fs::write(folder.join(MARKER), serde_json::to_vec(files)?);
        fs::create_dir_all(&folder).and_then(|()| write()).map_err(in_cache(&folder))
    }

    /// Brings the directory up to date. Its pointer moves only to a generation that has arrived whole.
    pub fn fetch(&mut self, need: Need) -> Result<()> {
        self.copy(Listing::read(&self.bucket)?, need)
    }

    pub(crate) fn copy(&mut self, listed: Option<(Listing, UpdateVersion)>, need: Need) -> Result<()> {
        let listing = listed.as_ref().map(|(listing, _)| listing);
        for (&number, files) in listing.iter().flat_map(|listing| &listing.generations) {
            let is_current = listing.is_some_and(|listing| listing.generation == number);
            let is_needed = |path: &str| match need {
                Need::Reusable if is_current => IndexDirectory::is_reusable(path),
                Need::Current | Need::CurrentAndReadings if is_current => true,
                Need::Reusable | Need::CurrentAndReadings => {
                    IndexDirectory::is_manifest(path) || IndexDirectory::is_readings(path)
                }
                Need::Manifests | Need::Current | Need::CurrentOrCached => IndexDirectory::is_manifest(path),
                Need::Everything => true,
            };
            match self.copy_generation(number, files, is_needed) {
                // Damage must not stand in the way of the reindex or the rollback that mends it.
                Err(error @ crate::StorageError::Damaged { .. }) if !is_current || need != Need::Current => {
                    tracing::warn!(generation = number, "{error}");
                }
                copied => copied?,
            }
        }
        self.directory.lock()?.point_to(listing.map(|listing| listing.generation))?;
        for number in self.directory.generations()? {
            if listing.is_none_or(|listing| !listing.generations.contains_key(&number)) {
                self.discard(number)?;
            }
        }
        self.listed = listed;
        Ok(())
    }

    fn discard(&self, generation: u64) -> Result<()> {
        let folder = self.directory.generation_folder(generation);
        if folder.exists() { fs::remove_dir_all(&folder).map_err(in_cache(&folder)) } else { Ok(()) }
    }

    fn copy_generation(&self, number: u64, files: &Files, is_needed: impl Fn(&str) -> bool) -> Result<()> {
        if self.marked(number).as_ref() != Some(files) {
            self.discard(number)?;
            self.mark(number, files)?;
        }
        let (folder, held) = (self.directory.generation_folder(number), self.held()?);
        for (name, content) in files.iter().filter(|(name, _)| is_needed(name)) {
            let path = folder.join(name);
            if path.exists() {
                continue;
            }
            fs::create_dir_all(path.parent().unwrap_or(&folder)).map_err(in_cache(&folder))?;
            if !held.iter().any(|(own, twin)| own == content && fs::hard_link(twin, &path).is_ok()) {
                self.bucket.download(content, &path)?;
            }
        }
        Ok(())
    }

    /// The files that may be on the disk already.
    fn held(&self) -> Result<Vec<(Content, PathBuf)>> {
        let of_generation = |number| {
            let (folder, files) = (self.directory.generation_folder(number), self.marked(number).unwrap_or_default());
            files.into_iter().map(move |(name, content)| (content, folder.join(name)))
        };
        Ok(self.directory.generations()?.into_iter().flat_map(of_generation).collect())
    }
}
