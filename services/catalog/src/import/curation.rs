//! The shop's own say over its products: links, hiding and boosting.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Gift, web_link};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Settings that change what is stored about each product.
#[derive(Clone, Debug)]
pub struct Curation {
    /// The shop's address, from which Shopify's and WooCommerce's product pages follow.
    pub shop_url: Option<String>,
    /// A link with `{id}` in it, for products that have none.
    pub product_url: Option<String>,
    /// For dates that name none.
    pub timezone: TimeZone,
    /// Ids, tags and categories to leave out.
    pub hide: Vec<String>,
    /// Factors by id, tag or category.
    pub boost: BTreeMap<String, f32>,
}

impl Default for Curation {
    fn default() -> Self {
        Self { shop_url: None, product_url: None, timezone: TimeZone::UTC, hide: Vec::new(), boost: BTreeMap::new() }
    }
}

fn is_named(gift: &Gift, name: &str) -> bool {
    let same =
        |label: &str| label.chars().flat_map(char::to_lowercase).eq(name.trim().chars().flat_map(char::to_lowercase));
    let category = gift.category.iter().flat_map(|path| path.split(" > ").chain([path.as_str()]));
    gift.id.0 == name
        || gift.variants.iter().any(|variant| variant.id.0 == name)
        || gift.tags.iter().map(String::as_str).chain(category).any(same)
}

fn fill(template: &str, gift: &Gift) -> Option<String> {
    web_link(&template.replace("{id}", &utf8_percent_encode(&gift.id.0, RESERVED).to_string()))
}

impl Curation {
    /// The entry of `hide` that names a gift.
    pub fn hides(&self, gift: &Gift) -> Option<&str> {
        self.hide.iter().map(String::as_str).find(|name| is_named(gift, name))
    }

    /// Gives a gift its boost and, if it has none, its link.
    pub fn apply(&self, gift: &mut Gift) {
        let factors = self.boost.iter().filter(|(name, _)| is_named(gift, name)).map(|(_, factor)| *factor);
        let boost = factors.chain(gift.boost).reduce(|product, factor| product * factor);
        gift.boost = boost.map(|boost| boost.clamp(*Gift::BOOST_RANGE.start(), *Gift::BOOST_RANGE.end()));
        if gift.url.is_none() {
            gift.url = self.product_url.as_deref().and_then(|template| fill(template, gift));
        }
    }

    /// The page that a shop platform gives a product, where the shop's address is known.
    pub(crate) fn platform_link(&self, format: &str, feed_origin: Option<&str>, gift: &Gift) -> Option<String> {
        let (path, shop) = match format {
            "Shopify JSON" => ("/products/{id}", self.shop_url.as_deref().or(feed_origin)),
            "Shopify CSV" => ("/products/{id}", self.shop_url.as_deref()),
            "WooCommerce CSV" if gift.id.0.parse::<u64>().is_ok() => ("/?p={id}", self.shop_url.as_deref()),
            _ => return None,
        };
        fill(&format!("{}{path}", shop?.trim_end_matches('/')), gift)
    }
}
