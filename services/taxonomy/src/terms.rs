//! The terms that are searched: words' stems, and others under signs that no word holds.

use giftgenius_catalog::Language;

use crate::InterestId;
use crate::text::is_cyrillic;
use crate::text::rules::{self, Script};

/// A word's stem in a language, if it is in that language's letters.
pub(crate) fn stem(word: &str, language: Language) -> Option<Box<str>> {
    let rules = rules::of(language);
    if is_cyrillic(word) != (rules.signs.script == Script::Cyrillic) {
        return None;
    }
    let respelt = rules.spelling.respelt(word);
    let stem = rules.stems.for_search(&respelt)?;
    // A stem of one language may be a whole word of another.
    let is_marked = language != Language::EN && rules.signs.script == Script::Latin;
    Some(if is_marked { format!("{stem}~{}", language.code()).into() } else { stem.into() })
}

/// Its stems in every language that a product may be in.
pub(crate) fn stems(word: &str) -> Vec<Box<str>> {
    let mut stems: Vec<Box<str>> = Language::all().filter_map(|language| stem(word, language)).collect();
    stems.dedup();
    stems
}

/// Of a product that has to do with an interest, though it may be no gift for it. `avoid` looks for this.
pub fn touching(interest: InterestId) -> Box<str> {
    format!("^{}", interest.number()).into()
}

/// Of a product that has these words as one name.
pub(crate) fn proper_name<'a>(words: impl Iterator<Item = &'a str>) -> Box<str> {
    let spoken_stem = |word| Language::spoken().find_map(|language| stem(word, language)).unwrap_or_default();
    words.fold(String::new(), |name, word| name + "@" + &spoken_stem(word)).into()
}

/// Of a product that holds one of a family of ingredients.
pub(crate) fn holding(family: u16) -> Box<str> {
    format!("#{family}").into()
}

/// Of a product that says it is free of what a stem or another term names.
pub(crate) fn free_of(term: &str) -> Box<str> {
    format!("-{term}").into()
}
