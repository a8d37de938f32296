//! Reads a shopper's words.

mod age;
mod attitude;
mod budget;
mod cast;
mod deadline;
mod piece;
mod profile;
mod sentence;
mod size;
mod wish;

use giftgenius_catalog::Language;
use smallvec::SmallVec;

pub use self::budget::StatedBudget;
pub use self::deadline::Deadline;
pub use self::profile::Profile;
pub use self::wish::{Purpose, Wish, Words, stems_of_words};
use crate::text::{is_cyrillic, stem};

/// The stems under which a word is indexed and searched, each with the language in which it is one.
pub(crate) fn search_stems(word: &str) -> SmallVec<[(Language, Box<str>); 2]> {
    if is_cyrillic(word) {
        return [Language::Uk, Language::Ru]
            .into_iter()
            .map(|language| (language, stem::slavic(word, language).into()))
            .collect();
    }
    let mut stems = SmallVec::from_iter([(Language::En, stem::english(word).into())]);
    // A root of three letters is more often an English word, or half of one.
    let root = stem::azerbaijani(word).into_iter().filter(|form| form.len() > 3).min_by_key(|form| form.len());
    stems.extend(root.map(|root| (Language::Az, format!("{root}~").into())));
    stems
}
