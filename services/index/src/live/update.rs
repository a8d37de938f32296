//! Live updates, and what a product becomes under them. Their JSON is the journal's format, so a field may be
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Upsert(Box<Gift>),
    Delete,
    Stock { variant_id: VariantId, stock: Option<u32> },
    Price { variant_id: VariantId, price: Money, list_price: Option<Decimal>, sale: Option<Sale> },
}

impl Change {
    /// Whether an earlier change no longer matters after this one.
    fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Upsert(_) | Self::Delete, _) => true,
            (Self::Stock { variant_id: one, .. }, Self::Stock { variant_id: other, .. })
            | (Self::Price { variant_id: one, .. }, Self::Price { variant_id: other, .. }) => one == other,
            _ => false,
        }
    }

    pub(super) fn apply(&self, product: &mut Option<Gift>) {
        let mut variants = product.iter_mut().flat_map(|gift| &mut gift.variants);
        match self {
            Self::Upsert(gift) => *product = Some((**gift).clone()),
            Self::Delete => *product = None,
            Self::Stock { variant_id, stock } => {
                variants.filter(|variant| variant.id == *variant_id).for_each(|variant| variant.stock = *stock);
            }
            Self::Price { variant_id, price, list_price, sale } => {
                if let Some(variant) = variants.find(|variant| variant.id == *variant_id) {
                    (variant.price, variant.list_price, variant.sale) = (*price, *list_price, sale.clone());
                }
            }
        }
    }
}

/// The changes to one product that still matter, in order of their time and then of their arrival.
#[derive(Clone, Default)]
pub(super) struct History(Vec<(Timestamp, Change)>);

impl History {
    pub(super) fn insert(&mut self, time: Timestamp, change: Change) {
        if self.0.iter().any(|(later, other)| *later > time && other.replaces(&change)) {
            return;
        }
        self.0.retain(|(earlier, other)| *earlier > time || !change.replaces(other));
        // Most products have one change, and there may be millions of them.
        self.0.reserve_exact(1);
        self.0.insert(self.0.partition_point(|(earlier, _)| *earlier <= time), (time, change));
    }

    /// The changes that a feed as of this moment does not show yet.
    pub(super) fn after(&self, as_of: Timestamp) -> &[(Timestamp, Change)] {
        &self.0[self.0.partition_point(|(time, _)| *time <= as_of)..]
    }

    pub(super) fn forget_until(&mut self, moment: Timestamp) {
        self.0.retain(|(time, _)| *time > moment);
    }
}
