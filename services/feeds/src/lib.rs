//! Reads shops' exports of products and of orders, and banks' rates.
//!
//! [`Import`] turns exports into a stream of gifts and a [`Report`] of what it could not use. A feed passes from
//! `source` (bytes) through `format` (records) and `platform` or `table` (rows) to `import` (gifts).

mod error;
mod format;
mod import;
mod options;
mod orders;
mod platform;
mod rates;
mod read;
mod report;
mod row;
mod sheet;
mod source;
mod table;
mod value;

pub use error::FeedError;
pub use import::pushed::Pushed;
pub use import::{Import, Source};
pub use options::FeedOptions;
pub use orders::{Named, OrderTally, PastOrders};
pub use platform::shopify_json::{item_alias, product_alias};
pub use rates::RateSources;
pub use report::{Cause, CauseSummary, FeedSummary, Problem, Report};
pub use sheet::{Sheet, SheetReader};
pub use source::display_name;
pub use source::kept::KeptDownloads;
pub use table::names::ColumnMap;
pub use value::age::range as age_range;
pub use value::price::DecimalMark;
pub use value::words::{gender, yes_or_no};
