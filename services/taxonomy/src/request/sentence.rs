//! A request's text, cut into the longest phrases that the taxonomy knows.

use std::ops::Range;

use giftgenius_catalog::Language;

use crate::Taxonomy;
use crate::lexicon::{Hit, WordIds};
use crate::model::{Grammar, Meaning, Strength};
use crate::text::Tokens;
use crate::text::language::{Languages, Latin};

pub(crate) struct Sentence<'a> {
    pub(crate) text: &'a str,
    pub(crate) tokens: Tokens,
    ids: Vec<WordIds>,
    hits: Vec<Hit<Meaning>>,
    pub(crate) languages: Languages,
    language: Language,
}

impl<'a> Sentence<'a> {
    pub(crate) fn new(text: &'a str, language: Language, taxonomy: &Taxonomy) -> Self {
        let tokens = Tokens::of(text);
        let languages = Languages::of(std::iter::once((text, &tokens)), Some(language));
        let ids = tokens.words().map(|word| taxonomy.vocabulary.ids(word)).collect();
        let mut sentence = Self { text, tokens, ids, hits: Vec::new(), languages, language };
        sentence.search(languages, taxonomy);
        sentence
    }

    pub(crate) fn search(&mut self, languages: Languages, taxonomy: &Taxonomy) {
        self.hits.clear();
        taxonomy.in_requests.find(&self.tokens, &self.ids, languages, &mut self.hits);
        if self.languages.latin == Latin::Azerbaijani {
            self.hits.retain(|hit| hit.language != Language::En || !matches!(hit.meaning, Meaning::Grammar(_)));
        }
    }

    /// Reads a word that the taxonomy lacks as the nearest one that it has. Returns whether there was one.
    pub(crate) fn mend(&mut self, place: usize, shortest: usize, taxonomy: &Taxonomy) -> bool {
        let word = self.tokens.word(place);
        let length = word.chars().count();
        if length < shortest || self.tokens.number(place).is_some() || taxonomy.vocabulary.knows(word) {
            return false;
        }
        // People rarely mistype a first letter, and allowing it would turn "toffee" into "coffee".
        let first = &word[..word.chars().next().map_or(0, char::len_utf8)];
        let known = &taxonomy.spellings[taxonomy.spellings.partition_point(|known| **known < *first)..];
        let candidates = known
            .iter()
            .take_while(|known| known.starts_with(first))
            .filter(|known| known.chars().count().abs_diff(length) <= 2);
        let nearest = candidates
            .map(|known| (strsim::osa_distance(word, known), known.len().abs_diff(word.len()) == 0, known))
            .min();
        let Some((_, _, known)) = nearest.filter(|(distance, ..)| *distance <= if length >= 9 { 2 } else { 1 }) else {
            return false;
        };
        self.ids[place] = taxonomy.vocabulary.ids(known);
        true
    }

    pub(crate) fn len(&self) -> usize {
        self.tokens.len()
    }

    pub(crate) fn quote(&self, places: Range<usize>) -> &'a str {
        &self.text[self.tokens.span(places)]
    }

    fn starting_at(&self, place: usize) -> &[Hit<Meaning>] {
        let rest = &self.hits[self.hits.partition_point(|hit| hit.start < place)..];
        &rest[..rest.partition_point(|hit| hit.start == place)]
    }

    /// The best phrase of a sort that is exactly these words: in the text's own language, then in its exact form.
    pub(crate) fn meaning<T>(&self, places: Range<usize>, sort: impl Fn(Meaning) -> Option<T>) -> Option<T> {
        let is_native = |hit: &Hit<Meaning>| match self.languages.latin {
            _ if matches!(hit.language, Language::Uk | Language::Ru) => true,
            Latin::Azerbaijani => hit.language == Language::Az,
            _ => hit.language == Language::En,
        };
        let hits =
            self.starting_at(places.start).iter().filter(|hit| hit.end == places.end && sort(hit.meaning).is_some());
        let is_name = |hit: &Hit<Meaning>| matches!(hit.meaning, Meaning::InterestName(_));
        let best = hits.rev().max_by_key(|hit| {
            (is_native(hit), hit.exact, is_name(hit), hit.language == self.language, hit.language == Language::Uk)
        })?;
        sort(best.meaning)
    }

    /// Where the longest phrase of a sort that starts at a place ends.
    pub(crate) fn longest(&self, place: usize, sort: impl Fn(Meaning) -> bool) -> Option<usize> {
        self.starting_at(place).iter().filter(|hit| sort(hit.meaning)).map(|hit| hit.end).max()
    }

    /// Where such a small word or phrase that starts at a place ends.
    pub(crate) fn grammar(&self, place: usize, grammar: Grammar) -> Option<usize> {
        self.longest(place, |meaning| meaning == Meaning::Grammar(grammar))
    }

    pub(crate) fn follows(&self, place: usize, grammar: Grammar) -> bool {
        (place.saturating_sub(4)..place).any(|start| {
            self.meaning(start..place, |meaning| (meaning == Meaning::Grammar(grammar)).then_some(())).is_some()
        })
    }

    /// Whether a word says nothing that a search could use.
    pub(crate) fn is_filler(&self, place: usize) -> bool {
        use Grammar::{And, Filler, For, In, Likes, With};
        let is_small = |meaning| matches!(meaning, Meaning::Grammar(Filler | Likes | And | For | With | In));
        self.tokens.word(place) == "+"
            || (place.saturating_sub(3)..=place)
                .any(|start| self.longest(start, is_small).is_some_and(|end| end > place))
    }

    /// Whether a misleading phrase around some words says that they are not about an interest.
    pub(crate) fn misleads(&self, places: &Range<usize>, interest: crate::InterestId) -> bool {
        let not = Meaning::Evidence(crate::model::Subject::Interest(interest), Strength::Not);
        (places.start.saturating_sub(4)..=places.start).any(|start| {
            self.longest(start, |meaning| meaning == not)
                .is_some_and(|end| end >= places.end && end - start > places.len())
        })
    }
}
