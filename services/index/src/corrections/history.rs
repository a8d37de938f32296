//! Follows the corrections' log, and adds to it.

use std::sync::Arc;

use super::edit::Edit;
use super::state::Corrections;
use crate::directory::IndexDirectory;
use crate::error::{IndexError, Result};
use crate::log::Log;

/// Each loss means that another writer got through.
const MAX_RACES: usize = 20;

pub(crate) struct History {
    log: Log,
    /// The oldest first.
    pub(crate) edits: Vec<Arc<Edit>>,
    pub(crate) corrections: Arc<Corrections>,
}

impl History {
    pub(crate) fn open(log: Log) -> Result<Self> {
        let (last, mut history) = (log.last(), Self { log, edits: Vec::new(), corrections: Arc::default() });
        history.read_new()?;
        let read = history.corrections.revision;
        if read < last { Err(history.log.damaged(read + 1)) } else { Ok(history) }
    }

    fn take(&mut self, edit: Edit) {
        Arc::make_mut(&mut self.corrections).apply(&edit);
        self.edits.push(Arc::new(edit));
    }

    pub(crate) fn read_new(&mut self) -> Result<()> {
        while let Some(edit) = self.log.read(self.corrections.revision + 1)? {
            self.take(edit);
        }
        Ok(())
    }

    /// Writes the edits again from memory, if the folder has been deleted or an older copy has taken its place.
    pub(crate) fn restore(&self) -> Result<()> {
        if self.edits.is_empty() || self.log.holds(self.corrections.revision) {
            return Ok(());
        }
        let missing = (1..).zip(&self.edits).filter(|(number, _)| !self.log.holds(*number));
        missing.into_iter().try_for_each(|(number, edit)| self.log.add(number, &**edit).map(drop))
    }

    /// Adds the edit that `make` works out from the newest state, unless it changes nothing. Returns the revision.
    pub(crate) fn add<E: From<IndexError>>(
        &mut self,
        make: impl Fn(&Corrections, &[Arc<Edit>]) -> Result<Edit, E>,
    ) -> Result<u64, E> {
        for _ in 0..MAX_RACES {
            self.log.fetch()?;
            self.restore()?;
            self.read_new()?;
            let edit = Edit { time: jiff::Timestamp::now(), ..make(&self.corrections, &self.edits)? };
            if edit.gifts.is_empty() && edit.campaigns.is_empty() {
                return Ok(self.corrections.revision);
            } else if self.log.add(self.corrections.revision + 1, &edit)? {
                self.take(edit);
                return Ok(self.corrections.revision);
            }
        }
        Err(IndexError::Storage("others keep changing the corrections".into()).into())
    }
}

impl Corrections {
    /// As they are now, without opening a generation.
    pub fn read(directory: &IndexDirectory) -> Result<Arc<Self>> {
        let log = directory.corrections();
        log.fetch()?;
        Ok(History::open(log)?.corrections)
    }
}
