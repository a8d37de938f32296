//! Keeps a served mirror in step with the bucket, and knows how far behind it may be.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use giftgenius_index::{Journal, LiveIndex, Role};

use crate::error::Result;
use crate::journal::BucketJournal;
use crate::journal_copy::JournalCopy;
use crate::listing::Listing;
use crate::{Mirror, Need, StorageError};

const PAUSE: Duration = Duration::from_secs(1);
/// So that a correction shows everywhere within a second.
const CORRECTIONS_PAUSE: Duration = Duration::from_millis(600);
const LESSONS_PAUSE: Duration = Duration::from_secs(5);
/// A damaged file may be large, so it is not downloaded again at once.
const DAMAGE_PAUSE: Duration = Duration::from_secs(30);

/// When the generation, the journal and the corrections were each last known to be the bucket's.
#[derive(Clone)]
pub struct Lag([Arc<Mutex<Instant>>; 3]);

impl Lag {
    /// Whatever reached the bucket before this long ago has been fetched.
    pub fn get(&self) -> Duration {
        let elapsed = self.0.iter().map(|since| since.lock().unwrap_or_else(PoisonError::into_inner).elapsed());
        elapsed.max().unwrap_or_default()
    }
}

/// Repeats a step for as long as the process runs. Returns when the last that succeeded began.
fn repeat(pause: Duration, mut step: impl FnMut() -> Result<()> + Send + 'static) -> Arc<Mutex<Instant>> {
    let in_step = Arc::new(Mutex::new(Instant::now()));
    let shared = in_step.clone();
    std::thread::spawn(move || {
        let mut last_error = None;
        loop {
            std::thread::sleep(if let Some(StorageError::Damaged { .. }) = last_error { DAMAGE_PAUSE } else { pause });
            let (started, error) = (Instant::now(), step().err());
            match &error {
                None => *shared.lock().unwrap_or_else(PoisonError::into_inner) = started,
                Some(error)
                    if last_error.as_ref().map(std::mem::discriminant) != Some(std::mem::discriminant(error)) =>
                {
                    tracing::error!(%error, "cannot follow the bucket, so the catalog is served as it was");
                }
                Some(_) => {}
            }
            last_error = error;
        }
    });
    in_step
}

impl Mirror {
    /// The bucket's journal as it is now.
    pub fn journal(&self) -> Result<Box<dyn Journal>> {
        Ok(Box::new(BucketJournal::open(self.bucket.clone(), JournalCopy::within(self.directory.root()), false)?))
    }

    /// Opens the index with the bucket's journal, and fetches what changes from then on.
    pub fn follow(mut self, role: Role) -> Result<(LiveIndex, Lag)> {
        let journal = BucketJournal::open(
            self.bucket.clone(),
            JournalCopy::within(self.directory.root()),
            self.listed.is_none(),
        )?;
        let (bucket, corrections, lessons) =
            (self.bucket.clone(), self.directory.corrections(), self.directory.lessons());
        if self.listed.is_some() {
            [&corrections, &lessons].into_iter().try_for_each(|log| bucket.renew_log(log))?;
        }
        let index = LiveIndex::with_journal(self.directory.clone(), role, Box::new(journal.clone()))?;
        let generation = repeat(PAUSE, move || match Listing::read(&self.bucket)? {
            // An emptied bucket is no reason to drop the copy that is being served.
            None => Err(self.bucket.damaged(crate::listing::LISTING, "it is missing")),
            Some((listing, _)) if self.listed.as_ref().is_some_and(|(known, _)| *known == listing) => Ok(()),
            changed => self.copy(changed, Need::Current),
        });
        let lessons_bucket = bucket.clone();
        repeat(LESSONS_PAUSE, move || lessons_bucket.copy_pruned_log(&lessons));
        let corrections = repeat(CORRECTIONS_PAUSE, move || bucket.copy_log(&corrections));
        Ok((index, Lag([generation, repeat(PAUSE, move || journal.fetch()), corrections])))
    }
}
