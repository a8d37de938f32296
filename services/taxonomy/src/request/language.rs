//! Settles which language a shopper writes in: the one that knows most of the words. A library needs longer texts.

use std::collections::BTreeSet;

use giftgenius_catalog::Language;
use whatlang::{Detector, Lang, Script};

use super::sentence::Sentence;
use crate::Taxonomy;
use crate::model::Meaning;
use crate::phrasebook::Hit;
use crate::text::language::{self, Languages, Latin};
use crate::text::{Tokens, rules};

fn is_small(hit: &&Hit) -> bool {
    hit.exact && matches!(hit.meaning, Meaning::Grammar(_) | Meaning::Talk(_) | Meaning::Person(_))
}

impl<'a> Sentence<'a> {
    /// Reads a text in the language that suits it best. `expected` settles a tie.
    pub(crate) fn new(text: &'a str, expected: Language, taxonomy: &Taxonomy) -> Self {
        let tokens = Tokens::of(text);
        let read = |languages| Self::read_in(text, tokens.clone(), languages, expected, taxonomy);
        let mut best = read(Languages::at_first_sight(text, &tokens, expected));
        if !best.languages.cyrillic.is_empty() {
            return best;
        }
        let rivals = Language::all().filter(|own| rules::of(*own).rivals_english());
        if rivals.clone().any(|own| own == expected) {
            let own = read(Languages::only(expected));
            best = if own.unknown_words().count() <= best.unknown_words().count() { own } else { best };
        }
        for rival in rivals.filter(|own| *own != expected) {
            let unknown = best.unknown_words().count();
            if unknown * 3 < best.len() {
                break;
            }
            let other = read(Languages::only(rival));
            best = if other.unknown_words().count() < unknown { other } else { best };
        }
        best
    }

    fn unknown_words(&self) -> impl Iterator<Item = &str> {
        let mut is_known = vec![false; self.len()];
        self.hits.iter().for_each(|hit| is_known[hit.places()].fill(true));
        let unknown = self.tokens.words().zip(is_known).filter(|(_, is_known)| !is_known).map(|(word, _)| word);
        unknown.filter(|word| word.starts_with(char::is_alphabetic))
    }

    fn read_again(&mut self, language: Language, taxonomy: &Taxonomy) {
        self.languages.latin = Latin::Known(language);
        self.search(taxonomy);
    }

    /// A lone word's letters rarely show its language, so what English lacks is sought in the others.
    pub(super) fn of_value(text: &'a str, expected: Language, taxonomy: &Taxonomy) -> Self {
        let mut sentence = Self::new(text, expected, taxonomy);
        let is_english = || taxonomy.phrasebooks.get(Language::EN).has_stem_of(sentence.tokens.word(0));
        if sentence.languages.latin == Latin::Unsure
            && sentence.len() == 1
            && !is_english()
            && let Some(other) = Language::all().find(|own| rules::of(*own).signs.are_proof)
        {
            sentence.read_again(other, taxonomy);
        }
        sentence
    }

    /// Typed without its own letters, a language may show only in its words for people.
    pub(super) fn of_description(text: &'a str, expected: Language, taxonomy: &Taxonomy) -> Self {
        let mut sentence = Self::new(text, expected, taxonomy);
        let mut people = sentence.hits.iter().filter(|hit| matches!(hit.meaning, Meaning::Person(_))).peekable();
        let first = people.peek().map(|hit| hit.language).filter(|own| rules::of(*own).signs.are_proof);
        let is_telling = |hit: &Hit| {
            let word = sentence.tokens.word(hit.start);
            Some(hit.language) == first && word.len() > 3 && !taxonomy.phrasebooks.get(Language::EN).has_stem_of(word)
        };
        if let Some(own) = first.filter(|_| sentence.languages.latin == Latin::Unsure && people.all(is_telling)) {
            sentence.read_again(own, taxonomy);
        }
        sentence
    }

    /// Whether it is one plain word, read in another language than the shopper's for want of any other meaning.
    pub(super) fn is_lone_guess(&self) -> bool {
        self.len() == 1 && self.text.is_ascii() && self.languages.borrows() && !self.languages.is_own(self.expected)
    }

    /// The language that its small words show, if it is one that shoppers are answered in.
    pub(super) fn evident_language(&self) -> Option<Language> {
        let count = |language: Language| {
            let own = self.hits.iter().filter(is_small).filter(|hit| hit.language == language);
            own.map(|hit| hit.start).collect::<BTreeSet<_>>().len()
        };
        let likeliest = match (self.languages.cyrillic, self.languages.other_than_english()) {
            (cyrillic, _) if !cyrillic.is_empty() => cyrillic.iter().max_by_key(|own| (count(*own), own.is_spoken())),
            (_, Some(own)) => Some(own).filter(|_| !self.is_lone_guess()),
            _ => self
                .languages
                .sought()
                .iter()
                .filter(|own| count(*own) > 0)
                .max_by_key(|own| (count(*own), *own == Language::EN)),
        };
        likeliest.filter(|language| language.is_spoken())
    }

    /// Whether it is in a language that has no folder. Any such text shares a few words with one that has.
    pub(super) fn is_in_lacking_language(&self, taxonomy: &Taxonomy) -> bool {
        let books = self.languages.sought().iter().map(|language| taxonomy.phrasebooks.get(language));
        let words = self.tokens.words().filter(|word| word.starts_with(char::is_alphabetic)).count();
        let strange = self.unknown_words().filter(|word| !books.clone().any(|book| book.knows(word))).count();
        if self.unknown_words().any(|word| rules::of(Language::EN).foreign_denials.has(word)) {
            return true;
        } else if strange == 0 || strange * 4 < words {
            return false;
        }
        let Some(found) = whatlang::detect(self.text).filter(|own| language::of_library(own.lang()).is_none()) else {
            return false;
        };
        if !matches!(found.script(), Script::Latin | Script::Cyrillic) {
            return true;
        }
        let ours = self.languages.sought().iter().filter_map(|own| Lang::from_code(rules::of(own).signs.code.as_str()));
        let duel = Detector::with_allowlist(ours.chain([found.lang()]).collect()).detect(self.text);
        let lead = duel.filter(|own| own.lang() == found.lang()).map_or(0.0, |own| own.confidence());
        // The more of its words are strange, the less sure the library need be.
        let share = strange as f64 / words as f64;
        words >= 3 && strange >= 2 && lead > 0.0 && share + lead / 2.0 >= 0.6
    }
}
