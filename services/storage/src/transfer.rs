//! Moves files to and from the bucket in parts, so that their size never shows in memory.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::ObjectStoreExt;
use xxhash_rust::xxh3::Xxh3;

use crate::bucket::{Bucket, RUNTIME};
use crate::error::{Result, in_cache};
use crate::listing::Content;

const PART_BYTES: u64 = 8 << 20;
const PARTS_AT_ONCE: usize = 4;

/// Empty at the file's end.
fn next_part(file: &mut File, path: &Path) -> Result<Vec<u8>> {
    let mut part = Vec::new();
    file.take(PART_BYTES).read_to_end(&mut part).map_err(in_cache(path))?;
    Ok(part)
}

fn name_of(hasher: &Xxh3) -> String {
    format!("{:032x}", hasher.digest128())
}

impl Content {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let (mut file, mut hasher, mut bytes) = (File::open(path).map_err(in_cache(path))?, Xxh3::new(), 0);
        loop {
            let part = next_part(&mut file, path)?;
            if part.is_empty() {
                return Ok(Self { xxh3: name_of(&hasher), bytes });
            }
            hasher.update(&part);
            bytes += part.len() as u64;
        }
    }
}

impl Bucket {
    pub(crate) fn upload(&self, path: &Path, content: &Content) -> Result<()> {
        let (name, mut file) = (content.object(), File::open(path).map_err(in_cache(path))?);
        let (key, failed) = (self.key(&name), |error| self.explain(&name, &error));
        RUNTIME.block_on(async {
            if content.bytes <= PART_BYTES {
                return self.store.put(&key, next_part(&mut file, path)?.into()).await.map(drop).map_err(failed);
            }
            let mut upload = self.store.put_multipart(&key).await.map_err(failed)?;
            let parts = stream::iter(0..content.bytes.div_ceil(PART_BYTES)).map(|_| {
                let sent = next_part(&mut file, path).map(|part| upload.put_part(part.into()));
                async { sent?.await.map_err(failed) }
            });
            let outcome = match parts.buffer_unordered(PARTS_AT_ONCE).try_collect::<()>().await {
                Ok(()) => upload.complete().await.map(drop).map_err(failed),
                failure => failure,
            };
            // The store would keep the parts, and charge for them, for ever.
            if outcome.is_err() && upload.abort().await.is_err() {
                tracing::warn!(object = name, "cannot abort a failed upload, so its parts stay in the bucket");
            }
            outcome
        })
    }

    /// The file appears whole and checked, or not at all.
    pub(crate) fn download(&self, content: &Content, path: &Path) -> Result<()> {
        let (name, partial) = (content.object(), path.with_file_name(".download"));
        let (key, failed) = (self.key(&name), |error| self.explain(&name, &error));
        let (mut file, mut hasher) = (File::create(&partial).map_err(in_cache(&partial))?, Xxh3::new());
        RUNTIME.block_on(async {
            let bytes = self.store.head(&key).await.map_err(failed)?.size;
            if bytes != content.bytes {
                return Err(self.damaged(&name, format!("it has {bytes} bytes instead of {}", content.bytes)));
            }
            let ranges = (0..bytes).step_by(PART_BYTES as usize).map(|start| start..bytes.min(start + PART_BYTES));
            let mut parts = stream::iter(ranges).map(|range| self.store.get_range(&key, range)).buffered(PARTS_AT_ONCE);
            while let Some(part) = parts.try_next().await.map_err(failed)? {
                hasher.update(&part);
                file.write_all(&part).map_err(in_cache(&partial))?;
            }
            Ok(())
        })?;
        if name_of(&hasher) != content.xxh3 {
            return Err(self.damaged(&name, "its checksum does not match"));
        }
        file.sync_all().and_then(|()| fs::rename(&partial, path)).map_err(in_cache(path))
    }
}
