//! An order, and what can go wrong with one.

use giftgenius_catalog::{GiftId, IdOwner, Money, VariantId};
use giftgenius_database::DatabaseError;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    AwaitingPayment,
    Paid,
    Cancelled,
    Expired,
}

impl Status {
    const ALL: [Self; 4] = [Self::AwaitingPayment, Self::Paid, Self::Cancelled, Self::Expired];

    pub fn as_str(self) -> &'static str {
        ["awaiting_payment", "paid", "cancelled", "expired"][self as usize]
    }

    pub(crate) fn of_str(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.as_str() == text)
    }
}

/// Stored as JSON and sent in webhooks, so a field may be added, with a default, but never renamed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub gift_id: GiftId,
    pub variant_id: VariantId,
    pub title: String,
    pub quantity: u32,
    pub unit_price: Money,
    /// The number by which the shop's cart knows the variant.
    #[serde(skip)]
    pub cart_number: Option<(IdOwner, u64)>,
    #[serde(skip)]
    pub page: Option<String>,
}

/// An order whose stock and prices have been checked. It has no `Debug`, which keeps the address out of logs.
pub struct NewOrder {
    pub lines: Vec<Line>,
    pub total: Money,
    pub delivery_email: Option<String>,
    pub message: Option<String>,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Order {
    pub id: String,
    pub status: Status,
    pub lines: Vec<Line>,
    pub total: Money,
    pub checkout_url: Option<String>,
    pub delivery_email: Option<String>,
    pub message: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OrderError {
    #[error("this idempotencyKey was used for a different order; send a new key, or the first order's arguments")]
    KeyReused,
    #[error("there is no such order")]
    NotFound,
    #[error("the order is cancelled, which is final")]
    Closed,
    #[error("page_token is not from this listing; pass on the last next_page_token with the same status")]
    BadPageToken,
    #[error("{0}")]
    Setting(String),
    #[error("there is no such webhook; it may have been delivered since")]
    NoWebhook,
    #[error(transparent)]
    Database(#[from] DatabaseError),
}

impl From<sqlx::Error> for OrderError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error.into())
    }
}
