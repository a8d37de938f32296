//! Why a request gets no answer. Each message is for whoever asked, and names the fix.

use giftgenius_index::IndexError;

use crate::limits::quoted;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecommendError {
    /// `field` is a path such as `filters.exclude_ids`.
    #[error("{message}")]
    Invalid { field: String, message: String },
    #[error("{0}")]
    CurrencyUnsupported(String),
    #[error("{0}")]
    GiftNotFound(String),
    #[error("{0}")]
    OutOfStock(String),
    #[error("{0}")]
    PriceChanged(String),
    #[error("{0}")]
    RegionUnavailable(String),
    #[error("this shop has no shipping table; see its site for delivery")]
    NoShippingTable,
    #[error("the catalog cannot be read just now; try again shortly")]
    Unreadable,
}

pub type Result<T, E = RecommendError> = std::result::Result<T, E>;

/// The cause goes to the log, since a caller's message holds no internals.
pub fn unreadable(error: IndexError) -> RecommendError {
    tracing::error!(%error, "cannot read the index");
    RecommendError::Unreadable
}

pub(crate) fn gift_not_found(id: &str) -> RecommendError {
    RecommendError::GiftNotFound(format!("no gift has the id {}; use an id from an earlier answer", quoted(id)))
}
