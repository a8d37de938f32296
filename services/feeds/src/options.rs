//! What a feed cannot say about itself.

use giftgenius_catalog::Currency;
use giftgenius_http::Credential;

use crate::source::kept::KeptDownloads;
use crate::table::names::ColumnMap;
use crate::value::price::DecimalMark;

#[derive(Clone, Debug, Default)]
pub struct FeedOptions {
    /// For prices that name none.
    pub currency: Option<Currency>,
    /// A WHATWG label such as `windows-1251`, for text with no byte order mark.
    pub encoding: Option<String>,
    pub columns: Vec<ColumnMap>,
    pub decimal_mark: Option<DecimalMark>,
    pub credentials: Vec<Credential>,
    pub downloads: Option<KeptDownloads>,
}
