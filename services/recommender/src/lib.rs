//! Rules, ranking and reasons. A [`Recommender`] answers from one snapshot of the index.

mod answer;
mod browse;
mod choices;
mod corrections;
mod coverage;
mod delivery;
mod error;
mod explain;
pub mod limits;
mod ordering;
mod profile;
mod ranking;
mod request;
mod settings;
mod suggestions;
mod wording;

use giftgenius_index::{Entry, IndexError, ProductRef, Snapshot};

pub use crate::answer::{Answer, Item, Relaxation};
pub use crate::browse::{Shelf, Sought};
pub use crate::choices::{Choice, Choices};
pub use crate::coverage::{ANY_PRICE, Coverage, CoverageRow, Heat, Unclaimed, round_numbers};
pub use crate::delivery::Estimate;
use crate::error::gift_not_found;
pub use crate::error::{RecommendError, Result, unreadable};
pub use crate::explain::{Appearance, Explanation, Opinion};
pub use crate::ordering::{WantedLine, check_email};
pub use crate::profile::Profile;
pub use crate::request::{Budget, Delivery, Filters, Recipient, RecommendRequest, SimilarRequest};
pub use crate::settings::Settings;
pub use crate::suggestions::Suggestion;

/// One shop's settings and one state of its catalog.
#[derive(Clone, Copy)]
pub struct Recommender<'a> {
    pub snapshot: &'a Snapshot,
    pub settings: &'a Settings,
}

impl Recommender<'_> {
    /// A gift that shoppers may see, by its own or a variant's id.
    pub fn find(&self, id: &str) -> Result<(ProductRef, Entry)> {
        self.find_with(id, Snapshot::entry)
    }

    fn find_with(
        &self,
        id: &str,
        read: fn(&Snapshot, ProductRef) -> Result<Entry, IndexError>,
    ) -> Result<(ProductRef, Entry)> {
        limits::check_id("gift_id", id)?;
        let Some(at) = self.snapshot.locate(id) else {
            limits::check_length("gift_id", id, limits::MAX_VALUE_CHARS)?;
            return Err(gift_not_found(id));
        };
        let entry = read(self.snapshot, at).map_err(unreadable)?;
        let is_withheld = self.settings.withholds(&giftgenius_index::Facts::of(&entry.gift, &entry.tags));
        if is_withheld || self.snapshot.corrections().hides(&entry.gift.id) {
            Err(gift_not_found(id))
        } else {
            Ok((at, entry))
        }
    }
}
