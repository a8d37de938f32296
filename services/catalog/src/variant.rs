//! What can be bought of a product. It is stored with its gift, so a field may be added but never renamed.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Money;

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// The shop's id of one variant of a product.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VariantId(pub String);

impl fmt::Display for VariantId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Whose cart knows a variant by its id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IdOwner {
    /// The shop chose the id, so it is for whichever checkout the shop names.
    #[default]
    Shop,
    Shopify,
    WooCommerce,
    Nobody,
}

/// One thing that can be bought.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub id: VariantId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub id_owner: IdOwner,
    /// What a warehouse calls it, where that is not its id. Others may have the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sku: Option<String>,
    /// What a platform's webhooks call it and its product.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// Names and values, such as `Size` and `M`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<(String, String)>,
    /// The price outside a sale.
    pub price: Money,
    /// A former price that the shop shows struck out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list_price: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sale: Option<Sale>,
    /// How many can be sold, or `None` for as many as are asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stock: Option<u32>,
    /// The most that one order may have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_quantity: Option<u32>,
    /// Days until dispatch, once it is released.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lead_days: u16,
    /// Nothing ships before this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub released: Option<Timestamp>,
    /// Nothing is sold from this on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Timestamp>,
    /// Its own page, where that is not the product's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A lower price from `starts` until just before `ends`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sale {
    pub price: Decimal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends: Option<Timestamp>,
}

/// What a variant costs at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub price: Money,
    /// A higher price to show beside it.
    pub list_price: Option<Money>,
}

impl Variant {
    pub fn new(id: impl Into<String>, price: Money) -> Self {
        let id = VariantId(id.into());
        let (id_owner, sku, aliases, options, list_price, sale, url) = Default::default();
        let (stock, max_quantity, lead_days, released, expires) = Default::default();
        Self {
            id,
            id_owner,
            sku,
            aliases,
            options,
            price,
            list_price,
            sale,
            stock,
            max_quantity,
            lead_days,
            released,
            expires,
            url,
        }
    }

    /// Its SKU and its aliases, which are looked up alike.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.sku.iter().chain(&self.aliases).map(String::as_str)
    }

    pub fn offer(&self, now: Timestamp) -> Offer {
        let running = |sale: &&Sale| sale.starts.is_none_or(|at| at <= now) && sale.ends.is_none_or(|at| now < at);
        let paid =
            self.sale.as_ref().filter(running).map_or(self.price.amount, |sale| sale.price.min(self.price.amount));
        let listed = self.list_price.unwrap_or_default().max(self.price.amount);
        let money = |amount| Money::new(amount, self.price.currency);
        Offer { price: money(paid), list_price: (listed > paid).then(|| money(listed)) }
    }

    /// How many one order can have now, or `None` for any number.
    pub fn supply(&self) -> Option<u32> {
        let expired = self.expires.filter(|moment| *moment <= Timestamp::now()).map(|_| 0);
        [self.stock, self.max_quantity, expired].into_iter().flatten().min()
    }

    pub fn has_stock(&self, quantity: u32) -> bool {
        self.supply().is_none_or(|count| count >= quantity)
    }

    /// A part of a day counts as one.
    pub fn days_to_release(&self, now: Timestamp) -> u16 {
        let wait = self.released.map_or(0, |moment| moment.duration_since(now).as_nanos().max(0));
        wait.unsigned_abs().div_ceil(DAY.as_nanos().unsigned_abs()).try_into().unwrap_or(u16::MAX)
    }

    pub fn days_to_dispatch(&self, now: Timestamp) -> u16 {
        self.lead_days.saturating_add(self.days_to_release(now))
    }

    pub(crate) fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        let later_days = i32::from(self.days_to_release(now).saturating_sub(1));
        let one_day_nearer = self.released.and_then(|moment| moment.checked_sub(DAY * later_days).ok());
        let sale = self.sale.iter().flat_map(|sale| [sale.starts, sale.ends]);
        sale.chain([self.expires, one_day_nearer]).flatten().filter(|moment| *moment > now).min()
    }

    /// The number that a cart link needs, and whose it is.
    pub fn cart_number(&self) -> Option<(IdOwner, u64)> {
        let number = self.id.0.parse().ok().filter(|number: &u64| number.to_string() == self.id.0);
        number.filter(|_| self.id_owner != IdOwner::Nobody).map(|number| (self.id_owner, number))
    }

    /// Its options' values, as in `M / Red`.
    pub fn option_values(&self) -> String {
        self.options.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" / ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Currency;

    #[test]
    fn the_wait_for_a_release_shortens_day_by_day() {
        let at = |text: &str| text.parse::<Timestamp>().unwrap();
        let plain = Variant::new("kite", Money::new(9.into(), Currency::USD));
        let variant = Variant { lead_days: 2, released: Some(at("2030-05-10T00:00Z")), ..plain };
        let seen = |now| (variant.days_to_dispatch(at(now)), variant.next_change(at(now)));
        assert_eq!(seen("2030-05-07T12:00Z"), (5, Some(at("2030-05-08T00:00Z"))));
        assert_eq!(seen("2030-05-08T00:00Z"), (4, Some(at("2030-05-09T00:00Z"))));
        assert_eq!(seen("2030-05-10T00:00Z"), (2, None));
    }
}
