//! Every live update that still matters, in memory.

use foldhash::{HashMap, HashSet};
use giftgenius_catalog::{Gift, GiftId};
use jiff::Timestamp;

use super::update::{Change, History, Update};

#[derive(Default)]
pub(super) struct Ledger {
    histories: HashMap<GiftId, History>,
    /// Products whose newest change the current snapshot does not show yet.
    pub(super) unshown: HashSet<GiftId>,
    /// The variants of gifts that were upserted among those, so that they can be named at once.
    unshown_variants: HashMap<String, GiftId>,
}

impl Ledger {
    pub(super) fn insert(&mut self, update: Update) {
        if let Change::Upsert(gift) = &update.change {
            let variants = gift.variants.iter().filter(|variant| variant.id.0 != gift.id.0);
            self.unshown_variants.extend(variants.map(|variant| (variant.id.0.clone(), gift.id.clone())));
        }
        self.unshown.insert(update.gift_id.clone());
        self.histories.entry(update.gift_id).or_default().insert(update.time, update.change);
    }

    pub(super) fn owner_of_unshown(&self, variant_id: &str) -> Option<&GiftId> {
        self.unshown_variants.get(variant_id)
    }

    /// Called once a snapshot shows these products.
    pub(super) fn mark_shown(&mut self, shown: &HashSet<GiftId>) {
        self.unshown_variants.retain(|_, owner| !shown.contains(owner) || self.unshown.contains(owner));
        self.unshown_variants.shrink_to(1_024);
    }

    /// The products that differ from a feed as of this moment.
    pub(super) fn changed_after(&self, as_of: Timestamp) -> HashSet<GiftId> {
        self.histories
            .iter()
            .filter(|(_, history)| !history.after(as_of).is_empty())
            .map(|(id, _)| id.clone())
            .collect()
    }

    /// What a product of a feed as of this moment has become.
    pub(super) fn replay(&self, id: &GiftId, mut product: Option<Gift>, as_of: Timestamp) -> Option<Gift> {
        let changes = self.histories.get(id).map_or(&[][..], |history| history.after(as_of));
        changes.iter().for_each(|(_, change)| change.apply(&mut product));
        product
    }

    pub(super) fn forget_until(&mut self, moment: Timestamp) {
        self.histories.retain(|_, history| {
            history.forget_until(moment);
            !history.after(Timestamp::MIN).is_empty()
        });
    }

    pub(super) fn updates(&self) -> impl Iterator<Item = Update> {
        self.histories.iter().flat_map(|(id, history)| {
            let changes = history.after(Timestamp::MIN).iter();
            changes.map(|(time, change)| Update { time: *time, gift_id: id.clone(), change: change.clone() })
        })
    }
}
