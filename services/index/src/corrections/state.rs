//! What the corrections' log adds up to.

use std::collections::BTreeMap;
use std::sync::Arc;

use giftgenius_catalog::{Campaign, Correction, GiftId};

use super::edit::{Amendment, Edit};

/// Values by id, each with the number of the last edit that changed or removed it.
#[derive(Clone)]
pub struct Register<Id, T>(BTreeMap<Id, (u64, Option<Arc<T>>)>);

impl<Id, T> Default for Register<Id, T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Id: Ord + Clone, T: PartialEq> Register<Id, T> {
    pub fn get(&self, id: &Id) -> Option<&Arc<T>> {
        self.0.get(id)?.1.as_ref()
    }

    /// 0 if no edit has changed it.
    pub fn revision(&self, id: &Id) -> u64 {
        self.0.get(id).map_or(0, |(revision, _)| *revision)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Id, &Arc<T>)> {
        self.0.iter().filter_map(|(id, (_, value))| Some((id, value.as_ref()?)))
    }

    /// `None` if it has this value already.
    pub fn amendment(&self, id: Id, after: Option<Arc<T>>) -> Option<Amendment<Id, T>> {
        let before = self.get(&id).cloned();
        (before != after).then_some(Amendment { id, before, after })
    }

    pub(crate) fn changed_after(&self, revision: u64) -> impl Iterator<Item = &Id> {
        self.0.iter().filter(move |(_, (own, _))| *own > revision).map(|(id, _)| id)
    }

    fn apply(&mut self, number: u64, amendments: &[Amendment<Id, T>]) {
        self.0.extend(amendments.iter().map(|one| (one.id.clone(), (number, one.after.clone()))));
    }
}

#[derive(Clone, Default)]
pub struct Corrections {
    /// The number of the last edit.
    pub revision: u64,
    pub gifts: Register<GiftId, Correction>,
    pub campaigns: Register<u64, Campaign>,
}

impl Corrections {
    /// Whether the staff have hidden it. It is then never found, but can be located.
    pub fn hides(&self, id: &GiftId) -> bool {
        self.gifts.get(id).is_some_and(|correction| correction.hide)
    }

    pub(crate) fn apply(&mut self, edit: &Edit) {
        self.revision += 1;
        self.gifts.apply(self.revision, &edit.gifts);
        self.campaigns.apply(self.revision, &edit.campaigns);
    }
}
