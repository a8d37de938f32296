//! Live updates. Their JSON is the journal's format, so a field may be
//! added, with a default, but never renamed.

use giftgenius_catalog::{Gift, GiftId, Money, Sale, VariantId};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// A change to one product, as of one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Update {
    pub time: Timestamp,
    pub gift_id: GiftId,
    pub change: Change,
    /// An upsert of a product that no feed has. A feed that lacks it does not remove it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stands_alone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Upsert(Box<Gift>),
    Delete,
    Stock { variant_id: VariantId, stock: Option<u32> },
    Price { variant_id: VariantId, price: Money, list_price: Option<Decimal>, sale: Option<Sale> },
}
