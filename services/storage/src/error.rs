//! What can go wrong with a bucket. No message holds a secret.

use std::path::{Path, PathBuf};

use giftgenius_index::IndexError;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StorageError {
    #[error("{0} names no bucket; write it as s3://BUCKET/PREFIX")]
    NoBucketNamed(String),
    #[error(
        "the storage refuses the credentials for {0}; check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and their rights"
    )]
    Credentials(String),
    #[error("there is no bucket {0}; create it, or check its name, AWS_REGION and AWS_ENDPOINT")]
    MissingBucket(String),
    #[error("cannot use {url}: {cause}; check the storage, AWS_ENDPOINT and AWS_REGION")]
    Unreachable { url: String, cause: String },
    #[error("the object {url} is damaged: {cause}; restore it, or {otherwise}")]
    Damaged { url: String, cause: String, otherwise: &'static str },
    #[error("{url} has format {found}, from a newer GiftGenius than this one; upgrade this one")]
    NewerFormat { url: String, found: u32 },
    #[error("another reindex or rollback changed {0} meanwhile, so this one published nothing; run it again")]
    Overtaken(String),
    #[error("cannot use {}: {cause}; storage.cache must name a folder with room for the index", path.display())]
    Cache { path: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Index(#[from] IndexError),
}

pub(crate) type Result<T, E = StorageError> = std::result::Result<T, E>;

pub(crate) fn in_cache(path: &Path) -> impl Fn(std::io::Error) -> StorageError {
    move |cause| StorageError::Cache { path: path.to_owned(), cause }
}

impl From<StorageError> for IndexError {
    fn from(error: StorageError) -> Self {
        Self::Storage(error.to_string())
    }
}
