//! The one object that changes: it names the current generation, and every kept generation's files.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use object_store::UpdateVersion;
use serde::{Deserialize, Serialize};

use crate::bucket::{Bucket, RUNTIME};
use crate::error::Result;

pub(crate) const LISTING: &str = "CURRENT";
pub(crate) const FILES: &str = "files";

/// A file's content, which is also its name in the bucket.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Content {
    pub(crate) xxh3: String,
    pub(crate) bytes: u64,
}

impl Content {
    pub(crate) fn object(&self) -> String {
        format!("{FILES}/{}", self.xxh3)
    }
}

/// By their paths within the generation.
pub(crate) type Files = BTreeMap<String, Content>;

/// A stored format: a field may be added, with a default, but never renamed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) format: u32,
    pub(crate) generation: u64,
    pub(crate) generations: BTreeMap<u64, Files>,
}

impl Listing {
    pub(crate) fn read(bucket: &Bucket) -> Result<Option<(Self, UpdateVersion)>> {
        let Some((json, version)) = RUNTIME.block_on(bucket.read(LISTING))? else {
            // Some stores say of a missing bucket only that the object is missing.
            return bucket.list(LISTING, None).map(|_| None);
        };
        let listing: Self = bucket.parse(LISTING, &json)?;
        let stays_within =
            |path: &String| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        if !listing.generations.values().flat_map(Files::keys).all(stays_within) {
            return Err(bucket.damaged(LISTING, "it lists a file outside its generation"));
        }
        Ok(Some((listing, version)))
    }

    pub(crate) fn contents(&self) -> impl Iterator<Item = &Content> {
        self.generations.values().flat_map(Files::values)
    }
}
