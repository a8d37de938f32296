//! The shop's own say over its products: links, hiding and boosting.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{Gift, web_link};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Settings that change what is stored about each product.
#[derive(Clone, Debug)]
pub struct Curation {
    /// The shop's address, from which its platform's product pages follow.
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

impl Gift {
    /// Whether an id, a tag or a category names it.
    pub fn is_named(&self, name: &str) -> bool {
        let same = |label: &str| {
            label.chars().flat_map(char::to_lowercase).eq(name.trim().chars().flat_map(char::to_lowercase))
        };
        let category = self.category.iter().flat_map(|path| path.split(" > ").chain([path.as_str()]));
        self.id.0 == name
            || self.variants.iter().any(|variant| variant.id.0 == name)
            || self.tags.iter().map(String::as_str).chain(category).any(same)
    }
}

/// A text as one step of a link's path.
pub fn link_step(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, RESERVED)
}

impl Curation {
    /// The entry of `hide` that names a gift.
    pub fn hides(&self, gift: &Gift) -> Option<&str> {
        self.hide.iter().map(String::as_str).find(|name| gift.is_named(name))
    }

    /// Gives a gift its boost and, if it has none, its link.
    pub fn apply(&self, gift: &mut Gift) {
        let factors = self.boost.iter().filter(|(name, _)| gift.is_named(name)).map(|(_, factor)| *factor);
        let boost = factors.chain(gift.boost).reduce(|product, factor| product * factor);
        gift.boost = boost.map(|boost| boost.clamp(*Gift::BOOST_RANGE.start(), *Gift::BOOST_RANGE.end()));
        if gift.url.is_none() {
            let fill = |template: &str| web_link(&template.replace("{id}", &link_step(&gift.id.0).to_string()));
            gift.url = self.product_url.as_deref().and_then(fill);
        }
    }
}
