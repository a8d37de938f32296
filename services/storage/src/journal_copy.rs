//! The journal's entries since its last checkpoint, in the cache, from which a server starts while the bucket is down.

use std::fs;
use std::path::{Path, PathBuf};

/// Written once the copy has caught up with the bucket, and removed if an entry cannot be kept.
const WHOLE: &str = "whole";

#[derive(Clone)]
pub(crate) struct JournalCopy(PathBuf);

impl JournalCopy {
    pub(crate) fn within(mirror: &Path) -> Self {
        Self(mirror.join("journal-copy"))
    }

    pub(crate) fn clear(&self) {
        let _ = fs::remove_dir_all(&self.0);
        let _ = fs::create_dir_all(&self.0);
    }

    fn numbers(&self) -> Vec<u64> {
        let entries = fs::read_dir(&self.0).into_iter().flatten();
        let mut numbers: Vec<u64> =
            entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
        numbers.sort_unstable();
        numbers
    }

    /// It is only a cache, so a failure gives the copy up and stops nothing.
    pub(crate) fn keep(&self, number: u64, is_checkpoint: bool, entry: &[u8]) {
        if fs::write(self.0.join(number.to_string()), entry).is_err() {
            let _ = fs::remove_dir_all(&self.0);
        } else if is_checkpoint {
            let outdated = self.numbers().into_iter().filter(|earlier| *earlier < number);
            outdated.for_each(|earlier| drop(fs::remove_file(self.0.join(earlier.to_string()))));
        }
    }

    pub(crate) fn mark_whole(&self) {
        let _ = fs::write(self.0.join(WHOLE), "");
    }

    /// With their numbers, in order. `None` unless the copy is whole.
    pub(crate) fn entries(&self) -> Option<Vec<(u64, Vec<u8>)>> {
        let read = |number: u64| Some((number, fs::read(self.0.join(number.to_string())).ok()?));
        self.0.join(WHOLE).exists().then(|| self.numbers().into_iter().map(read).collect())?
    }
}
