//! Small products, and an index directory to keep them in.

use std::fs;
use std::path::{Path, PathBuf};

use giftgenius_catalog::{Currency, Gift, GiftId, Money, Rates, Silent, Text, Variant, VariantId};
use giftgenius_index::{Change, IndexDirectory, IndexError, LiveIndex, Query, Recipe, Role, Snapshot, Update};
use jiff::{SignedDuration, Timestamp};
use rust_decimal::Decimal;
use tempfile::TempDir;

pub(crate) fn dollars(amount: i64) -> Money {
    Money::new(amount.into(), Currency::USD)
}

/// For a catalog in dollars, one of which buys this many euro cents.
pub(crate) fn rates(euro_cents: i64) -> Rates {
    let per_unit = [(Currency::EUR, Decimal::new(euro_cents, 2))].into();
    Rates::fixed(Currency::USD, &per_unit, false).unwrap()
}

/// A moment of one day in the past.
pub(crate) fn hour(hour: i64) -> Timestamp {
    "2025-03-01T00:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_hours(hour)
}

/// With one variant, which has its id.
pub(crate) fn gift(id: &str, title: &str, price: i64) -> Gift {
    Gift {
        id: GiftId(id.into()),
        texts: vec![Text { title: title.into(), ..Text::default() }],
        variants: vec![Variant::new(id, dollars(price))],
        ..Gift::default()
    }
}

pub(crate) fn three_gifts() -> Vec<Gift> {
    vec![gift("mug", "Coffee mug", 10), gift("ball", "Soccer ball", 20), gift("chess", "Chess set", 30)]
}

/// What [`on_offer`] says of [`three_gifts`].
pub(crate) const THREE_OFFERS: [&str; 3] = ["ball 20", "chess 30", "mug 10"];

fn update(at_hour: i64, id: &str, change: Change) -> Update {
    Update { time: hour(at_hour), gift_id: GiftId(id.into()), change, stands_alone: false }
}

pub(crate) fn upsert(at_hour: i64, gift: Gift) -> Update {
    Update {
        time: hour(at_hour),
        gift_id: gift.id.clone(),
        change: Change::Upsert(Box::new(gift)),
        stands_alone: false,
    }
}

pub(crate) fn delete(at_hour: i64, id: &str) -> Update {
    update(at_hour, id, Change::Delete)
}

pub(crate) fn restock(at_hour: i64, id: &str, stock: u32) -> Update {
    update(at_hour, id, Change::Stock { variant_id: VariantId(id.into()), stock: Some(stock) })
}

pub(crate) fn reprice(at_hour: i64, id: &str, price: i64) -> Update {
    let variant_id = VariantId(id.into());
    update(at_hour, id, Change::Price { variant_id, price: dollars(price), list_price: None, sale: None })
}

pub(crate) fn apply(index: &LiveIndex, updates: Vec<Update>) {
    index.submit(updates).unwrap();
    index.show_updates().unwrap();
}

/// Each product that a search finds, as its id and its price in dollars, in order of id.
pub(crate) fn on_offer(snapshot: &Snapshot) -> Vec<String> {
    let found = snapshot.search(&Query { keep: 100, ..Query::default() }).unwrap();
    let offers =
        found.lists[0].iter().map(|hit| format!("{} {}", snapshot.gift(hit.product).unwrap().id, hit.price.amount()));
    let mut offers: Vec<String> = offers.collect();
    offers.sort();
    assert_eq!(found.total, offers.len() as u64, "the count differs from the hits: {offers:?}");
    offers
}

/// Every file under a folder, but for hidden ones.
pub(crate) fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let paths = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).map(|entry| entry.path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

pub(crate) fn replace_in(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{} lacks {old}", path.display());
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

/// An index directory that is removed when it is dropped.
pub(crate) struct Shop {
    pub(crate) directory: IndexDirectory,
    _folder: TempDir,
}

impl Shop {
    pub(crate) fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { directory: IndexDirectory::new(folder.path().join("index")), _folder: folder }
    }

    /// With one generation, as of hour 0.
    pub(crate) fn of(gifts: Vec<Gift>) -> Self {
        let shop = Self::empty();
        shop.publish(0, gifts);
        shop
    }

    pub(crate) fn try_publish(&self, as_of_hour: i64, gifts: Vec<Gift>, force: bool) -> Result<u64, IndexError> {
        let writer = self.directory.lock()?;
        let mut build = writer.begin(Recipe::new(hour(as_of_hour), rates(80)))?;
        build.add(gifts)?;
        build.publish(force, &Silent)
    }

    pub(crate) fn publish(&self, as_of_hour: i64, gifts: Vec<Gift>) -> u64 {
        self.try_publish(as_of_hour, gifts, true).unwrap()
    }

    pub(crate) fn try_open(&self) -> Result<LiveIndex, IndexError> {
        LiveIndex::open(self.directory.clone(), Role::Owner)
    }

    pub(crate) fn open(&self) -> LiveIndex {
        self.try_open().unwrap()
    }

    /// What a server that starts now would offer.
    pub(crate) fn on_offer(&self) -> Vec<String> {
        on_offer(&self.open().snapshot())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.directory.root().join(name)
    }
}
