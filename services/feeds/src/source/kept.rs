//! Keeps each download that has an `ETag`, so that an unchanged feed is not sent again.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// A folder of downloads, named by the hashes of their addresses. It may be lost at any time.
#[derive(Clone, Debug)]
pub struct KeptDownloads(pub PathBuf);

#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    pub(super) etag: String,
    pub(super) time: Timestamp,
    pub(super) bytes: u64,
}

impl KeptDownloads {
    fn path(&self, address: &str) -> PathBuf {
        self.0.join(format!("{:032x}", xxh3_128(address.as_bytes())))
    }

    pub(super) fn find(&self, address: &str) -> Option<(File, Label)> {
        let path = self.path(address);
        let label: Label = serde_json::from_slice(&fs::read(path.with_extension("json")).ok()?).ok()?;
        let file = File::open(path).ok().filter(|file| file.metadata().is_ok_and(|own| own.len() == label.bytes))?;
        Some((file, label))
    }

    /// The label is written last, so a copy that is not whole is never found.
    pub(super) fn keep(&self, address: &str, download: &mut File, label: &Label) -> io::Result<()> {
        let path = self.path(address);
        fs::create_dir_all(&self.0)?;
        fs::write(path.with_extension("json"), "")?;
        let mut copy = File::create(&path)?;
        download.rewind()?;
        io::copy(download, &mut copy)?;
        copy.sync_all()?;
        fs::write(path.with_extension("json"), serde_json::to_vec(label)?)
    }

    /// Deletes the downloads of all other addresses.
    pub fn keep_only(&self, addresses: &[String]) {
        let wanted: Vec<PathBuf> = addresses.iter().map(|address| self.path(address)).collect();
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            if !wanted.contains(&entry.path().with_extension("")) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
