//! Checks a request's values. Messages name fields as JSON spells them, which is how tools' callers know them.

use std::ops::RangeInclusive;

use giftgenius_catalog::{Currency, Gift, Rates, clip};

use crate::{RecommendError, Result};

pub const MAX_VALUES: usize = 32;
pub const MAX_VALUE_CHARS: usize = 200;
pub const QUANTITIES: RangeInclusive<i32> = 1..=10_000;
pub const MAX_DAYS: u16 = 365;

/// A caller's text, short enough for a message.
pub fn quoted(text: &str) -> String {
    let shown = clip(text, 80);
    format!("\"{}{}\"", shown.replace(char::is_control, " "), if shown.len() < text.len() { "…" } else { "" })
}

/// `filters.exclude_ids` as `excludeIds`.
fn json_name(field: &str) -> String {
    let mut words = field.trim_start_matches("filters.").trim_start_matches("lines.").split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

/// A refusal whose message starts with the field's name.
pub fn refuse(field: &str, fault_and_fix: impl std::fmt::Display) -> RecommendError {
    RecommendError::Invalid { field: field.to_owned(), message: format!("{} {fault_and_fix}", json_name(field)) }
}

pub fn check_length(field: &str, text: &str, most: usize) -> Result<()> {
    if clip(text, most).len() == text.len() {
        return Ok(());
    }
    Err(refuse(field, format!("has a value of over {most} characters, {}; shorten it", quoted(text))))
}

pub fn check_count(field: &str, count: usize, most: usize) -> Result<()> {
    if count > most { Err(refuse(field, format!("has {count} values; send at most {most}"))) } else { Ok(()) }
}

pub fn check_values(field: &str, values: &[String]) -> Result<()> {
    check_count(field, values.len(), MAX_VALUES)?;
    values.iter().try_for_each(|value| check_length(field, value, MAX_VALUE_CHARS))
}

/// Ids come from the shop's feed, which may make them longer than other values.
pub fn check_id(field: &str, id: &str) -> Result<()> {
    if id.is_empty() {
        return Err(refuse(field, "is missing; give the id of a gift"));
    }
    check_length(field, id, Gift::MAX_ID_BYTES)
}

pub fn check_range<T: TryFrom<i32>>(field: &str, value: i32, range: RangeInclusive<i32>) -> Result<T> {
    let fitting = range.contains(&value).then(|| T::try_from(value).ok()).flatten();
    fitting.ok_or_else(|| refuse(field, format!("is {value}; give a number from {} to {}", range.start(), range.end())))
}

pub fn unsupported_currency(field: &str, code: &str, rates: &Rates) -> RecommendError {
    let known: Vec<&str> = rates.currencies().map(Currency::code).collect();
    let message = format!("{field} is {}, for which the shop has no rate; use {}", quoted(code), known.join(", "));
    RecommendError::CurrencyUnsupported(message)
}
