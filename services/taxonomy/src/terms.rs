//! Search terms that are no words. They are indexed beside the words' stems, under signs that no word holds.

use crate::InterestId;
use crate::request::search_stems;

/// Of a product that has to do with an interest, though it may be no gift for it. `avoid` looks for this.
pub fn touching(interest: InterestId) -> Box<str> {
    format!("^{}", interest.number()).into()
}

/// Of a product that has these words as one name.
pub(crate) fn proper_name<'a>(words: impl Iterator<Item = &'a str>) -> Box<str> {
    words.fold(String::new(), |name, word| name + "@" + &search_stems(word)[0].1).into()
}

/// Of a product that holds one of a family of ingredients.
pub(crate) fn holding(family: u16) -> Box<str> {
    format!("#{family}").into()
}

/// Of a product that says it is free of what a stem or another term names.
pub(crate) fn free_of(term: &str) -> Box<str> {
    format!("-{term}").into()
}
