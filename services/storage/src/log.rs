//! An index's logs in a bucket: `NAME/NUMBER`, each written only where there is none.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use giftgenius_index::{IndexError, Log, Original};

use crate::bucket::{Bucket, RUNTIME};
use crate::error::Result;

const READS_AT_ONCE: usize = 16;

fn key(name: &str, number: u64) -> String {
    format!("{name}/{number:020}")
}

impl Bucket {
    pub(crate) fn copy_log(&self, copy: &Log) -> Result<()> {
        let last = copy.last();
        let listed = self.list(copy.name, Some(&key(copy.name, last)))?;
        // A log may have lost its oldest entries, and whoever reads it knows whether they matter.
        let mut numbers: Vec<u64> =
            listed.iter().filter_map(|object| object.location.filename()?.parse().ok()).collect();
        numbers.sort_unstable();
        let read = async |number| {
            let name = key(copy.name, number);
            let (bytes, _) = self.read(&name).await?.ok_or_else(|| self.damaged(&name, "it is missing"))?;
            Ok::<_, crate::StorageError>((number, bytes))
        };
        let mut reads = stream::iter(numbers).map(read).buffered(READS_AT_ONCE);
        while let Some((number, bytes)) = RUNTIME.block_on(reads.try_next())? {
            copy.keep(number, &bytes)?;
        }
        Ok(())
    }

    /// The same for a log whose oldest entries are removed, which the copy then loses too.
    pub(crate) fn copy_pruned_log(&self, copy: &Log) -> Result<()> {
        let last = copy.last();
        self.copy_log(copy)?;
        if copy.last() > last {
            let listed = self.list(copy.name, None)?;
            let first = listed.iter().filter_map(|object| object.location.filename()?.parse().ok()).min();
            copy.drop_before(first.unwrap_or_default());
        }
        Ok(())
    }

    /// The same for a copy that an earlier process left, which may be of a log that has been removed since.
    pub(crate) fn renew_log(&self, copy: &Log) -> Result<()> {
        let last = copy.last();
        if last > 0
            && RUNTIME.block_on(self.read(&key(copy.name, last)))?.map(|(bytes, _)| bytes) != copy.bytes(last)?
        {
            copy.clear();
        }
        self.copy_log(copy)
    }
}

impl Original for Bucket {
    fn fetch(&self, copy: &Log) -> Result<(), IndexError> {
        Ok(self.copy_log(copy)?)
    }

    fn create(&self, name: &str, number: u64, bytes: &[u8]) -> Result<bool, IndexError> {
        Ok(self.write_if(&key(name, number), bytes.to_vec(), None)?)
    }

    fn remove_before(&self, name: &str, number: u64) {
        self.prune(name, Duration::ZERO, |own| own.parse().is_ok_and(|own: u64| own < number));
    }
}
