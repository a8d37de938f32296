//! The changes to one product that still matter, and what it becomes under them.

use giftgenius_catalog::{Gift, GiftId, Variant};
use jiff::Timestamp;

use super::update::{Change, Update};

/// Which value a change to a variant sets: the variant's id, and whether it is the price.
fn target(change: &Change) -> Option<(&str, bool)> {
    match change {
        Change::Stock { variant_id, .. } => Some((&variant_id.0, false)),
        Change::Price { variant_id, .. } => Some((&variant_id.0, true)),
        Change::Upsert(_) | Change::Delete => None,
    }
}

fn apply(change: &Change, variant: &mut Variant) {
    match change {
        Change::Stock { stock, .. } => variant.stock = *stock,
        Change::Price { price, list_price, sale, .. } => {
            (variant.price, variant.list_price, variant.sale) = (*price, *list_price, sale.clone());
        }
        Change::Upsert(_) | Change::Delete => {}
    }
}

/// The newest change of each target, sorted by target, so that a change to the whole product comes first.
/// Of two changes of one time, the one that arrived later counts.
#[derive(Default)]
pub(super) struct History {
    changes: Vec<(Timestamp, Change)>,
    stands_alone: bool,
}

impl History {
    fn place_of(&self, wanted: Option<(&str, bool)>) -> Result<usize, usize> {
        self.changes.binary_search_by(|(_, change)| target(change).cmp(&wanted))
    }

    fn of(&self, wanted: Option<(&str, bool)>) -> Option<&(Timestamp, Change)> {
        self.place_of(wanted).ok().map(|place| &self.changes[place])
    }

    /// The time of the newest change that this one competes with.
    pub(super) fn rival(&self, change: &Change) -> Option<Timestamp> {
        match target(change) {
            None => self.changes.iter().map(|(time, _)| *time).max(),
            own => [self.of(own), self.of(None)].into_iter().flatten().map(|(time, _)| *time).max(),
        }
    }

    pub(super) fn insert(&mut self, Update { time, change, stands_alone, .. }: Update) {
        if [self.of(target(&change)), self.of(None)].into_iter().flatten().any(|(held, _)| *held > time) {
            return;
        } else if target(&change).is_none() {
            self.changes.retain(|(held, _)| *held > time);
            self.stands_alone = stands_alone;
        }
        match self.place_of(target(&change)) {
            Ok(place) => self.changes[place] = (time, change),
            Err(place) => {
                // Most products have one change, and there may be millions of them.
                self.changes.reserve_exact(usize::from(self.changes.is_empty()));
                self.changes.insert(place, (time, change));
            }
        }
    }

    /// Whether the product may differ from a feed as of this moment.
    pub(super) fn matters_after(&self, as_of: Timestamp) -> bool {
        self.stands_alone || self.changes.iter().any(|(time, _)| *time > as_of)
    }

    pub(super) fn stands_alone(&self) -> bool {
        self.stands_alone
    }

    /// What a product of a feed as of this moment has become.
    pub(super) fn replay(&self, of_feed: Option<Gift>, as_of: Timestamp) -> Option<Gift> {
        let as_of = if self.stands_alone && of_feed.is_none() { Timestamp::MIN } else { as_of };
        let newer =
            |wanted: Option<(&str, bool)>| self.of(wanted).filter(|(time, _)| *time > as_of).map(|(_, change)| change);
        let mut gift = match newer(None) {
            Some(Change::Upsert(gift)) => (**gift).clone(),
            Some(_) => return None,
            None => of_feed?,
        };
        for variant in &mut gift.variants {
            let changes = [false, true].map(|is_price| newer(Some((&variant.id.0, is_price))));
            changes.into_iter().flatten().for_each(|change| apply(change, variant));
        }
        Some(gift)
    }

    pub(super) fn forget_until(&mut self, moment: Timestamp) {
        self.changes.retain(|(time, _)| self.stands_alone || *time > moment);
    }

    pub(super) fn updates<'a>(&'a self, id: &'a GiftId) -> impl Iterator<Item = Update> + 'a {
        self.changes.iter().map(|(time, change)| Update {
            time: *time,
            gift_id: id.clone(),
            stands_alone: self.stands_alone && target(change).is_none(),
            change: change.clone(),
        })
    }
}
