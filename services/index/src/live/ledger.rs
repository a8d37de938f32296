//! Every live update that still matters, in memory.

use foldhash::{HashMap, HashSet};
use giftgenius_catalog::{Gift, GiftId};
use jiff::Timestamp;

use super::history::History;
use super::update::{Change, Update};
use crate::generation::manifest::Recipe;

#[derive(Default)]
pub(super) struct Ledger {
    histories: HashMap<GiftId, History>,
    /// Products whose newest change the current snapshot does not show yet.
    pub(super) unshown: HashSet<GiftId>,
    /// The variants of gifts that were upserted among those, so that they can be named at once.
    unshown_variants: HashMap<String, GiftId>,
    unshown_skus: HashMap<String, Vec<GiftId>>,
}

impl Ledger {
    pub(super) fn insert(&mut self, update: Update) {
        if let Change::Upsert(gift) = &update.change {
            let variants = gift.variants.iter().filter(|variant| variant.id.0 != gift.id.0);
            self.unshown_variants.extend(variants.map(|variant| (variant.id.0.clone(), gift.id.clone())));
            for sku in gift.variants.iter().flat_map(|variant| variant.codes()) {
                self.unshown_skus.entry(sku.to_owned()).or_default().push(gift.id.clone());
            }
        }
        self.unshown.insert(update.gift_id.clone());
        self.histories.entry(update.gift_id.clone()).or_default().insert(update);
    }

    pub(super) fn unshown_with_sku(&self, sku: &str) -> Vec<GiftId> {
        self.unshown_skus.get(sku).cloned().unwrap_or_default()
    }

    pub(super) fn owner_of_unshown(&self, variant_id: &str) -> Option<&GiftId> {
        self.unshown_variants.get(variant_id)
    }

    /// Called once a snapshot shows these products.
    pub(super) fn mark_shown(&mut self, shown: &HashSet<GiftId>) {
        let is_unshown = |owner: &GiftId| !shown.contains(owner) || self.unshown.contains(owner);
        self.unshown_variants.retain(|_, owner| is_unshown(owner));
        self.unshown_variants.shrink_to(1_024);
        self.unshown_skus.retain(|_, owners| owners.iter().any(is_unshown));
        self.unshown_skus.shrink_to(1_024);
    }

    /// The products that may differ from a feed as of this moment.
    pub(super) fn changed_after(&self, as_of: Timestamp) -> HashSet<GiftId> {
        self.histories.iter().filter(|(_, history)| history.matters_after(as_of)).map(|(id, _)| id.clone()).collect()
    }

    pub(super) fn updates_of(&self, id: &GiftId) -> Vec<Update> {
        self.histories.get(id).map(|history| history.updates(id).collect()).unwrap_or_default()
    }

    pub(super) fn knows(&self, id: &GiftId) -> bool {
        self.histories.contains_key(id)
    }

    /// The time of the newest change that this one competes with.
    pub(super) fn rival(&self, id: &GiftId, change: &Change) -> Option<Timestamp> {
        self.histories.get(id)?.rival(change)
    }

    /// What a generation's product, or the lack of one, has become.
    pub(super) fn replay(&self, id: &GiftId, of_feed: Option<Gift>, recipe: &Recipe) -> Option<Gift> {
        let Some(history) = self.histories.get(id) else { return of_feed };
        let as_of = recipe.time_of(of_feed.as_ref());
        history.replay(of_feed, as_of).filter(|gift| !recipe.hide.iter().any(|name| gift.is_named(name)))
    }

    /// The updates of the products that stood alone until a feed had them, as ordinary ones.
    pub(super) fn handed_over(&self, is_in_feed: impl Fn(&GiftId) -> bool) -> Vec<Update> {
        let taken = self.histories.iter().filter(|(id, history)| history.stands_alone() && is_in_feed(id));
        taken
            .flat_map(|(id, history)| history.updates(id))
            .map(|update| Update { stands_alone: false, ..update })
            .collect()
    }

    pub(super) fn forget_until(&mut self, moment: Timestamp) {
        self.histories.retain(|_, history| {
            history.forget_until(moment);
            history.matters_after(Timestamp::MIN)
        });
    }

    pub(super) fn updates(&self) -> impl Iterator<Item = Update> {
        self.histories.iter().flat_map(|(id, history)| history.updates(id))
    }
}
