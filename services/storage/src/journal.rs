//! The journal in a bucket: numbered entries, each written only where there is none.
//!
//! So even two writers, as during a restart, never lose an update: the slower one reads the other's entry and takes
//! the next number. An entry is a checksum, a space and JSON. A checkpoint holds all that still matters before it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::{StreamExt, TryStreamExt, stream};
use giftgenius_index::{IndexError, Journal, Update};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::StorageError;
use crate::bucket::{Bucket, FORMAT, RUNTIME};
use crate::error::Result;
use crate::journal_copy::JournalCopy;

const FOLDER: &str = "journal";
const READS_AT_ONCE: usize = 16;
/// A checkpoint is due after this many entries, once they cost as much to read as the last checkpoint.
const CHECKPOINT_FROM_ENTRIES: usize = 500;
/// What one more request costs a reader, in bytes.
const ENTRY_COST: usize = 16 << 10;
/// Entries before a checkpoint stay this long. A writer that has not read for a fraction of that reads first, or it
/// could reuse the number of a deleted entry.
const OUTDATED_KEPT: Duration = Duration::from_secs(15 * 60);
const READ_BEFORE_WRITING_AFTER: Duration = Duration::from_secs(60);

/// A stored format: a field may be added, with a default, but never renamed.
#[derive(Serialize, Deserialize)]
struct Entry<Updates> {
    format: u32,
    checkpoint: bool,
    updates: Updates,
}

fn name(number: u64) -> String {
    format!("{FOLDER}/{number:020}")
}

fn checksum(json: &[u8]) -> Vec<u8> {
    format!("{:016x} ", xxh3_64(json)).into_bytes()
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How far this process has read or written.
struct Position {
    last: u64,
    read_at: Instant,
    is_behind: bool,
    entries_since_checkpoint: usize,
    /// What the last checkpoint costs to read, less the entries since.
    checkpoint_credit: usize,
}

impl Position {
    fn count(&mut self, checkpoint: bool, bytes: usize) {
        (self.entries_since_checkpoint, self.checkpoint_credit) = match checkpoint {
            true => (0, bytes),
            false => (self.entries_since_checkpoint + 1, self.checkpoint_credit.saturating_sub(bytes + ENTRY_COST)),
        };
    }
}

/// Clones share one position, so that one can read ahead while the index holds another.
#[derive(Clone)]
pub(crate) struct BucketJournal {
    bucket: Bucket,
    copy: JournalCopy,
    position: Arc<Mutex<Position>>,
    /// Read from the bucket, and not yet passed on.
    unread: Arc<Mutex<Vec<Update>>>,
}

impl BucketJournal {
    pub(crate) fn open(bucket: Bucket, copy: JournalCopy, is_offline: bool) -> Result<Self> {
        let position = Position {
            last: 0,
            read_at: Instant::now(),
            is_behind: false,
            entries_since_checkpoint: 0,
            checkpoint_credit: 0,
        };
        let journal = Self { bucket, copy, position: Arc::new(Mutex::new(position)), unread: Arc::default() };
        if let Some(entries) = is_offline.then(|| journal.copy.entries()).flatten() {
            for (number, bytes) in entries {
                let entry = journal.parse(number, &bytes)?;
                locked(&journal.unread).extend(entry.updates);
                locked(&journal.position).last = number;
            }
            // Others may have written since, so it reads before it writes.
            locked(&journal.position).is_behind = true;
        } else {
            journal.copy.clear();
            journal.fetch()?;
            journal.copy.mark_whole();
        }
        Ok(journal)
    }

    pub(crate) fn fetch(&self) -> Result<()> {
        self.catch_up(&mut locked(&self.position))
    }

    async fn read(&self, number: u64) -> Result<(Entry<Vec<Update>>, u64, Vec<u8>)> {
        let name = name(number);
        let (bytes, _) = self.bucket.read(&name).await?.ok_or_else(|| self.bucket.damaged(&name, "it is missing"))?;
        Ok((self.parse(number, &bytes)?, number, bytes))
    }

    fn parse(&self, number: u64, bytes: &[u8]) -> Result<Entry<Vec<Update>>> {
        let name = name(number);
        match bytes.split_at_checked(checksum(b"").len()).filter(|(sum, json)| *sum == checksum(json)) {
            Some((_, json)) => self.bucket.parse(&name, json),
            None => Err(self.bucket.damaged(&name, "its checksum does not match")),
        }
    }

    /// Reads from the newest entry back to the last one known, or to a checkpoint.
    fn catch_up(&self, position: &mut Position) -> Result<()> {
        let (started, listed) = (Instant::now(), self.bucket.list(FOLDER, Some(&name(position.last)))?);
        let numbers = listed.iter().filter_map(|object| object.location.filename()?.parse::<u64>().ok());
        let newest = numbers.fold(position.last, u64::max);
        let mut entries = Vec::new();
        RUNTIME.block_on(async {
            let numbers = (position.last + 1..=newest).rev();
            let mut reads = stream::iter(numbers).map(|number| self.read(number)).buffered(READS_AT_ONCE);
            while let Some((entry, number, bytes)) = reads.try_next().await? {
                let is_checkpoint = entry.checkpoint;
                entries.push((entry, number, bytes));
                if is_checkpoint {
                    break;
                }
            }
            Ok::<_, StorageError>(())
        })?;
        for (entry, number, bytes) in entries.into_iter().rev() {
            self.copy.keep(number, entry.checkpoint, &bytes);
            position.count(entry.checkpoint, bytes.len());
            locked(&self.unread).extend(entry.updates);
        }
        (position.last, position.read_at, position.is_behind) = (newest, started, false);
        Ok(())
    }

    /// `false` if there are entries to read first.
    fn write(&self, position: &mut Position, checkpoint: bool, updates: &[Update]) -> Result<bool> {
        let json = serde_json::to_vec(&Entry { format: FORMAT, checkpoint, updates }).expect("updates are plain data");
        let bytes = [&checksum(&json), &json[..]].concat();
        let is_written = !position.is_behind
            && position.read_at.elapsed() < READ_BEFORE_WRITING_AFTER
            && self.bucket.write_if(&name(position.last + 1), bytes.clone(), None)?;
        if is_written {
            position.last += 1;
            self.copy.keep(position.last, checkpoint, &bytes);
            position.count(checkpoint, json.len());
        }
        Ok(is_written)
    }
}

impl Journal for BucketJournal {
    fn read_new(&mut self, take: &mut dyn FnMut(Update)) -> Result<(), IndexError> {
        let unread = std::mem::take(&mut *locked(&self.unread));
        unread.into_iter().for_each(take);
        Ok(())
    }

    fn append(&mut self, updates: &[Update]) -> Result<(), IndexError> {
        let mut position = locked(&self.position);
        for _ in 0..8 {
            if self.write(&mut position, false, updates)? {
                return Ok(());
            }
            self.catch_up(&mut position)?;
        }
        Err(IndexError::Storage("another server keeps writing it; start all but one with --replica".into()))
    }

    fn is_overgrown(&self) -> bool {
        let is_due = |at: MutexGuard<Position>| {
            at.entries_since_checkpoint >= CHECKPOINT_FROM_ENTRIES && at.checkpoint_credit == 0
        };
        self.position.try_lock().is_ok_and(is_due)
    }

    fn rewrite(&mut self, updates: &[Update]) -> Result<(), IndexError> {
        let mut position = locked(&self.position);
        // A checkpoint would hide updates that the caller has not seen.
        let is_complete = locked(&self.unread).is_empty();
        if is_complete && self.write(&mut position, true, updates)? {
            let (bucket, checkpoint) = (self.bucket.clone(), position.last);
            let is_outdated = move |name: &str| name.parse().is_ok_and(|number: u64| number < checkpoint);
            std::thread::spawn(move || bucket.prune(FOLDER, OUTDATED_KEPT, is_outdated));
        }
        Ok(())
    }
}
