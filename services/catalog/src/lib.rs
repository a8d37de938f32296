//! Gifts, money and the feeds that they are read from.
//!
//! [`Import`] turns a shop's exports into a stream of [`Gift`]s and a [`Report`] of what it could not use.

mod error;
mod feed;
mod gift;
mod import;
mod money;
mod progress;
mod rates;
mod report;
mod shipping;
mod value;

pub use error::CatalogError;
pub use feed::{ColumnMap, FeedOptions};
pub use gift::{AgeRange, Fulfilment, Gender, Gift, GiftId, Language, Offer, Sale, Text, Variant, VariantId};
pub use import::{Curation, Import};
pub use money::{Currency, Money, PriceKey};
pub use progress::{Progress, Silent};
pub use rates::{RateSources, Rates};
pub use report::{Cause, CauseSummary, FeedSummary, Problem, Report};
pub use shipping::{Country, Shipping, ShippingZone};
pub use value::{DecimalMark, clip, web_link};
