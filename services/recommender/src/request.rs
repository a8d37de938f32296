//! What can be asked.

use std::ops::RangeInclusive;

use giftgenius_catalog::{Country, Currency, Gender, Money, PriceKey, Rates};
use giftgenius_taxonomy::Relationship;
use rust_decimal::Decimal;

use crate::Result;
use crate::limits::{refuse, unsupported_currency};

/// What one item may cost, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub(crate) min: Decimal,
    pub(crate) max: Decimal,
    pub(crate) currency: Currency,
}

impl Budget {
    pub fn new(min: Decimal, max: Decimal, currency: Currency) -> Result<Self> {
        for (field, amount) in [("budget.min", min), ("budget.max", max)] {
            if amount < Decimal::ZERO {
                return Err(refuse(field, format!("is {amount}; give 0 or more")));
            }
        }
        if min > max {
            return Err(refuse("budget.min", format!("is {min}, above budget.max, which is {max}; swap them")));
        }
        Ok(Self { min: min.normalize(), max: max.normalize(), currency })
    }

    pub fn min(self) -> Money {
        Money::new(self.min, self.currency)
    }

    pub fn max(self) -> Money {
        Money::new(self.max, self.currency)
    }

    pub(crate) fn keys(self, rates: &Rates) -> Result<RangeInclusive<PriceKey>> {
        let key = |amount| rates.key(Money::new(amount, self.currency));
        let keys = key(self.min).zip(key(self.max)).map(|(min, max)| min..=max);
        keys.ok_or_else(|| unsupported_currency("budget.currency", self.currency.code(), rates))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipient {
    /// In whole years.
    pub age: Option<u16>,
    pub relationship: Option<Relationship>,
    pub gender: Option<Gender>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Delivery {
    #[default]
    Any,
    /// What needs no shipping.
    Digital,
    Physical,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filters {
    pub recipient: Recipient,
    pub require: Vec<String>,
    pub avoid: Vec<String>,
    pub exclude_ids: Vec<String>,
    pub delivery: Delivery,
    pub quantity: Option<u32>,
    pub country: Option<Country>,
    pub arrive_within_days: Option<u16>,
}

#[derive(Clone, Debug, Default)]
pub struct RecommendRequest {
    pub segments: Vec<String>,
    pub budget: Option<Budget>,
    pub locale: String,
    pub occasion: String,
    pub filters: Filters,
    /// 7 by default.
    pub limit: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct SimilarRequest {
    pub gift_id: String,
    pub budget: Option<Budget>,
    pub locale: String,
    pub cheaper: bool,
    pub filters: Filters,
    /// 5 by default.
    pub limit: Option<usize>,
}
