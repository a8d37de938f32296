//! What a language model is shown of a product, and what it makes of it.
//!
//! Readings are stored by the hash of that text, with ids as words, so that they outlive upgrades. Neither the text
//! nor the hash may change, and a field may be added but never renamed.

use std::fmt;
use std::str::FromStr;

use giftgenius_catalog::{Gender, Gift, Language, clip};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const TITLE_CHARS: usize = 300;
const DESCRIPTION_CHARS: usize = 800;

/// It is a cryptographic hash, so that no seller can write a text that takes another's reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextKey(pub u64);

impl fmt::Display for TextKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl FromStr for TextKey {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16).map(Self).ok_or(())
    }
}

/// Tags and options are left out, since shops change them with prices and stock.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Excerpt<T> {
    pub title: T,
    pub category: T,
    pub brand: T,
    pub description: T,
}

impl<'a> Excerpt<&'a str> {
    pub fn of(gift: &'a Gift) -> Self {
        Self {
            title: clip(gift.title(Language::EN), TITLE_CHARS),
            category: gift.category.as_deref().unwrap_or_default(),
            brand: gift.brand.as_deref().unwrap_or_default(),
            description: clip(gift.description(Language::EN), DESCRIPTION_CHARS),
        }
    }
}

impl<T: AsRef<str>> Excerpt<T> {
    pub fn parts(&self) -> [(&'static str, &str); 4] {
        let Self { title, category, brand, description } = self;
        [("title", title), ("category", category), ("brand", brand), ("description", description)]
            .map(|(name, text)| (name, text.as_ref()))
    }

    pub fn key(&self) -> TextKey {
        let hasher =
            self.parts().iter().fold(Sha256::new(), |hasher, (_, text)| hasher.chain_update(text).chain_update([0xff]));
        TextKey(hasher.finalize().iter().take(8).fold(0, |key, byte| key << 8 | u64::from(*byte)))
    }
}

/// Every text in it is an id of the taxonomy. One that a later release lacks is passed over.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kind: String,
    /// From 0, which nobody would wrap, to 3.
    pub gift: u8,
    /// In years, both ends included.
    pub ages: [u8; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gender: Option<Gender>,
    /// Traits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<String>,
    /// Interests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub made_for: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suits: Vec<String>,
    /// The occasion that it is made for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub theme: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub occasions: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_key_of_a_text_never_changes() {
        let excerpt = Excerpt { title: "Kite", category: "Toys", brand: "", description: "It flies." };
        assert_eq!(excerpt.key().to_string(), "1ae5f4d4a2273be6");
    }
}
