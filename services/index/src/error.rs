//! What can go wrong with an index directory.

use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IndexError {
    #[error("{path} holds no index; build one with `giftgenius reindex FEED --index {path}`", path = .0.display())]
    Missing(PathBuf),
    #[error("another reindex or rollback is writing to {}; wait until it has finished", .0.display())]
    Busy(PathBuf),
    #[error("{} is damaged: {cause}; reindex the feed, or roll back", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "{} is damaged in the line at byte {byte}; restore it, or delete that line and send its updates again",
        path.display()
    )]
    DamagedJournal { path: PathBuf, byte: u64 },
    #[error("{} is damaged or missing; restore it, or put an empty file there to go on without its changes", .0.display())]
    DamagedLog(PathBuf),
    #[error("{} has format {found}, from a newer GiftGenius than this one; upgrade this one", path.display())]
    NewerFormat { path: PathBuf, found: u32 },
    #[error("the feed has {new} products, too few beside the {old} that were served; if that is right, add --force")]
    Shrinks { old: u64, new: u64 },
    #[error("{0}; `giftgenius generations` lists those that are kept")]
    NoGeneration(String),
    #[error("this server only follows the index; send updates to the one that owns its journal")]
    ReadOnly,
    /// From a [`Journal`](crate::Journal) that is kept elsewhere.
    #[error("{0}")]
    Storage(String),
    #[error("product {id}: {cause}; set currency.rates or currency.per_unit")]
    Unpriced { id: String, cause: String },
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Model(#[from] giftgenius_embeddings::ModelError),
    #[error(transparent)]
    Taxonomy(#[from] giftgenius_taxonomy::TaxonomyError),
}

impl IndexError {
    pub(crate) fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }
}

pub(crate) type Result<T, E = IndexError> = std::result::Result<T, E>;

/// Attaches the path that an operation failed on.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for std::io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| match cause.kind() {
            std::io::ErrorKind::InvalidData | std::io::ErrorKind::UnexpectedEof => IndexError::damaged(path, cause),
            _ => IndexError::Io { path: path.to_owned(), cause },
        })
    }
}

pub(crate) fn invalid(cause: impl ToString) -> std::io::Error {
    std::io::Error::new(std::io::ErrorKind::InvalidData, cause.to_string())
}
