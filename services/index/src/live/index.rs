//! Keeps a snapshot up to date.
//!
//! Quick work, showing updates, and slow work, opening a generation or folding the overlay, have a thread each. Slow
//! work starts from a snapshot and catches up at its end, so it never holds an update back.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use arc_swap::ArcSwap;
use foldhash::HashSet;
use giftgenius_catalog::{Gift, GiftId, IdOwner};
use giftgenius_learning::{Day, day_of};
use jiff::{SignedDuration, Timestamp};

use super::journal::{Journal, JournalFile};
use super::ledger::Ledger;
use super::update::{Change, Update};
use crate::corrections::edit::Edit;
use crate::corrections::history as corrections;
use crate::corrections::state::Corrections;
use crate::directory::IndexDirectory;
use crate::error::{IndexError, Result};
use crate::files::try_lock;
use crate::generation::manifest::Recipe;
use crate::generation::opened::{self as generation, Care, Generation, Stamp};
use crate::lessons::Lessons;
use crate::snapshot::Snapshot;

const JOURNAL_LOCK: &str = "journal.lock";
const QUICK_PAUSE: Duration = Duration::from_millis(100);
const SLOW_PAUSE: Duration = Duration::from_millis(250);
/// A generation that would not open is tried again after this.
const RETRY_AFTER: Duration = Duration::from_secs(30);
/// An update that every kept feed shows is still kept this long, in case an older feed is published.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Working out the learnt factors waits this many times as long as it took, unless that is brief.
const TEACHING_PAUSES: u32 = 100;
const BRIEF_PAUSE: Duration = Duration::from_secs(10);

/// In UTC, which is near enough for a season.
pub(super) fn today() -> Day {
    day_of(Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).date())
}

/// Whether a process may take live updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It writes the journal. Only one process can.
    Owner,
    /// It reads the owner's journal.
    Follower,
}

/// What an index has failed at, the last time that it tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// Showing acknowledged updates.
    pub updates: bool,
    pub journal: bool,
    /// Opening the generation that it should serve.
    pub generation: bool,
    /// Reading what has been learnt.
    pub lessons: bool,
}

/// A generation that would not open, how its files looked, and when.
type Refusal = (u64, [Option<Stamp>; 2], Instant);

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
    refused_generation: Mutex<Option<Refusal>>,
    pub(super) lessons: Mutex<Lessons>,
    /// Learning is costly in a large shop, so it then waits for its turn.
    next_teaching: Mutex<Instant>,
    showing: Mutex<Showing>,
    journal: Mutex<Box<dyn Journal>>,
    ledger: Mutex<Ledger>,
    edits: Mutex<corrections::History>,
    /// What the edits add up to, which is at hand while one is being written.
    corrections: ArcSwap<Corrections>,
    role: Role,
    ownership: Mutex<Option<File>>,
    /// As in [`Faults`].
    failing: [AtomicBool; 4],
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn noted<T>(is_failing: &AtomicBool, outcome: Result<T>) -> Result<T> {
    is_failing.store(outcome.is_err(), Ordering::Relaxed);
    outcome
}

/// The products that live updates have brought or replaced since a feed, from a journal or else the directory's own.
pub fn upserted(directory: &IndexDirectory, journal: Option<Box<dyn Journal>>, recipe: &Recipe) -> Result<Vec<Gift>> {
    let (mut journal, mut ledger) =
        (journal.unwrap_or_else(|| Box::new(JournalFile::new(directory.root()))), Ledger::default());
    journal.read_new(&mut |update| {
        if matches!(update.change, Change::Upsert(_) | Change::Delete) {
            ledger.insert(update);
        }
    })?;
    let mut gifts: Vec<Gift> =
        ledger.changed_after(recipe.as_of).iter().filter_map(|id| ledger.replay(id, None, recipe)).collect();
    gifts.sort_unstable_by(|one, other| one.id.cmp(&other.id));
    Ok(gifts)
}

/// Opens the current generation or, if it is damaged, the newest earlier one that is not.
fn open_best(directory: &IndexDirectory) -> Result<Generation> {
    let current = directory.current()?.ok_or_else(|| IndexError::Missing(directory.root().to_owned()))?;
    if directory.pointer()?.is_none() {
        tracing::warn!(generation = current, "CURRENT is missing, so the newest generation is taken");
    }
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
        let ownership = if role == Role::Owner { try_lock(&directory.root().join(JOURNAL_LOCK))? } else { None };
        journal.read_new(&mut |update| ledger.insert(update))?;
        ledger.unshown = ledger.changed_after(snapshot.manifest().recipe.as_of);
        let edits = corrections::History::open(directory.corrections())?;
        let index = Self {
            corrections: ArcSwap::new(edits.corrections.clone()),
            edits: Mutex::new(edits),
            lessons: Mutex::new(Lessons::new(directory.lessons())),
            next_teaching: Mutex::new(Instant::now()),
            directory,
            current: ArcSwap::from_pointee(snapshot),
            refused_generation: Mutex::default(),
            showing: Mutex::default(),
            journal: Mutex::new(journal),
            ledger: Mutex::new(ledger),
            role: if ownership.is_some() { Role::Owner } else { Role::Follower },
            ownership: Mutex::new(ownership),
            failing: Default::default(),
        };
        // Gifts that are right but in a plainer order are better than none.
        let _ = index.teach().inspect_err(|error| tracing::error!(%error, "cannot read what has been learnt"));
        index.show_updates()?;
        index.hand_over();
        Ok(index)
    }

    pub fn directory(&self) -> &IndexDirectory {
        &self.directory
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
            Ok(locked(&self.ledger).replay(id, of_feed, &snapshot.manifest().recipe))
        };
        if let Some(gift) = live(&GiftId(id.to_owned()))? {
            return Ok(Some(gift));
        }
        let shown_owner = || snapshot.locate_as(id, true).map(|at| snapshot.gift(at).map(|gift| gift.id)).transpose();
        let Some(owner) = unshown_owner.map_or_else(shown_owner, |owner| Ok(Some(owner)))? else { return Ok(None) };
        live(&owner).map(|gift| gift.filter(|gift| gift.variants.iter().any(|variant| variant.id.0 == id)))
    }

    /// How many variants may have this SKU. It reads no product, and errs towards more.
    pub fn count_with_sku(&self, sku: &str) -> usize {
        let unshown = locked(&self.ledger).unshown_with_sku(sku).len();
        unshown + self.snapshot().locate_sku(sku).count()
    }

    /// The newest state of up to `most` products of which a variant has this SKU or alias.
    pub fn latest_with_sku(&self, sku: &str, most: usize) -> Result<Vec<Gift>> {
        let unshown = locked(&self.ledger).unshown_with_sku(sku);
        let (snapshot, mut gifts) = (self.snapshot(), Vec::<Gift>::new());
        let mut shown: Vec<_> = snapshot.locate_sku(sku).collect();
        shown.dedup();
        for id in unshown.into_iter().map(Ok).chain(shown.into_iter().map(|at| snapshot.gift(at).map(|gift| gift.id))) {
            let has_it = |gift: &Gift| gift.variants.iter().any(|variant| variant.codes().any(|code| code == sku));
            let gift = self.latest(&id?.0)?.filter(|gift| has_it(gift) && gifts.iter().all(|own| own.id != gift.id));
            gifts.extend(gift);
            if gifts.len() == most {
                break;
            }
        }
        Ok(gifts)
    }

    /// The one product that has this SKU or alias, or whose feed gave it as an id. A platform's own number is no SKU.
    pub fn latest_by_sku(&self, sku: &str) -> Result<Option<Gift>> {
        let is_platforms = |gift: &Gift| {
            gift.variants.iter().any(|own| matches!(own.id_owner, IdOwner::Shopify | IdOwner::WooCommerce))
        };
        match <[Gift; 1]>::try_from(self.latest_with_sku(sku, 2)?) {
            Ok([gift]) => Ok(Some(gift)),
            Err(_) => Ok(self.latest(sku)?.filter(|gift| !is_platforms(gift) || sku.parse::<u64>().is_err())),
        }
    }

    /// A product as its feed gave it, whatever has happened to it since.
    pub fn as_fed(&self, id: &str) -> Result<Option<Gift>> {
        let snapshot = self.snapshot();
        snapshot.locate_in_feed(id).map(|at| snapshot.gift(at)).transpose()
    }

    /// The updates under an id that still matter, whether any product has that id or not.
    pub fn updates_of(&self, id: &GiftId) -> Vec<Update> {
        locked(&self.ledger).updates_of(id)
    }

    /// Whether a product may have this as its own id. It is cheap, and errs towards yes.
    pub fn may_be_product(&self, id: &str) -> bool {
        self.snapshot().locate_in_feed(id).is_some() || locked(&self.ledger).knows(&GiftId(id.to_owned()))
    }

    pub fn faults(&self) -> Faults {
        let [updates, journal, generation, lessons] =
            self.failing.each_ref().map(|is_failing| is_failing.load(Ordering::Relaxed));
        Faults { updates, journal, generation, lessons }
    }

    /// Makes changes as of a moment. With none they come after all that is known, even if the clock has stepped back.
    pub fn change(&self, changes: Vec<(GiftId, Change)>, time: Option<Timestamp>) -> Result<()> {
        let (mut journal, snapshot) = (locked(&self.journal), self.snapshot());
        let time = time.unwrap_or_else(|| {
            let (ledger, recipe) = (locked(&self.ledger), &snapshot.manifest().recipe);
            let rivals = changes.iter().filter_map(|(id, change)| ledger.rival(id, change));
            let newest = rivals.chain(recipe.feed_times.iter().copied()).fold(recipe.as_of, Timestamp::max);
            Timestamp::now().max(newest + SignedDuration::from_nanos(1))
        });
        let update = |(gift_id, change): (GiftId, Change)| {
            let stands_alone = matches!(change, Change::Upsert(_)) && snapshot.locate_in_feed(&gift_id.0).is_none();
            Update { time, gift_id, change, stands_alone }
        };
        self.write(&mut **journal, changes.into_iter().map(update).collect())
    }

    /// Returns once the updates are durable in the journal.
    pub fn submit(&self, updates: Vec<Update>) -> Result<()> {
        self.write(&mut **locked(&self.journal), updates)
    }

    fn write(&self, journal: &mut dyn Journal, updates: Vec<Update>) -> Result<()> {
        if self.role == Role::Follower {
            return Err(IndexError::ReadOnly);
        } else if !updates.is_empty() {
            noted(&self.failing[1], self.restore(journal).and_then(|()| journal.append(&updates)))?;
            let mut ledger = locked(&self.ledger);
            // An owner that is being replaced may have written just before. If that is unreadable, it is logged later.
            let _ = journal.read_new(&mut |update| ledger.insert(update));
            updates.into_iter().for_each(|update| ledger.insert(update));
        }
        Ok(())
    }

    /// Writes the journal again from memory, if it has been deleted or an older copy has taken its place.
    fn restore(&self, journal: &mut dyn Journal) -> Result<()> {
        let _ = journal.read_new(&mut |update| locked(&self.ledger).insert(update));
        if !journal.may_lack_updates() {
            return Ok(());
        }
        let lock = self.directory.root().join(JOURNAL_LOCK);
        if !lock.exists() {
            *locked(&self.ownership) = try_lock(&lock)?;
        }
        tracing::warn!("the journal is not as this server left it, so it is written again with every update");
        let updates: Vec<Update> = locked(&self.ledger).updates().collect();
        journal.rewrite(&updates)
    }

    /// Once a feed has a product that stood alone, a later feed may remove it. If this fails, the next feed tries again.
    fn hand_over(&self) {
        let (mut journal, snapshot) = (locked(&self.journal), self.snapshot());
        let updates = locked(&self.ledger).handed_over(|id| snapshot.locate_in_feed(&id.0).is_some());
        let _ = self.write(&mut **journal, updates);
    }

    /// Adds the edit that `make` works out from the newest corrections and their history. Any process may. Returns the
    /// revision once the edit is durable.
    pub fn edit<E: From<IndexError>>(
        &self,
        make: impl Fn(&Corrections, &[Arc<Edit>]) -> Result<Edit, E>,
    ) -> Result<u64, E> {
        let revision = self.with_edits(|edits| edits.add(make));
        // A failure is noted there, and tried again.
        let _ = self.show_updates();
        revision
    }

    /// Every edit, the oldest first. The first has the number 1.
    pub fn edits(&self) -> Vec<Arc<Edit>> {
        locked(&self.edits).edits.clone()
    }

    fn with_edits<T>(&self, work: impl FnOnce(&mut corrections::History) -> T) -> T {
        self.publishing(locked(&self.edits), work)
    }

    fn publishing<T>(
        &self,
        mut edits: MutexGuard<corrections::History>,
        work: impl FnOnce(&mut corrections::History) -> T,
    ) -> T {
        let outcome = work(&mut edits);
        self.corrections.store(edits.corrections.clone());
        outcome
    }

    /// Shows acknowledged updates and corrections, and sales that have started or ended.
    pub fn show_updates(&self) -> Result<()> {
        let mut showing = locked(&self.showing);
        // A journal that cannot be read must not stop sales from ending.
        let journal = if self.role == Role::Owner { self.journal.try_lock().ok() } else { Some(locked(&self.journal)) };
        let followed =
            journal.map_or(Ok(()), |mut journal| journal.read_new(&mut |update| locked(&self.ledger).insert(update)));
        let edits = self.edits.try_lock().ok();
        let followed =
            followed.and(edits.map_or(Ok(()), |edits| self.publishing(edits, corrections::History::read_new)));
        let (snapshot, changed) = (self.snapshot(), std::mem::take(&mut locked(&self.ledger).unshown));
        let is_corrected = snapshot.corrections.revision == self.corrections.load().revision;
        if changed.is_empty() && is_corrected && snapshot.due_for_repricing(Timestamp::now()).next().is_none() {
            return followed;
        }
        match noted(&self.failing[0], self.revise(&snapshot, &changed)) {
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
        let recipe = &snapshot.manifest().recipe;
        let become_live = |id: &GiftId, of_feed| locked(&self.ledger).replay(id, of_feed, recipe);
        snapshot.revised(changed, self.corrections.load_full(), become_live, Timestamp::now())
    }

    /// Follows the pointer to another generation, folds the overlay, compacts the journal and learns, each if it is due.
    pub fn maintain(&self) -> Result<()> {
        let mut refused = locked(&self.refused_generation);
        let followed = self.follow_pointer(&mut refused);
        let followed = followed.and(self.replace_slowly(Snapshot::folded)).and(self.compact_journal());
        followed.and(self.restore_corrections()).and(self.teach())
    }

    /// Brings the learnt factors up to date with the lessons and the day.
    fn teach(&self) -> Result<()> {
        let (mut lessons, mut next_teaching) = (locked(&self.lessons), locked(&self.next_teaching));
        let read = noted(&self.failing[3], lessons.read_new());
        let (taught, snapshot, started) = ((lessons.revision, today()), self.snapshot(), Instant::now());
        let is_switched = lessons.history.is_off() != snapshot.learnt.is_off;
        if lessons.revision > 0 && snapshot.taught != taught && (started >= *next_teaching || is_switched) {
            self.replace_slowly(|snapshot| Ok(Some(snapshot.taught_by(&lessons.history, taught))))?;
            let pause = started.elapsed() * TEACHING_PAUSES;
            *next_teaching = started + if pause > BRIEF_PAUSE { pause } else { Duration::ZERO };
        }
        read
    }

    fn restore_corrections(&self) -> Result<()> {
        if self.directory.pointer()?.is_some() { self.with_edits(|edits| edits.restore()) } else { Ok(()) }
    }

    fn follow_pointer(&self, refused: &mut Option<Refusal>) -> Result<()> {
        let served = self.snapshot().generation.clone();
        let Some(number) = self.directory.pointer()?.filter(|number| *number != served.number || served.is_replaced())
        else {
            return noted(&self.failing[2], Ok(()));
        };
        let look = generation::look(&self.directory.generation_folder(number));
        let is_same =
            |(refused, looked, when): &Refusal| (*refused, *looked) == (number, look) && when.elapsed() < RETRY_AFTER;
        // While its own files are being copied over, what it serves may be unreadable, so it tries again at once.
        if refused.as_ref().is_some_and(is_same) && !served.is_replaced() {
            return Ok(());
        }
        drop(served);
        let opened = self.replace_slowly(|_| {
            let mut fresh = Snapshot::new(Generation::open(&self.directory, number, Care::Strict)?);
            if let lessons @ Lessons { revision: 1.., .. } = &*locked(&self.lessons) {
                fresh = fresh.taught_by(&lessons.history, (lessons.revision, today()));
            }
            let changed = locked(&self.ledger).changed_after(fresh.manifest().recipe.as_of);
            self.revise(&fresh, &changed).map(Some)
        });
        *refused = opened.is_err().then(|| (number, look, Instant::now()));
        noted(&self.failing[2], opened)?;
        tracing::info!(generation = number, "serving another generation");
        self.hand_over();
        Ok(())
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
        if self.role == Role::Follower {
            return Ok(());
        } else if !journal.is_overgrown() {
            // Nothing is written into a folder that is being deleted or restored.
            return if self.directory.pointer()?.is_some() { self.restore(&mut **journal) } else { Ok(()) };
        }
        let served = self.snapshot().manifest().recipe.as_of;
        let oldest = self.directory.manifests().map(|manifest| manifest.recipe.as_of).fold(served, Timestamp::min);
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
