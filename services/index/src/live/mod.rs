//! An index in use: it follows new generations, takes live updates, and starts and ends sales on time.
//!
//! Quick work, showing updates, and slow work, opening a generation or folding the overlay, have a thread each. Slow
//! work starts from a snapshot and catches up at its end, so it never holds an update back.

mod journal;
mod ledger;
mod overlay;
mod update;

use std::fs::File;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;
use foldhash::HashSet;
use giftgenius_catalog::{Gift, GiftId};
use jiff::{SignedDuration, Timestamp};

use self::journal::JournalFile;
use self::ledger::Ledger;
pub use self::update::{Change, Update};
use crate::directory::try_lock;
use crate::error::Result;
use crate::generation::{Care, Generation};
use crate::{IndexDirectory, IndexError, Snapshot};

const QUICK_PAUSE: Duration = Duration::from_millis(100);
const SLOW_PAUSE: Duration = Duration::from_millis(250);
/// A generation that would not open is tried again after this.
const RETRY_AFTER: Duration = Duration::from_secs(30);
/// An update that every kept feed shows is still kept this long, in case an older feed is published.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Whether a process may take live updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It writes the journal. Only one process can.
    Owner,
    /// It reads the owner's journal.
    Follower,
}

/// Where live updates are durable.
pub trait Journal: Send {
    /// Passes on the updates that others added since the last call. It may repeat earlier ones.
    fn read_new(&mut self, take: &mut dyn FnMut(Update)) -> Result<()>;
    /// Returns once the updates are durable.
    fn append(&mut self, updates: &[Update]) -> Result<()>;
    fn is_overgrown(&self) -> bool;
    /// Replaces all that was read or appended with the updates that still matter.
    fn rewrite(&mut self, updates: &[Update]) -> Result<()>;
}

/// What is being served. Its lock orders the changes of snapshot.
#[derive(Default)]
struct Showing {
    /// While slow work runs: the products that were shown anew since it began.
    since_slow_work: Option<HashSet<GiftId>>,
}

pub struct LiveIndex {
    directory: IndexDirectory,
    current: ArcSwap<Snapshot>,
    /// Locks are taken in the order of these fields.
    refused_generation: Mutex<Option<(u64, Instant)>>,
    showing: Mutex<Showing>,
    journal: Mutex<Box<dyn Journal>>,
    ledger: Mutex<Ledger>,
    role: Role,
    _ownership: Option<File>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Opens the current generation or, if it is damaged, the newest earlier one that is not.
fn open_best(directory: &IndexDirectory) -> Result<Generation> {
    let current = directory.current()?.ok_or_else(|| IndexError::Missing(directory.root().to_owned()))?;
    Generation::open(directory, current, Care::Repair).or_else(|error| {
        if matches!(error, IndexError::NewerFormat { .. }) {
            return Err(error);
        }
        let mut earlier = directory.generations()?.into_iter().rev().filter(|number| *number < current);
        let Some(good) = earlier.find_map(|number| Generation::open(directory, number, Care::Repair).ok()) else {
            return Err(error);
        };
        tracing::error!(%error, generation = good.number, "serving an earlier generation");
        Ok(good)
    })
}

impl LiveIndex {
    /// Opens an index with its journal applied. An owner becomes a follower if another process owns the journal.
    pub fn open(directory: IndexDirectory, role: Role) -> Result<Self> {
        let journal = JournalFile::new(directory.root());
        Self::with_journal(directory, role, Box::new(journal))
    }

    /// The same, with a journal that is not the directory's own.
    pub fn with_journal(directory: IndexDirectory, role: Role, mut journal: Box<dyn Journal>) -> Result<Self> {
        let (snapshot, mut ledger) = (Snapshot::new(open_best(&directory)?), Ledger::default());
        let ownership = if role == Role::Owner { try_lock(&directory.root().join("journal.lock"))? } else { None };
        journal.read_new(&mut |update| ledger.insert(update))?;
        ledger.unshown = ledger.changed_after(snapshot.manifest().recipe.as_of);
        let index = Self {
            directory,
            current: ArcSwap::from_pointee(snapshot),
            refused_generation: Mutex::default(),
            showing: Mutex::default(),
            journal: Mutex::new(journal),
            ledger: Mutex::new(ledger),
            role: if ownership.is_some() { Role::Owner } else { Role::Follower },
            _ownership: ownership,
        };
        index.show_updates().map(|()| index)
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.current.load_full()
    }

    /// Keeps the snapshot up to date in the background, until the index is dropped.
    pub fn keep_fresh(self: &Arc<Self>) {
        repeat(Arc::downgrade(self), QUICK_PAUSE, Self::show_updates);
        repeat(Arc::downgrade(self), SLOW_PAUSE, Self::maintain);
    }

    /// A product, or the product of a variant, with every acknowledged update, whether searches show it yet or not.
    pub fn latest(&self, id: &str) -> Result<Option<Gift>> {
        // Read before the snapshot, which shows the variant by the time that the ledger forgets it.
        let unshown_owner = locked(&self.ledger).owner_of_unshown(id).cloned();
        let snapshot = self.snapshot();
        let live = |id: &GiftId| {
            let of_feed = snapshot.locate_in_feed(&id.0).map(|at| snapshot.gift(at)).transpose()?;
            Ok(locked(&self.ledger).replay(id, of_feed, snapshot.manifest().recipe.as_of))
        };
        if let Some(gift) = live(&GiftId(id.to_owned()))? {
            return Ok(Some(gift));
        }
        let shown_owner = || snapshot.locate_as(id, true).map(|at| snapshot.gift(at).map(|gift| gift.id)).transpose();
        let Some(owner) = unshown_owner.map_or_else(shown_owner, |owner| Ok(Some(owner)))? else { return Ok(None) };
        live(&owner).map(|gift| gift.filter(|gift| gift.variants.iter().any(|variant| variant.id.0 == id)))
    }

    /// Returns once the updates are durable in the journal.
    pub fn submit(&self, updates: Vec<Update>) -> Result<()> {
        if self.role == Role::Follower {
            return Err(IndexError::ReadOnly);
        } else if !updates.is_empty() {
            let mut journal = locked(&self.journal);
            journal.append(&updates)?;
            let mut ledger = locked(&self.ledger);
            // An owner that is being replaced may have written just before. If that is unreadable, it is logged later.
            let _ = journal.read_new(&mut |update| ledger.insert(update));
            updates.into_iter().for_each(|update| ledger.insert(update));
        }
        Ok(())
    }

    /// Shows acknowledged updates, and sales that have started or ended.
    pub fn show_updates(&self) -> Result<()> {
        let mut showing = locked(&self.showing);
        // A journal that cannot be read must not stop sales from ending.
        let journal = if self.role == Role::Owner { self.journal.try_lock().ok() } else { Some(locked(&self.journal)) };
        let followed =
            journal.map_or(Ok(()), |mut journal| journal.read_new(&mut |update| locked(&self.ledger).insert(update)));
        let (snapshot, changed) = (self.snapshot(), std::mem::take(&mut locked(&self.ledger).unshown));
        if changed.is_empty() && snapshot.due_for_repricing(Timestamp::now()).next().is_none() {
            return followed;
        }
        match self.revise(&snapshot, &changed) {
            Ok(next) => self.current.store(Arc::new(next)),
            Err(error) => {
                locked(&self.ledger).unshown.extend(changed);
                return Err(error);
            }
        }
        locked(&self.ledger).mark_shown(&changed);
        showing.since_slow_work.iter_mut().for_each(|since| since.extend(changed.iter().cloned()));
        followed
    }

    fn revise(&self, snapshot: &Snapshot, changed: &HashSet<GiftId>) -> Result<Snapshot> {
        let as_of = snapshot.manifest().recipe.as_of;
        snapshot.revised(changed, |id, of_feed| locked(&self.ledger).replay(id, of_feed, as_of), Timestamp::now())
    }

    /// Follows the pointer to another generation, folds the overlay, and compacts the journal, each if it is due.
    pub fn maintain(&self) -> Result<()> {
        let mut refused = locked(&self.refused_generation);
        let followed = self.follow_pointer(&mut refused);
        followed.and(self.replace_slowly(Snapshot::folded)).and(self.compact_journal())
    }

    fn follow_pointer(&self, refused: &mut Option<(u64, Instant)>) -> Result<()> {
        let Some(number) = self.directory.current()?.filter(|number| *number != self.snapshot().generation()) else {
            return Ok(());
        };
        if refused.is_some_and(|(refused, when)| refused == number && when.elapsed() < RETRY_AFTER) {
            return Ok(());
        }
        let opened = self.replace_slowly(|_| {
            let fresh = Snapshot::new(Generation::open(&self.directory, number, Care::Strict)?);
            let changed = locked(&self.ledger).changed_after(fresh.manifest().recipe.as_of);
            self.revise(&fresh, &changed).map(Some)
        });
        *refused = opened.is_err().then(|| (number, Instant::now()));
        opened.inspect(|()| tracing::info!(generation = number, "serving another generation"))
    }

    fn replace_slowly(&self, work: impl FnOnce(&Snapshot) -> Result<Option<Snapshot>>) -> Result<()> {
        let start = {
            let mut showing = locked(&self.showing);
            showing.since_slow_work = Some(HashSet::default());
            self.snapshot()
        };
        let outcome = work(&start);
        let mut showing = locked(&self.showing);
        let missed = showing.since_slow_work.take().unwrap_or_default();
        if let Some(next) = outcome? {
            self.current.store(Arc::new(self.revise(&next, &missed)?));
        }
        Ok(())
    }

    fn compact_journal(&self) -> Result<()> {
        let mut journal = locked(&self.journal);
        if self.role == Role::Follower || !journal.is_overgrown() {
            return Ok(());
        }
        let kept = self.directory.generations()?.into_iter().filter_map(|number| self.directory.manifest(number).ok());
        let served = self.snapshot().manifest().recipe.as_of;
        let oldest = kept.map(|manifest| manifest.recipe.as_of).fold(served, Timestamp::min);
        let updates: Vec<Update> = {
            let mut ledger = locked(&self.ledger);
            ledger.forget_until(oldest.min(Timestamp::now() - KEPT_FOR));
            ledger.updates().collect()
        };
        journal.rewrite(&updates)
    }
}

fn repeat(index: Weak<LiveIndex>, pause: Duration, step: fn(&LiveIndex) -> Result<()>) {
    std::thread::spawn(move || {
        let mut last_error = None;
        while let Some(outcome) = index.upgrade().map(|index| step(&index)) {
            let error = outcome.err().map(|error| error.to_string());
            if let Some(error) = error.as_ref().filter(|error| last_error.as_ref() != Some(*error)) {
                tracing::error!(error, "cannot bring the catalog up to date, so it is served as it was");
            }
            last_error = error;
            std::thread::sleep(pause);
        }
    });
}
