//! A request's text, cut into the longest phrases that the taxonomy knows.

use std::ops::Range;

use giftgenius_catalog::Language;

use crate::Taxonomy;
use crate::model::{Grammar, Meaning, Strength};
use crate::phrasebook::{Genre, Hit, Phrasebook};
use crate::talk::Talk;
use crate::text::language::Languages;
use crate::text::{Gap, Tokens};

pub(crate) struct Sentence<'a> {
    pub(crate) text: &'a str,
    pub(crate) tokens: Tokens,
    /// The places of slips of typing, with the words that were meant.
    mended: Vec<(usize, Box<str>)>,
    pub(super) hits: Vec<Hit>,
    pub(crate) languages: Languages,
    /// The shopper's locale's.
    pub(super) expected: Language,
    /// The words of a budget or a deadline, which say nothing else.
    taken: Vec<bool>,
}

impl<'a> Sentence<'a> {
    pub(super) fn read_in(
        text: &'a str,
        tokens: Tokens,
        languages: Languages,
        expected: Language,
        taxonomy: &Taxonomy,
    ) -> Self {
        let tokens = tokens.spelt(text, languages.spelling());
        let taken = vec![false; tokens.len()];
        let mut sentence = Self { text, tokens, mended: Vec::new(), hits: Vec::new(), languages, expected, taken };
        sentence.search(taxonomy);
        sentence
    }

    pub(crate) fn search(&mut self, taxonomy: &Taxonomy) {
        let meant =
            |place| self.mended.iter().find(|(own, _)| *own == place).map_or(self.tokens.word(place), |(_, word)| word);
        let look_up = |book: &Phrasebook| (0..self.len()).map(|place| book.word(meant(place))).collect();
        self.hits = taxonomy.phrasebooks.find(Genre::Request, &self.tokens, self.languages, look_up);
        if !self.is_english() {
            let is_small = |meaning| matches!(meaning, Meaning::Grammar(_) | Meaning::Talk(_));
            let is_anyones = |meaning| matches!(meaning, Meaning::Talk(Talk::Currency(_)));
            self.hits.retain(|hit| hit.language != Language::EN || !is_small(hit.meaning) || is_anyones(hit.meaning));
        }
        self.hits.retain(|hit| !self.taken[hit.places()].contains(&true));
    }

    /// Whether its words in Latin letters are read as English.
    pub(super) fn is_english(&self) -> bool {
        self.languages.other_than_english().is_none()
    }

    /// Keeps some words from any other reading, unless they name an occasion too, as "8 March" does.
    pub(crate) fn take(&mut self, places: Range<usize>) {
        let occasions = || self.hits.iter().filter(|hit| matches!(hit.meaning, Meaning::OccasionAsk(_)));
        for place in places {
            self.taken[place] = !occasions().any(|hit| hit.places().contains(&place));
        }
        self.hits.retain(|hit| !self.taken[hit.places()].contains(&true));
    }

    pub(crate) fn is_taken(&self, place: usize) -> bool {
        self.taken.get(place).is_some_and(|taken| *taken)
    }

    /// Reads a word that the taxonomy lacks as the nearest one that it has. Returns whether there was one.
    pub(crate) fn mend(&mut self, place: usize, shortest: usize, taxonomy: &Taxonomy) -> bool {
        let word = self.tokens.word(place);
        let length = word.chars().count();
        let books = self.languages.sought().iter().map(|language| taxonomy.phrasebooks.get(language));
        if length < shortest || self.tokens.number(place).is_some() || books.clone().any(|book| book.knows(word)) {
            return false;
        }
        // People rarely mistype a first letter, and allowing it would turn "toffee" into "coffee".
        let first = &word[..word.chars().next().map_or(0, char::len_utf8)];
        let candidates = books
            .flat_map(|book| {
                let known = &book.spellings[book.spellings.partition_point(|known| **known < *first)..];
                known.iter().take_while(|known| known.starts_with(first))
            })
            .filter(|known| known.chars().count().abs_diff(length) <= 2);
        let nearest = candidates
            .map(|known| (strsim::osa_distance(word, known), known.len().abs_diff(word.len()) == 0, known))
            .min();
        let Some((_, _, known)) = nearest.filter(|(distance, ..)| *distance <= if length >= 9 { 2 } else { 1 }) else {
            return false;
        };
        self.mended.push((place, known.clone()));
        true
    }

    pub(crate) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The places of the words for what something is to be free of.
    pub(crate) fn absent_places(&self) -> Vec<usize> {
        if !self.hits.iter().any(|hit| hit.meaning == Meaning::Grammar(Grammar::Allergy)) {
            return crate::tag::absent_places(&self.tokens, &self.hits);
        }
        let is_allergy = |place: &usize| self.grammar(*place, Grammar::Allergy).is_some();
        // "Nut" is also a word for a fan.
        let is_food = |place: usize| self.longest(place, |meaning| matches!(meaning, Meaning::Ingredient(_))).is_some();
        (0..self.len()).filter(|place| (is_food(*place) || !self.is_filler(*place)) && !is_allergy(place)).collect()
    }

    pub(crate) fn quote(&self, places: Range<usize>) -> &'a str {
        &self.text[self.tokens.span(places)]
    }

    fn starting_at(&self, place: usize) -> &[Hit] {
        let rest = &self.hits[self.hits.partition_point(|hit| hit.start < place)..];
        &rest[..rest.partition_point(|hit| hit.start == place)]
    }

    /// The best phrase of a sort that is exactly these words: in the text's own language, then in its exact form.
    pub(crate) fn meaning<T>(&self, places: Range<usize>, sort: impl Fn(Meaning) -> Option<T>) -> Option<T> {
        let hits =
            self.starting_at(places.start).iter().filter(|hit| hit.end == places.end && sort(hit.meaning).is_some());
        let is_name = |hit: &Hit| matches!(hit.meaning, Meaning::InterestName(_));
        let best = hits.rev().max_by_key(|hit| {
            (
                self.languages.is_own(hit.language),
                hit.exact,
                is_name(hit),
                hit.language == self.expected,
                hit.language.is_spoken(),
            )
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

    /// Where such a shopper's phrase that starts at a place ends.
    pub(crate) fn talk(&self, place: usize, talk: Talk) -> Option<usize> {
        self.longest(place, |meaning| meaning == Meaning::Talk(talk))
    }

    /// Where such a shopper's phrase that ends at a place starts.
    pub(crate) fn talk_before(&self, place: usize, talk: Talk) -> Option<usize> {
        let ends_here = |hit: &Hit| hit.end == place && hit.meaning == Meaning::Talk(talk);
        (place.saturating_sub(6)..place).find(|start| self.starting_at(*start).iter().any(ends_here))
    }

    /// The values of the shopper's phrases that start at a place, each with its end, the longest first.
    pub(crate) fn talk_values<T>(&self, place: usize, value: impl Fn(Talk) -> Option<T>) -> Vec<(T, usize)> {
        let of_hit = |hit: &Hit| match hit.meaning {
            Meaning::Talk(talk) => Some((value(talk)?, hit.end)),
            _ => None,
        };
        let mut values: Vec<(T, usize)> = self.starting_at(place).iter().filter_map(of_hit).collect();
        values.sort_by_key(|(_, end)| std::cmp::Reverse(*end));
        values
    }

    pub(crate) fn says(&self, mut places: Range<usize>, talk: Talk) -> bool {
        places.any(|place| self.talk(place, talk).is_some())
    }

    /// The words around a place, up to a break of some strength and no further than a reader looks.
    pub(crate) fn around(&self, place: usize, end: Gap) -> Range<usize> {
        const REACH: usize = 12;
        let (first, last) = (place.saturating_sub(REACH), (place + REACH).min(self.len()));
        let start = (first..=place).rev().find(|other| self.tokens.gap(*other) >= end).unwrap_or(first);
        start..(place + 1..last).find(|other| self.tokens.gap(*other) >= end).unwrap_or(last)
    }

    /// The signs between a word and the one before it.
    pub(crate) fn signs_before(&self, place: usize) -> &'a str {
        let start = place.checked_sub(1).and_then(|before| self.tokens.list.get(before)).map_or(0, |it| it.span.end);
        &self.text[start..self.tokens.list.get(place).map_or(self.text.len(), |token| token.span.start)]
    }

    /// A number below 100 in words, or any in digits: its value, where it ends, and whether it was in digits.
    pub(crate) fn number(&self, place: usize) -> Option<(f32, usize, bool)> {
        let spelt = |place| {
            let value = |meaning| {
                if let Meaning::Grammar(Grammar::Number(own)) = meaning { Some(f32::from(own)) } else { None }
            };
            let end = self.longest(place, |meaning| value(meaning).is_some())?;
            Some((self.meaning(place..end, value)?, end))
        };
        if self.is_taken(place) {
            return None;
        } else if let Some(number) = self.tokens.number(place) {
            return Some((number, place + 1, true));
        }
        let (tens, end) = spelt(place)?;
        // "Treinta y cinco"
        let joined = self.grammar(end, Grammar::And).filter(|_| self.languages.borrows() && tens >= 20.0);
        let units = spelt(joined.unwrap_or(end)).filter(|(units, _)| tens >= 10.0 && *units < 10.0);
        Some(units.map_or((tens, end, false), |(units, end)| (tens + units, end, false)))
    }

    /// "5", "5th" or "fifth", and where it ends.
    pub(crate) fn nth(&self, place: usize) -> Option<(u8, usize)> {
        let spelt = self.meaning(place..place + 1, |meaning| {
            if let Meaning::Grammar(Grammar::Nth(nth)) = meaning { Some((nth, place + 1)) } else { None }
        });
        spelt.or_else(|| {
            let (number, end, _) =
                self.number(place).filter(|(number, ..)| number.fract() == 0.0 && *number < 100.0)?;
            let has_ending = self.grammar(end, Grammar::Ordinal).is_some()
                || (self.tokens.gap(end) == Gap::Hyphen && self.tokens.word(end).chars().count() <= 3);
            Some((number as u8, end + usize::from(has_ending && self.tokens.number(end).is_none())))
        })
    }

    pub(crate) fn follows_person(&self, place: usize) -> bool {
        let is_person = |meaning| matches!(meaning, Meaning::Person(_)).then_some(());
        self.tokens.gap(place) == Gap::Space
            && (place.saturating_sub(4)..place).any(|start| self.meaning(start..place, is_person).is_some())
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
