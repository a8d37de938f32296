//! A product and its variants. As JSON, a [`Gift`] is one line of the stored catalog, so a field may be added,
//! with a default, but never renamed.

use std::fmt;

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Money;

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub String);

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(&self.0)
            }
        }
    };
}

id_type! {
    /// The shop's id of a product.
    GiftId
}
id_type! {
    /// The shop's id of one variant of a product.
    VariantId
}

/// A language that products are written in. Shoppers are answered in the first three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    En,
    Uk,
    Az,
    Ru,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::En, Self::Uk, Self::Az, Self::Ru];
    pub const SPOKEN: [Self; 3] = [Self::En, Self::Uk, Self::Az];

    /// Reads the language of a locale such as `uk-UA`. `ua`, a common slip, is Ukrainian too.
    pub fn of_locale(locale: &str) -> Option<Self> {
        let code = locale.trim().split(['-', '_']).next()?.to_ascii_lowercase();
        Self::ALL.into_iter().find(|language| language.code() == code).or((code == "ua").then_some(Self::Uk))
    }

    pub fn code(self) -> &'static str {
        ["en", "uk", "az", "ru"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gender {
    Female,
    Male,
}

/// How a gift reaches its recipient. Feeds and the API call this its `kind`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fulfilment {
    #[default]
    Physical,
    Digital,
    Experience,
}

impl Fulfilment {
    pub fn ships(&self) -> bool {
        *self == Self::Physical
    }
}

/// Ages in months, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AgeRange {
    pub min_months: u16,
    pub max_months: u16,
}

impl AgeRange {
    pub const MAX_YEARS: u16 = 120;
    pub const ANY: Self = Self::years(0, Self::MAX_YEARS);

    /// From the birthday `min` through the whole of the age `max`.
    pub const fn years(min: u16, max: u16) -> Self {
        Self { min_months: min * 12, max_months: max * 12 + 11 }
    }

    /// One age in years, as the months that it spans: all of `6`, but only the moment of `1.5`.
    pub fn of_age(years: f64) -> Self {
        let years = years.clamp(0.0, Self::MAX_YEARS.into());
        let start = (years * 12.0).round() as u16;
        Self { min_months: start, max_months: if years.fract() == 0.0 { start + 11 } else { start } }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min_months <= other.max_months && other.min_months <= self.max_months
    }

    pub fn has_upper_end(self) -> bool {
        self.max_months < Self::years(0, 99).max_months
    }
}

impl fmt::Display for AgeRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min_months, self.max_months) {
            (min, max) if max < 36 => write!(out, "{min} to {max} months"),
            (min, max) if self.has_upper_end() => write!(out, "{} to {} years", min / 12, max / 12),
            (min, _) if min % 12 > 0 => write!(out, "{min} months and up"),
            (min, _) => write!(out, "{} years and up", min / 12),
        }
    }
}

/// A product's words in one language, or in one that the feed does not name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub language: Option<Language>,
    pub title: String,
    pub description: String,
}

/// A product.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gift {
    pub id: GiftId,
    /// Never empty; the first is shown to shoppers whose language is missing.
    pub texts: Vec<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brand: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ages: Option<AgeRange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gender: Option<Gender>,
    #[serde(skip_serializing_if = "Fulfilment::ships")]
    pub fulfilment: Fulfilment,
    /// The feed marks it as sexual content.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub adult: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boost: Option<f32>,
    /// Never empty.
    pub variants: Vec<Variant>,
}

impl Gift {
    pub const MAX_ID_BYTES: usize = 2_048;
    pub const MAX_TITLE_CHARS: usize = 500;
    pub const MAX_DESCRIPTION_CHARS: usize = 10_000;
    pub const MAX_IMAGES: usize = 50;
    pub const MAX_TAGS: usize = 250;
    pub const BOOST_RANGE: std::ops::RangeInclusive<f32> = 0.5..=2.0;

    fn texts_for(&self, language: Language) -> impl Iterator<Item = &Text> {
        self.texts.iter().filter(move |text| text.language == Some(language)).chain(&self.texts)
    }

    pub fn title(&self, language: Language) -> &str {
        self.texts_for(language).map(|text| text.title.as_str()).find(|title| !title.is_empty()).unwrap_or_default()
    }

    pub fn description(&self, language: Language) -> &str {
        self.texts_for(language).map(|text| text.description.as_str()).find(|text| !text.is_empty()).unwrap_or_default()
    }

    /// The last step of the category's path.
    pub fn leaf_category(&self) -> Option<&str> {
        self.category.as_deref()?.rsplit(" > ").next()
    }

    /// The first moment after `now` at which a sale begins or ends.
    pub fn next_price_change(&self, now: Timestamp) -> Option<Timestamp> {
        let sales = self.variants.iter().filter_map(|variant| variant.sale.as_ref());
        sales.flat_map(|sale| [sale.starts, sale.ends]).flatten().filter(|moment| *moment > now).min()
    }
}

/// One thing that can be bought.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub id: VariantId,
    /// Names and values, such as `Size` and `M`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<(String, String)>,
    /// The price outside a sale.
    pub price: Money,
    /// A former price that the shop shows struck out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list_price: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sale: Option<Sale>,
    /// How many can be sold, or `None` for as many as are asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stock: Option<u32>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub lead_days: u16,
    /// Its own page, where that is not the product's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

fn is_zero(days: &u16) -> bool {
    *days == 0
}

/// A lower price from `starts` until just before `ends`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sale {
    pub price: Decimal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ends: Option<Timestamp>,
}

/// What a variant costs at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub price: Money,
    /// A higher price to show beside it.
    pub list_price: Option<Money>,
}

impl Variant {
    pub fn new(id: impl Into<String>, price: Money) -> Self {
        let id = VariantId(id.into());
        Self { id, options: Vec::new(), price, list_price: None, sale: None, stock: None, lead_days: 0, url: None }
    }

    pub fn offer(&self, now: Timestamp) -> Offer {
        let running = |sale: &&Sale| sale.starts.is_none_or(|at| at <= now) && sale.ends.is_none_or(|at| now < at);
        let paid =
            self.sale.as_ref().filter(running).map_or(self.price.amount, |sale| sale.price.min(self.price.amount));
        let listed = self.list_price.unwrap_or_default().max(self.price.amount);
        let money = |amount| Money::new(amount, self.price.currency);
        Offer { price: money(paid), list_price: (listed > paid).then(|| money(listed)) }
    }

    pub fn has_stock(&self, quantity: u32) -> bool {
        self.stock.is_none_or(|count| count >= quantity)
    }

    /// The number that a Shopify or WooCommerce cart link needs.
    pub fn cart_number(&self) -> Option<u64> {
        self.id.0.parse().ok().filter(|number: &u64| number.to_string() == self.id.0)
    }

    /// Its options' values, as in `M / Red`.
    pub fn option_values(&self) -> String {
        self.options.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" / ")
    }
}
