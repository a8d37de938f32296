//! What can be asked, and its limits. Messages name fields as JSON spells them, which is how tools' callers know them.

use std::ops::RangeInclusive;

use giftgenius_catalog::{Country, Currency, Gender, Gift, Money, PriceKey, Rates, clip};
use giftgenius_proto::{ErrorCode, Failure};
use giftgenius_taxonomy::Relationship;
use rust_decimal::Decimal;

use crate::Result;

pub(crate) const MAX_VALUES: usize = 32;
pub(crate) const MAX_VALUE_CHARS: usize = 200;
pub(crate) const QUANTITIES: RangeInclusive<i32> = 1..=10_000;
pub(crate) const MAX_DAYS: u16 = 365;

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
                return Err(Failure::invalid(field, format!("{field} is {amount}; give 0 or more")));
            }
        }
        if min > max {
            let message = format!("budget.min is {min}, above budget.max, which is {max}; swap them");
            return Err(Failure::invalid("budget.min", message));
        }
        Ok(Self { min: min.normalize(), max: max.normalize(), currency })
    }

    pub(crate) fn keys(self, rates: &Rates) -> Result<RangeInclusive<PriceKey>> {
        let key = |amount| rates.key(Money::new(amount, self.currency));
        let keys = key(self.min).zip(key(self.max)).map(|(min, max)| min..=max);
        keys.ok_or_else(|| unsupported_currency("budget.currency", self.currency.code(), rates))
    }
}

pub(crate) fn unsupported_currency(field: &str, code: &str, rates: &Rates) -> Failure {
    let known: Vec<&str> = rates.currencies().map(Currency::code).collect();
    let message = format!("{field} is {}, for which the shop has no rate; use {}", quoted(code), known.join(", "));
    Failure::new(ErrorCode::CurrencyUnsupported, message)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipient {
    /// In whole years.
    pub age: Option<u16>,
    pub relationship: Option<Relationship>,
    pub gender: Option<Gender>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// A caller's text, short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    let shown = clip(text, 80);
    format!("\"{}{}\"", shown.replace(char::is_control, " "), if shown.len() < text.len() { "…" } else { "" })
}

/// `filters.exclude_ids` as `excludeIds`.
pub(crate) fn json_name(field: &str) -> String {
    let mut words = field.trim_start_matches("filters.").trim_start_matches("lines.").split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

/// A refusal whose message starts with the field's name.
pub(crate) fn refuse(field: &str, fault_and_fix: impl std::fmt::Display) -> Failure {
    Failure::invalid(field, format!("{} {fault_and_fix}", json_name(field)))
}

pub(crate) fn check_length(field: &str, text: &str, most: usize) -> Result<()> {
    if clip(text, most).len() == text.len() {
        return Ok(());
    }
    Err(refuse(field, format!("has a value of over {most} characters, {}; shorten it", quoted(text))))
}

pub(crate) fn check_count(field: &str, count: usize, most: usize) -> Result<()> {
    if count > most { Err(refuse(field, format!("has {count} values; send at most {most}"))) } else { Ok(()) }
}

pub(crate) fn check_values(field: &str, values: &[String]) -> Result<()> {
    check_count(field, values.len(), MAX_VALUES)?;
    values.iter().try_for_each(|value| check_length(field, value, MAX_VALUE_CHARS))
}

/// Ids come from the shop's feed, which may make them longer than other values.
pub(crate) fn check_id(field: &str, id: &str) -> Result<()> {
    if id.is_empty() {
        return Err(refuse(field, "is missing; give the id of a gift"));
    }
    check_length(field, id, Gift::MAX_ID_BYTES)
}

pub(crate) fn check_range<T: TryFrom<i32>>(field: &str, value: i32, range: RangeInclusive<i32>) -> Result<T> {
    let fitting = range.contains(&value).then(|| T::try_from(value).ok()).flatten();
    fitting.ok_or_else(|| refuse(field, format!("is {value}; give a number from {} to {}", range.start(), range.end())))
}
