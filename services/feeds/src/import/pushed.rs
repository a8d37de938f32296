//! Reads the one product that a platform's webhook brings, as a feed's would be read.

use giftgenius_catalog::{Curation, Currency, Gift, Rates};
use serde_json::Value;

use super::product::Builder;
use super::spool::Spooled;
use super::survey::Survey;
use super::unmatched::Unmatched;
use crate::options::FeedOptions;
use crate::platform::{shopify_json, woocommerce_json};
use crate::report::FeedSummary;
use crate::row::Row;
use crate::value::price::DecimalMark;

/// What a body does not say. Each reading gives `None` for a product that is not for sale.
pub struct Pushed<'a> {
    pub currency: Currency,
    pub curation: &'a Curation,
    pub rates: &'a Rates,
}

impl Pushed<'_> {
    pub fn shopify(&self, product: &Value) -> Option<Gift> {
        self.gift(shopify_json::rows(1, product))
    }

    pub fn woocommerce(&self, product: &Value) -> Option<Gift> {
        self.gift(vec![woocommerce_json::row(product)])
    }

    fn gift(&self, rows: Vec<Row>) -> Option<Gift> {
        let (currency, decimal_mark) = (Some(self.currency), Some(DecimalMark::Point));
        let mut survey = Survey::new("", &FeedOptions { currency, decimal_mark, ..FeedOptions::default() });
        rows.iter().for_each(|row| survey.observe(row));
        let (feeds, unmatched) = ([FeedSummary { file: String::new(), format: "" }], Unmatched::of(self.curation));
        let (curation, rates) = (self.curation, self.rates);
        let builder = Builder { surveys: &[survey], feeds: &feeds, curation, rates, unmatched: &unmatched };
        let rows = rows.into_iter().map(|row| Spooled { feed: 0, row, repeats_variant: false });
        builder.build(rows.collect()).gift.map(|(_, gift)| gift)
    }
}
