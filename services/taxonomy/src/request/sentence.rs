//! A request's text, cut into the longest phrases that the taxonomy knows.

use std::ops::Range;

use giftgenius_catalog::Language;

use crate::Taxonomy;
use crate::lexicon::{Hit, WordIds};
use crate::model::{Grammar, Meaning, Strength};
use crate::talk::Talk;
use crate::text::language::{Languages, Latin};
use crate::text::{Gap, Tokens, is_cyrillic};

pub(crate) struct Sentence<'a> {
    pub(crate) text: &'a str,
    pub(crate) tokens: Tokens,
    ids: Vec<WordIds>,
    hits: Vec<Hit<Meaning>>,
    pub(crate) languages: Languages,
    language: Language,
    /// The words of a budget or a deadline, which say nothing else.
    taken: Vec<bool>,
}

impl<'a> Sentence<'a> {
    pub(crate) fn new(text: &'a str, language: Language, taxonomy: &Taxonomy) -> Self {
        let tokens = Tokens::of(text);
        let languages = Languages::of(std::iter::once((text, &tokens)), Some(language));
        let ids = tokens.words().map(|word| taxonomy.vocabulary.ids(word)).collect();
        let taken = vec![false; tokens.len()];
        let mut sentence = Self { text, tokens, ids, hits: Vec::new(), languages, language, taken };
        sentence.search(languages, taxonomy);
        sentence
    }

    pub(crate) fn search(&mut self, languages: Languages, taxonomy: &Taxonomy) {
        self.hits.clear();
        taxonomy.in_requests.find(&self.tokens, &self.ids, languages, &mut self.hits);
        if self.languages.latin == Latin::Azerbaijani {
            let is_small = |meaning| matches!(meaning, Meaning::Grammar(_) | Meaning::Talk(_));
            let is_anyones = |meaning| matches!(meaning, Meaning::Talk(Talk::Currency(_)));
            self.hits.retain(|hit| hit.language != Language::En || !is_small(hit.meaning) || is_anyones(hit.meaning));
        }
        self.hits.retain(|hit| !self.taken[hit.places()].contains(&true));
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

    /// Typed without its own letters, Azerbaijani shows only in its words for people.
    pub(crate) fn settle_language(&mut self, taxonomy: &Taxonomy) {
        let mut people = self.hits.iter().filter(|hit| matches!(hit.meaning, Meaning::Person(_))).peekable();
        if self.languages.latin == Latin::Unsure
            && people.peek().is_some()
            && people.all(|hit| {
                hit.language == Language::Az
                    && self.tokens.word(hit.start).len() > 3
                    && !taxonomy.vocabulary.knows_english(self.tokens.word(hit.start))
            })
        {
            self.languages.latin = Latin::Azerbaijani;
            self.search(self.languages, taxonomy);
        }
    }

    /// The language that its small words show, if it is one that shoppers are answered in.
    pub(crate) fn evident_language(&self) -> Option<Language> {
        let is_small = |hit: &&Hit<Meaning>| {
            hit.exact && matches!(hit.meaning, Meaning::Grammar(_) | Meaning::Talk(_) | Meaning::Person(_))
        };
        let count = |language| {
            let own = self.hits.iter().filter(is_small).filter(|hit| hit.language == language);
            own.map(|hit| hit.start).collect::<std::collections::BTreeSet<_>>().len()
        };
        if self.tokens.words().any(is_cyrillic) {
            (self.languages.allows(Language::Uk) && count(Language::Uk) >= count(Language::Ru)).then_some(Language::Uk)
        } else if self.languages.latin == Latin::Azerbaijani || count(Language::Az) > count(Language::En) {
            Some(Language::Az)
        } else {
            (count(Language::En) > 0).then_some(Language::En)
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

    /// Where such a shopper's phrase that starts at a place ends.
    pub(crate) fn talk(&self, place: usize, talk: Talk) -> Option<usize> {
        self.longest(place, |meaning| meaning == Meaning::Talk(talk))
    }

    /// Where such a shopper's phrase that ends at a place starts.
    pub(crate) fn talk_before(&self, place: usize, talk: Talk) -> Option<usize> {
        let ends_here = |hit: &Hit<Meaning>| hit.end == place && hit.meaning == Meaning::Talk(talk);
        (place.saturating_sub(6)..place).find(|start| self.starting_at(*start).iter().any(ends_here))
    }

    /// The values of the shopper's phrases that start at a place, each with its end, the longest first.
    pub(crate) fn talk_values<T>(&self, place: usize, value: impl Fn(Talk) -> Option<T>) -> Vec<(T, usize)> {
        let of_hit = |hit: &Hit<Meaning>| match hit.meaning {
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
            self.meaning(place..place + 1, |meaning| {
                if let Meaning::Grammar(Grammar::Number(number)) = meaning { Some(f32::from(number)) } else { None }
            })
        };
        match (self.tokens.number(place), spelt(place), spelt(place + 1)) {
            _ if self.is_taken(place) => None,
            (Some(number), ..) => Some((number, place + 1, true)),
            (_, Some(tens), Some(units)) if tens >= 10.0 && units < 10.0 => Some((tens + units, place + 2, false)),
            (_, number, _) => number.map(|number| (number, place + 1, false)),
        }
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
