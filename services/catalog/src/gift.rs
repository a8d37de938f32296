//! A product. As JSON, a [`Gift`] is one record of the stored catalog, so a field may be added,
//! with a default, but never renamed.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Language;
use crate::variant::{Variant, is_default};

/// The shop's id of a product.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GiftId(pub String);

impl fmt::Display for GiftId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash, Serialize, Deserialize)]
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

/// What its buyers think of a product.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// From 1 to 5.
    pub stars: f32,
    pub count: u32,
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
    /// Its path in Google's or Shopify's list, where the shop has a category of its own as well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_category: Option<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
    /// Which of its generation's feeds it came from.
    #[serde(skip_serializing_if = "is_default")]
    pub feed: u16,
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

    /// The first moment after `now` at which a variant's price or supply changes by itself.
    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        self.variants.iter().filter_map(|variant| variant.next_change(now)).min()
    }
}
