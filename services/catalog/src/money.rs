//! Exact amounts of money.

use std::fmt;
use std::str::FromStr;

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};
use serde::{Deserialize, Serialize};

/// An ISO 4217 currency.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub const USD: Self = Self(iso_currency::Currency::USD);
    pub const EUR: Self = Self(iso_currency::Currency::EUR);
    pub const UAH: Self = Self(iso_currency::Currency::UAH);

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    /// Digits after the decimal mark in everyday prices.
    pub fn decimals(self) -> u32 {
        self.0.exponent().map_or(2, u32::from)
    }

    pub fn uses_symbol(self, symbol: &str) -> bool {
        match symbol {
            "¥" => matches!(self.code(), "JPY" | "CNY"),
            "kr" => matches!(self.code(), "SEK" | "NOK" | "DKK" | "ISK"),
            "rs" => matches!(self.code(), "INR" | "PKR" | "LKR" | "NPR" | "MUR" | "SCR"),
            _ => self.0.symbol().symbol.to_lowercase().contains(symbol),
        }
    }
}

impl FromStr for Currency {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let code = text.trim().to_ascii_uppercase();
        // YML feeds still use the rouble's code from before 1998.
        iso_currency::Currency::from_code(if code == "RUR" { "RUB" } else { &code })
            .map(Self)
            .ok_or_else(|| format!("{:?} is not a currency; use an ISO 4217 code such as USD", crate::clip(text, 40)))
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.code())
    }
}

impl Ord for Currency {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.code().cmp(other.code())
    }
}

impl PartialOrd for Currency {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Currency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// An exact amount in a currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Money {
    pub amount: Decimal,
    pub currency: Currency,
}

impl Money {
    /// The highest price that a product may have, in its own currency or the catalog's.
    pub const MAX_PRICE: u64 = 100_000_000_000;

    pub fn new(amount: Decimal, currency: Currency) -> Self {
        Self { amount, currency }
    }

    /// Rounds to the currency's smallest everyday unit.
    pub fn rounded(self, strategy: RoundingStrategy) -> Self {
        Self { amount: self.amount.round_dp_with_strategy(self.currency.decimals(), strategy), ..self }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = self.amount.normalize();
        let decimals = amount.scale().max(self.currency.decimals()) as usize;
        write!(out, "{amount:.decimals$} {}", self.currency)
    }
}

/// A price in hundred-millionths of the catalog currency: what the index orders and compares.
///
/// Prices and budgets are rounded to it in the same way, so equal amounts in one currency have equal keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PriceKey(pub u64);

impl PriceKey {
    pub const MAX: Self = Self(u64::MAX);

    pub(crate) fn of(amount: Decimal) -> Self {
        amount
            .checked_mul(Decimal::from(100_000_000))
            .and_then(|scaled| scaled.round().to_u64())
            .map_or(Self::MAX, Self)
    }

    /// The amount in the catalog currency.
    pub fn amount(self) -> Decimal {
        Decimal::from_i128_with_scale(self.0.into(), 8).normalize()
    }

    pub fn times(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor) as u64)
    }
}
