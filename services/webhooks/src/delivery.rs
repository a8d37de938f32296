//! A webhook whose signature is right, and the ways in which it ends.

use giftgenius_catalog::Currency;
use giftgenius_index::IndexError;
use giftgenius_orders::OrderError;
use giftgenius_server::Service;
use http::HeaderMap;
use jiff::Timestamp;
use serde_json::Value;

pub(crate) struct Delivery<'a> {
    pub(crate) service: &'a Service,
    /// That of the shop's prices, if it is set.
    pub(crate) currency: Option<Currency>,
    pub(crate) headers: &'a HeaderMap,
    pub(crate) body: &'a Value,
}

impl Delivery<'_> {
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }
}

/// Each is acknowledged.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Applied,
    /// It is a test, is outdated, or tells of nothing that matters yet.
    PassedOver,
    UnknownTopic,
    UnknownProduct,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("the body has no {0}; choose the JSON format, and for WooCommerce the API version 3")]
    Lacks(&'static str),
    #[error(transparent)]
    Index(#[from] IndexError),
    #[error(transparent)]
    Orders(#[from] OrderError),
}

pub(crate) type Result<T = Outcome> = std::result::Result<T, Refusal>;

pub(crate) fn number(object: &Value, key: &'static str) -> Result<u64> {
    object[key].as_u64().ok_or(Refusal::Lacks(key))
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default().trim()
}

pub(crate) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// A count that may be negative or missing.
pub(crate) fn stock(value: &Value) -> Option<u32> {
    value.as_i64().map(|count| count.clamp(0, i32::MAX.into()) as u32)
}

/// Never later than now, or a clock that is ahead would shut the true updates out.
pub(crate) fn moment(text: &str) -> Option<Timestamp> {
    text.parse().ok().map(|time: Timestamp| time.min(Timestamp::now()))
}
