//! Writing files durably, locking them, and reading those that state their format.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{At, IndexError, Result};

/// The version of the pointer, the readings and the logs' entries.
pub(crate) const FORMAT: u32 = 1;

/// Parses a JSON file, after checking that this release knows its format.
pub(crate) fn parse_stamped<T: DeserializeOwned>(bytes: &[u8], newest: u32, path: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Stamp {
        format: u32,
    }
    let damaged = |cause| IndexError::damaged(path, cause);
    match serde_json::from_slice::<Stamp>(bytes).map_err(damaged)?.format {
        found if found > newest => Err(IndexError::NewerFormat { path: path.to_owned(), found }),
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
