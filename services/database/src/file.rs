//! The SQLite file: private to its user, and written again if it is deleted under a running server.
//!
//! It is never opened here once it exists, because closing any handle on it would drop SQLite's locks.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sqlx::AnyConnection;

use crate::DatabaseError;

pub(crate) struct DatabaseFile {
    path: PathBuf,
    section: &'static str,
    pub(crate) url: String,
    /// Which file the connection has open.
    opened: Mutex<Option<(u64, u64)>>,
}

#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// Elsewhere an open file cannot be deleted.
#[cfg(not(unix))]
fn identity(_: &Path) -> Option<(u64, u64)> {
    None
}

fn create_private(path: &Path) -> io::Result<()> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}

/// A file that belongs to another user keeps the mode that they gave it.
fn make_private(path: &Path) {
    #[cfg(unix)]
    if let Err(cause) = std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)) {
        tracing::warn!(%cause, "cannot make the database private to this user");
    }
}

impl DatabaseFile {
    pub(crate) fn prepare(location: &str, section: &'static str) -> Result<Self, DatabaseError> {
        let unusable =
            |cause: &dyn std::fmt::Display| DatabaseError::Setting(format!("cannot use {location:?}: {cause}"));
        let path = std::path::absolute(location).map_err(|cause| unusable(&cause))?;
        match create_private(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists && path.is_file() => make_private(&path),
            created => created.map_err(|cause| unusable(&cause))?,
        }
        let url = url::Url::from_file_path(&path).map_err(|()| unusable(&"it is not a path"))?;
        Ok(Self { url: format!("sqlite://{}?mode=rw", url.path()), path, section, opened: Mutex::default() })
    }

    pub(crate) fn note_opened(&self) {
        *self.opened.lock().unwrap_or_else(PoisonError::into_inner) = identity(&self.path);
    }

    /// Returns where the copy is: in the file's own place if that is free, and else beside it.
    async fn copy_from(&self, connection: &mut AnyConnection) -> sqlx::Result<PathBuf> {
        let copy = self.path.with_added_extension(format!("rescued-{}", jiff::Timestamp::now().as_microsecond()));
        let folder = self.path.parent().unwrap_or(&self.path);
        std::fs::create_dir_all(folder).and_then(|()| create_private(&copy))?;
        let written = sqlx::query("VACUUM INTO $1").bind(copy.to_string_lossy().into_owned()).execute(connection).await;
        written.inspect_err(|_| drop(std::fs::remove_file(&copy)))?;
        std::fs::File::open(&copy)?.sync_all()?;
        if self.path.exists() {
            return Ok(copy);
        }
        std::fs::rename(&copy, &self.path)?;
        std::fs::File::open(folder)?.sync_all()?;
        Ok(self.path.clone())
    }

    /// Whether the file was deleted or replaced, and the connection's rows have been saved so that it can be closed.
    /// Until then, SQLite refuses to write to a file that has moved.
    pub(crate) async fn rescue(&self, connection: &mut AnyConnection) -> bool {
        if *self.opened.lock().unwrap_or_else(PoisonError::into_inner) == identity(&self.path) {
            return false;
        }
        let (copied, section) = (self.copy_from(connection).await, self.section);
        match &copied {
            Ok(copy) => {
                tracing::error!(copy = %copy.display(), "the {section} database was deleted or replaced; its {section} are saved")
            }
            Err(error) => {
                tracing::error!(%error, "the {section} database was deleted or replaced, and cannot be saved yet")
            }
        }
        copied.is_ok()
    }
}
