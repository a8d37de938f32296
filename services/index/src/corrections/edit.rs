//! One entry of the corrections' log. It is stored, so a field may be added, with a default, but never renamed.

use std::sync::Arc;

use giftgenius_catalog::{Campaign, Correction, GiftId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A value that an edit changes. `None` is no correction, or no campaign.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amendment<Id, T> {
    pub id: Id,
    pub before: Option<Arc<T>>,
    pub after: Option<Arc<T>>,
}

/// Changes that are made, and undone, together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    pub time: Timestamp,
    pub note: String,
    pub gifts: Vec<Amendment<GiftId, Correction>>,
    /// A campaign's id is the number of the edit that began it.
    pub campaigns: Vec<Amendment<u64, Campaign>>,
}
