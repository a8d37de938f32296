//! A log that any process may add to: numbered files, each written once, and only where there is none.
//!
//! A file is a CRC-32 in hexadecimal, a space and JSON with a `format`. An empty one is an entry that says nothing.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{At, IndexError, Result};
use crate::files::{FORMAT, parse_stamped, sync_folder};

/// Where a log is kept, when its folder is only a copy.
pub trait Original: Send + Sync {
    /// Brings the copy up to date.
    fn fetch(&self, copy: &Log) -> Result<()>;
    /// `false` if there is an entry of this number already.
    fn create(&self, name: &str, number: u64, bytes: &[u8]) -> Result<bool>;
    /// What cannot be removed now is removed another time.
    fn remove_before(&self, name: &str, number: u64);
}

#[derive(Serialize)]
struct Stamped<'a, T> {
    format: u32,
    #[serde(flatten)]
    entry: &'a T,
}

fn checksum(json: &[u8]) -> Vec<u8> {
    format!("{:08x} ", crc32fast::hash(json)).into_bytes()
}

#[derive(Clone)]
pub struct Log {
    folder: PathBuf,
    pub name: &'static str,
    original: Option<Arc<dyn Original>>,
}

impl Log {
    pub(crate) fn new(index: &Path, name: &'static str, original: Option<Arc<dyn Original>>) -> Self {
        Self { folder: index.join(name), name, original }
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:08}"))
    }

    pub fn holds(&self, number: u64) -> bool {
        self.path(number).exists()
    }

    fn numbers(&self) -> impl Iterator<Item = u64> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten();
        entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
    }

    /// The number of the newest entry in the folder, or 0.
    pub fn last(&self) -> u64 {
        self.numbers().max().unwrap_or(0)
    }

    /// Removes the folder's entries before one, which a copy does once its original has.
    pub fn drop_before(&self, number: u64) {
        self.numbers().filter(|own| *own < number).for_each(|own| drop(fs::remove_file(self.path(own))));
    }

    pub(crate) fn remove_before(&self, number: u64) {
        self.original.iter().for_each(|original| original.remove_before(self.name, number));
        self.drop_before(number);
    }

    pub fn bytes(&self, number: u64) -> Result<Option<Vec<u8>>> {
        let path = self.path(number);
        match fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(Some).at(&path),
        }
    }

    pub(crate) fn damaged(&self, number: u64) -> IndexError {
        IndexError::DamagedLog(self.path(number))
    }

    pub(crate) fn read<T: DeserializeOwned + Default>(&self, number: u64) -> Result<Option<T>> {
        let parse = |bytes: Vec<u8>| match bytes.split_at_checked(checksum(b"").len()) {
            _ if bytes.is_empty() => Ok(T::default()),
            Some((sum, json)) if sum == checksum(json) => parse_stamped(json, FORMAT, &self.path(number)),
            _ => Err(self.damaged(number)),
        };
        self.bytes(number)?.map(parse).transpose()
    }

    /// Puts an entry into the folder, whole and durable. `false` if there is one already.
    pub fn keep(&self, number: u64, bytes: &[u8]) -> Result<bool> {
        match fs::create_dir(&self.folder) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            created => created.at(&self.folder)?,
        }
        let (path, unfinished) =
            (self.path(number), tempfile::Builder::new().make_in(&self.folder, |path| File::create_new(path)));
        let mut unfinished = unfinished.at(&self.folder)?;
        unfinished.write_all(bytes).and_then(|()| unfinished.as_file().sync_all()).at(&path)?;
        match unfinished.persist_noclobber(&path) {
            Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            persisted => persisted.map_err(|refusal| refusal.error).at(&path)?,
        };
        self.folder.ancestors().take(2).try_for_each(sync_folder).map(|()| true)
    }

    /// Empties a copy that is of another log.
    pub fn clear(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    pub(crate) fn fetch(&self) -> Result<()> {
        self.original.iter().try_for_each(|original| original.fetch(self))
    }

    /// Returns once the entry is durable. `false` if another writer has taken its number.
    pub(crate) fn add(&self, number: u64, entry: &impl Serialize) -> Result<bool> {
        let json = serde_json::to_vec(&Stamped { format: FORMAT, entry }).expect("an entry is plain data");
        let bytes = [checksum(&json), json].concat();
        let Some(original) = &self.original else { return self.keep(number, &bytes) };
        let is_added = original.create(self.name, number, &bytes)?;
        if is_added {
            // If this fails, the copy gets it with the next fetch.
            let _ = self.keep(number, &bytes);
        }
        Ok(is_added)
    }
}
