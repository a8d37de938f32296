//! The objects under one prefix, through blocking calls.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey};
use object_store::path::Path as Key;
use object_store::{
    ClientConfigKey, Error, ObjectMeta, ObjectStore, ObjectStoreExt, PutMode, RetryConfig, UpdateVersion,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;

use crate::StorageError;
use crate::error::Result;
use crate::listing::{FILES, LISTING};

/// The version of the listing and of the journal's entries.
pub(crate) const FORMAT: u32 = 1;

/// Its own, so that storage never waits behind shoppers' calls, nor they behind it.
pub(crate) static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
    runtime.expect("the system allows one more thread")
});

#[derive(Clone)]
pub(crate) struct Bucket {
    pub(crate) store: Arc<dyn ObjectStore>,
    name: String,
    prefix: Key,
}

impl Bucket {
    /// The endpoint, the region and the credentials come from the usual `AWS_` variables.
    pub(crate) fn at(url: &str) -> Result<Self> {
        let path = url.split_once("://").map_or("", |(_, path)| path);
        let (name, prefix) = path.split_once('/').unwrap_or((path, ""));
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte)) {
            // What stands before an @ would be a key.
            return Err(StorageError::NoBucketNamed(url.rsplit('@').next().unwrap_or_default().to_owned()));
        }
        // A caller waits for each journal write, so an outage must show soon.
        let retry = RetryConfig { max_retries: 3, retry_timeout: Duration::from_secs(5), ..Default::default() };
        let builder = AmazonS3Builder::from_env().with_bucket_name(name).with_retry(retry);
        let store = builder.with_config(AmazonS3ConfigKey::Client(ClientConfigKey::Timeout), "120s").build();
        let store = store.map_err(|cause| StorageError::Unreachable { url: url.into(), cause: cause.to_string() })?;
        Ok(Self { store: Arc::new(store), name: name.to_owned(), prefix: prefix.into() })
    }

    pub(crate) fn key(&self, name: &str) -> Key {
        format!("{}/{name}", self.prefix).into()
    }

    pub(crate) fn url(&self, name: &str) -> String {
        format!("s3://{}/{}", self.name, self.key(name))
    }

    pub(crate) fn damaged(&self, name: &str, cause: impl ToString) -> StorageError {
        let otherwise = match name.split('/').next() {
            Some(FILES) => "reindex the feed",
            Some(LISTING) => "delete it, reindex the feed and restart every server",
            Some("corrections" | "lessons") => "restore it, or put an empty object there to go on without its changes",
            _ => "stop every server, delete the whole journal and reindex a fresh feed",
        };
        StorageError::Damaged { url: self.url(name), cause: cause.to_string(), otherwise }
    }

    /// A store's own answer may echo the request's key and token, so only its code is shown.
    pub(crate) fn explain(&self, name: &str, error: &Error) -> StorageError {
        const REFUSALS: [&str; 4] = ["AccessDenied", "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken"];
        let text = error.to_string();
        let code = text.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next()).unwrap_or_default();
        match error {
            _ if code == "NoSuchBucket" => StorageError::MissingBucket(self.name.clone()),
            _ if REFUSALS.contains(&code) => StorageError::Credentials(self.url("")),
            Error::PermissionDenied { .. } | Error::Unauthenticated { .. } => StorageError::Credentials(self.url("")),
            // With no keys, the client asks the machine's cloud for them.
            _ if text.contains("/latest/api/token") => StorageError::Credentials(self.url("")),
            Error::NotFound { .. } => self.damaged(name, "it is missing"),
            _ => {
                let cause = format!("{} {code}", text.split('<').next().unwrap_or_default());
                StorageError::Unreachable { url: self.url(name), cause: cause.trim().to_owned() }
            }
        }
    }

    /// An object's bytes and version, if it exists.
    pub(crate) async fn read(&self, name: &str) -> Result<Option<(Vec<u8>, UpdateVersion)>> {
        let read = async {
            let object = self.store.get(&self.key(name)).await?;
            let version = UpdateVersion { e_tag: object.meta.e_tag.clone(), version: object.meta.version.clone() };
            Ok((object.bytes().await?.into(), version))
        };
        match read.await {
            Ok(found) => Ok(Some(found)),
            Err(error) => match self.explain(name, &error) {
                StorageError::Damaged { .. } => Ok(None),
                error => Err(error),
            },
        }
    }

    /// Reads JSON, after checking that this release knows its format.
    pub(crate) fn parse<T: DeserializeOwned>(&self, name: &str, json: &[u8]) -> Result<T> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
        }
        match serde_json::from_slice::<Stamp>(json).map_err(|cause| self.damaged(name, cause))?.format {
            found if found > FORMAT => Err(StorageError::NewerFormat { url: self.url(name), found }),
            _ => serde_json::from_slice(json).map_err(|cause| self.damaged(name, cause)),
        }
    }

    /// Writes over one version, or where there is nothing. `false` if another writer came first.
    pub(crate) fn write_if(&self, name: &str, bytes: Vec<u8>, expected: Option<UpdateVersion>) -> Result<bool> {
        let mode = expected.map_or(PutMode::Create, PutMode::Update);
        match RUNTIME.block_on(self.store.put_opts(&self.key(name), bytes.into(), mode.into())) {
            Ok(_) => Ok(true),
            Err(Error::AlreadyExists { .. } | Error::Precondition { .. }) => Ok(false),
            Err(error) => Err(self.explain(name, &error)),
        }
    }

    /// A folder's objects whose names sort after `after`.
    pub(crate) fn list(&self, folder: &str, after: Option<&str>) -> Result<Vec<ObjectMeta>> {
        let objects = match after {
            Some(after) => self.store.list_with_offset(Some(&self.key(folder)), &self.key(after)),
            None => self.store.list(Some(&self.key(folder))),
        };
        RUNTIME.block_on(objects.try_collect()).map_err(|error| self.explain(folder, &error))
    }

    /// Deletes a folder's objects that `is_unused` and are older than `age`. What stays is deleted another time.
    pub(crate) fn prune(&self, folder: &str, age: Duration, is_unused: impl Fn(&str) -> bool) {
        let limit = jiff::Timestamp::now().as_second() - age.as_secs() as i64;
        let prune = || {
            let mut objects = self.list(folder, None)?;
            objects.retain(|one| {
                (age.is_zero() || one.last_modified.timestamp() < limit)
                    && one.location.filename().is_some_and(&is_unused)
            });
            let keys = futures_util::stream::iter(objects).map(|object| Ok(object.location)).boxed();
            let deleted = RUNTIME.block_on(self.store.delete_stream(keys).try_collect::<Vec<_>>());
            deleted.map_err(|error| self.explain(folder, &error))
        };
        if let Err(error) = prune() {
            tracing::warn!(%error, "cannot delete old objects");
        }
    }
}
