//! Follows the log of what has been learnt, and adds to it.

use giftgenius_learning::{History, Lesson};

use crate::error::{IndexError, Result};
use crate::log::Log;

/// Each loss means that another writer got through.
const MAX_RACES: usize = 20;
/// The whole history is written again after this many lessons, or once they hold as much as it did and this much more.
const MAX_LESSONS: u64 = 500;
const SPARE_SIZE: usize = 200_000;

pub(crate) struct Lessons {
    log: Log,
    pub(crate) history: History,
    /// The number of the last lesson.
    pub(crate) revision: u64,
    /// The number and the size of the last whole one, and the size of those since.
    last_whole: (u64, usize),
    size_since: usize,
}

impl Lessons {
    pub(crate) fn new(log: Log) -> Self {
        Self { log, history: History::default(), revision: 0, last_whole: (0, 0), size_since: 0 }
    }

    fn take(&mut self, number: u64, lesson: Lesson) {
        self.size_since += lesson.size();
        if lesson.is_whole {
            (self.last_whole, self.size_since) = ((number, lesson.size()), 0);
        }
        self.history.add(lesson);
        self.revision = number;
    }

    /// Reads back from the newest lesson, since a whole one makes those before it needless.
    pub(crate) fn read_new(&mut self) -> Result<()> {
        let mut new = Vec::new();
        for number in (self.revision + 1..=self.log.last()).rev() {
            let lesson: Lesson = self.log.read(number)?.ok_or_else(|| self.log.damaged(number))?;
            let is_whole = lesson.is_whole;
            new.push((number, lesson));
            if is_whole {
                break;
            }
        }
        new.into_iter().rev().for_each(|(number, lesson)| self.take(number, lesson));
        Ok(())
    }

    /// The same, after asking the bucket if there is one.
    pub(crate) fn fetch(&mut self) -> Result<()> {
        self.log.fetch()?;
        self.read_new()
    }

    fn write(&mut self, lesson: Lesson) -> Result<bool> {
        let is_added = self.log.add(self.revision + 1, &lesson)?;
        if is_added {
            self.take(self.revision + 1, lesson);
        }
        Ok(is_added)
    }

    /// Writes the whole history if the log has grown, been deleted or been put back from an older copy.
    fn renew(&mut self) -> Result<()> {
        let (last_whole, size) = self.last_whole;
        let is_long = self.revision - last_whole >= MAX_LESSONS || self.size_since > size + SPARE_SIZE;
        if (is_long || (self.revision > 0 && !self.log.holds(self.revision))) && self.write(self.history.whole())? {
            // The lessons since the last whole one stay, so that no slow writer finds a free number among them.
            self.log.remove_before(last_whole);
        }
        Ok(())
    }

    /// Returns once what `make` works out from the newest history is durable.
    pub(crate) fn add(&mut self, mut make: impl FnMut(&History) -> Lesson) -> Result<()> {
        for _ in 0..MAX_RACES {
            self.fetch()?;
            self.renew()?;
            let lesson = make(&self.history);
            if lesson == Lesson::default() || self.write(lesson)? {
                return Ok(());
            }
        }
        Err(IndexError::Storage("others keep changing what has been learnt".into()))
    }

    /// Deletes all that has been learnt, damaged or not. Whether learning is off stays as it is.
    pub(crate) fn forget(&mut self) -> Result<()> {
        for _ in 0..MAX_RACES {
            self.log.fetch()?;
            let _ = self.read_new();
            self.revision = self.revision.max(self.log.last());
            if self.write(Lesson { is_whole: true, is_off: Some(self.history.is_off()), ..Lesson::default() })? {
                self.log.remove_before(self.revision);
                return Ok(());
            }
        }
        Err(IndexError::Storage("others keep changing what has been learnt".into()))
    }
}
