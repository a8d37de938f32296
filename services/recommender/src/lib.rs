//! Ranking, reasons and the gRPC services.
//!
//! A [`Recommender`] answers from one snapshot of the index, with domain types. [`grpc`] is a shell around it.

mod answer;
mod coverage;
mod delivery;
mod demand;
mod explain;
pub mod grpc;
mod ordering;
mod profile;
mod ranking;
mod request;
mod settings;
mod suggestions;
mod wording;

use giftgenius_index::{Entry, IndexError, ProductRef, Snapshot};
use giftgenius_proto::{ErrorCode, Failure};

pub use crate::answer::{Answer, Item, Relaxation};
pub use crate::coverage::{Coverage, CoverageRow, Unclaimed};
pub use crate::demand::{Demand, Miss};
pub use crate::explain::{Appearance, Explanation, Opinion};
pub use crate::request::{Budget, Delivery, Filters, Recipient, RecommendRequest, SimilarRequest};
pub use crate::settings::Settings;
pub use crate::suggestions::Suggestion;

type Result<T, E = Failure> = std::result::Result<T, E>;

/// One shop's settings and one state of its catalog.
#[derive(Clone, Copy)]
pub struct Recommender<'a> {
    pub snapshot: &'a Snapshot,
    pub settings: &'a Settings,
}

/// The cause goes to the log, since a caller's message holds no internals.
fn unreadable(error: IndexError) -> Failure {
    tracing::error!(%error, "cannot read the index");
    Failure::new(ErrorCode::ServiceUnavailable, "the catalog cannot be read just now; try again shortly")
}

fn gift_not_found(id: &str) -> Failure {
    let message = format!("no gift has the id {}; use an id from an earlier answer", request::quoted(id));
    Failure::new(ErrorCode::GiftNotFound, message)
}

impl Recommender<'_> {
    /// A gift that shoppers may see, by its own or a variant's id.
    fn find(&self, id: &str) -> Result<(ProductRef, Entry)> {
        request::check_id("gift_id", id)?;
        let Some(at) = self.snapshot.locate(id) else {
            request::check_length("gift_id", id, request::MAX_VALUE_CHARS)?;
            return Err(gift_not_found(id));
        };
        let entry = self.snapshot.entry(at).map_err(unreadable)?;
        let is_withheld = self.settings.withholds(&giftgenius_index::Facts::of(&entry.gift, &entry.tags));
        if is_withheld { Err(gift_not_found(id)) } else { Ok((at, entry)) }
    }
}
