//! A gift's fields, each split into words and searched for the taxonomy's phrases.

use foldhash::HashMap;
use giftgenius_catalog::Language;
use serde::Serialize;
use smallvec::SmallVec;

use super::absence;
use super::listing::Listing;
use crate::lexicon::{Hit, WordIds};
use crate::model::{Grammar, Meaning, Strength, Subject};
use crate::request::search_stems;
use crate::text::language::{Languages, Latin};
use crate::text::{Gap, Tokens, is_cyrillic};
use crate::{Taxonomy, Trait, Traits};

const MAX_CACHED_WORDS: usize = 200_000;
/// No phrase has more words than this.
const LONGEST_PHRASE: usize = 8;

/// Where in a product some evidence stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Title,
    Category,
    Tags,
    Brand,
    Description,
    /// Its variants' options.
    Options,
    /// Text that many products repeat, and the tail of a long description. Only rules read it.
    Elsewhere,
    /// Not in its words, but known of its kind.
    Kind,
    /// Known from the rest of the shop.
    Shop,
    Model,
}

pub(crate) struct Passage<'a> {
    pub(crate) field: Field,
    pub(crate) text: &'a str,
    pub(crate) tokens: Tokens,
    pub(crate) hits: Vec<Hit<Meaning>>,
    pub(crate) languages: Languages,
    /// The places of words for what the product says that it is free of.
    pub(crate) absent: Vec<usize>,
}

impl<'a> Passage<'a> {
    pub(crate) fn quote<T>(&self, hit: &Hit<T>) -> &'a str {
        &self.text[self.tokens.span(hit.places())]
    }

    /// The phrases that hold all of a phrase's words, itself among them.
    pub(crate) fn covering<'p>(&'p self, hit: &'p Hit<Meaning>) -> impl Iterator<Item = &'p Hit<Meaning>> {
        self.starting_near(hit).take_while(|other| other.start <= hit.start).filter(|other| other.covers(hit))
    }

    fn starting_near(&self, hit: &Hit<Meaning>) -> std::slice::Iter<'_, Hit<Meaning>> {
        self.hits[self.hits.partition_point(|other| other.start + LONGEST_PHRASE < hit.start)..].iter()
    }

    /// Whether a word that touches a restricted thing's name makes it another thing, as in "toy gun".
    pub(crate) fn qualifies(&self, hit: &Hit<Meaning>, one: Trait) -> bool {
        let near = self.starting_near(hit).take_while(|other| other.start <= hit.end);
        // "Flavoured vodka" is a phrase for the real thing.
        let is_real = |word: &Hit<Meaning>| {
            let is_evidence = |meaning| matches!(meaning, Meaning::Evidence(own, Strength::Sure | Strength::Likely) if own == one.into());
            self.covering(word).any(|phrase| is_evidence(phrase.meaning))
        };
        near.filter(|other| other.meaning == Meaning::Unless(one) && !is_real(other)).any(|other| {
            // In "Gin, Alcohol-Free Tonic" it goes with what follows.
            let ends_clause = self.tokens.gap(other.end) >= Gap::Comma;
            (other.end == hit.start && self.tokens.gap(hit.start) < Gap::Comma)
                || (other.start == hit.end && (self.tokens.gap(hit.end) < Gap::Comma || ends_clause))
        })
    }

    /// Whether something that is named is only what the product goes well with.
    pub(crate) fn is_beside(&self, hit: &Hit<Meaning>, one: Trait) -> bool {
        let is_unbroken = |from: usize| (from..=hit.start).all(|place| self.tokens.gap(place) < Gap::Sentence);
        let before = self.hits.iter().take_while(|other| other.start < hit.start);
        before.filter(|other| other.meaning == Meaning::Beside(one)).any(|other| is_unbroken(other.end))
    }

    /// Whether a word of a category is in one of its wider steps.
    pub(crate) fn is_in_wider_step(&self, place: usize) -> bool {
        self.text[self.tokens.list[place].span.start..].contains('>')
    }

    /// A brand's words are no evidence, unless they are a name that the taxonomy knows, or matter to safety.
    fn mask(&mut self, brand: &Tokens) {
        let is_brand =
            |start: &usize| brand.words().enumerate().all(|(place, word)| self.tokens.word(start + place) == word);
        let starts: SmallVec<[usize; 4]> = (0..self.tokens.len()).filter(is_brand).collect();
        for start in starts {
            let is_inside = |hit: &Hit<Meaning>| start <= hit.start && hit.end <= start + brand.len();
            let is_name = |hit: &&Hit<Meaning>| matches!(hit.meaning, Meaning::ProperName(_)) && is_inside(hit);
            let names: SmallVec<[Hit<Meaning>; 2]> = self.hits.iter().filter(is_name).copied().collect();
            self.hits.retain(|hit| match hit.meaning {
                Meaning::Evidence(Subject::Trait(one), _) if Traits::RESTRICTED.has(Trait::ALL[usize::from(one)]) => {
                    true
                }
                _ => !is_inside(hit) || names.iter().any(|name| name.places() == hit.places()),
            });
        }
    }

    /// The signs between a word and the one before it.
    pub(crate) fn signs_before(&self, place: usize) -> &'a str {
        let words = place.checked_sub(1).and_then(|before| self.tokens.list.get(before..=place));
        words.map_or("", |words| &self.text[words[0].span.end..words[1].span.start])
    }

    /// Whether a phrase stands between two commas in a description.
    pub(crate) fn lists(&self, hit: &Hit<Meaning>) -> bool {
        self.field == Field::Description
            && [hit.start, hit.end].into_iter().all(|place| self.signs_before(place).trim() == ",")
    }

    /// Whether a word of a title is in a quoted name. A quotation mark after a number means inches.
    pub(crate) fn is_in_quotes(&self, place: usize) -> bool {
        let (before, after) = self.text.split_at(self.tokens.list[place].span.start);
        let mark = before.rfind(['"', '“', '”', '«', '»']).filter(|_| self.field == Field::Title);
        mark.is_some_and(|at| {
            let opens = (at == 0 || before[..at].ends_with(' ')) && !before[at..].starts_with(['”', '»']);
            let rest = after.split_once(['"', '”', '»']).map(|(_, rest)| rest.trim());
            // A title that is all in quotes still names the thing.
            opens && rest.is_some_and(|rest| at > 0 || !rest.is_empty())
        })
    }

    pub(crate) fn is_in_brackets(&self, place: usize) -> bool {
        let before = &self.text[..self.tokens.list[place].span.start];
        before.rfind(['(', '[']) > before.rfind([')', ']'])
    }

    /// Whether a word is one of several in a category's wider step, as "puzzles" in "Games & Puzzles > Card Games".
    pub(crate) fn is_neighbouring_shelf(&self, place: usize) -> bool {
        if self.field != Field::Category {
            return false;
        }
        let begins_step = |place: &usize| self.signs_before(*place).contains('>');
        let Some(end) = (place + 1..self.tokens.len()).find(begins_step) else { return false };
        let start = (0..=place).rfind(begins_step).unwrap_or(0);
        self.grammar(Grammar::And).any(|and| (start..end).contains(&and.start))
            || (start + 1..end).any(|place| self.signs_before(place).contains(','))
    }

    pub(crate) fn is_title_in(&self, language: Language) -> bool {
        let own = || match self.languages.latin {
            _ if self.tokens.words().any(is_cyrillic) => Language::Uk,
            Latin::Azerbaijani => Language::Az,
            Latin::English | Latin::Unsure => Language::En,
        };
        self.field == Field::Title && own() == language
    }

    pub(crate) fn grammar(&self, grammar: Grammar) -> impl Iterator<Item = &Hit<Meaning>> {
        // English "on", "at" and "in" are Azerbaijani words too.
        let foreign =
            move |hit: &Hit<Meaning>| self.languages.latin == Latin::Azerbaijani && hit.language == Language::En;
        self.hits.iter().filter(move |hit| hit.meaning == Meaning::Grammar(grammar) && !foreign(hit))
    }
}

pub(crate) struct KnownWord {
    ids: WordIds,
    /// Its search stems, with the language in which each is one.
    pub(crate) stems: SmallVec<[(Language, Box<str>); 2]>,
}

/// Stemming is the slow part of tagging, and catalogs repeat their words.
#[derive(Default)]
pub(crate) struct WordCache(HashMap<Box<str>, KnownWord>);

impl WordCache {
    pub(crate) fn with<T>(&mut self, word: &str, taxonomy: &Taxonomy, read: impl FnOnce(&KnownWord) -> T) -> T {
        if let Some(known) = self.0.get(word) {
            return read(known);
        }
        if self.0.len() >= MAX_CACHED_WORDS {
            self.0.clear();
        }
        read(
            self.0
                .entry(word.into())
                .or_insert(KnownWord { ids: taxonomy.vocabulary.ids(word), stems: search_stems(word) }),
        )
    }
}

pub(crate) fn read<'a>(listing: &'a Listing, taxonomy: &Taxonomy, cache: &mut WordCache) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    let brand = listing.brand.map(Tokens::of).filter(|brand| brand.len() > 0);
    for (language, fields) in &listing.texts {
        let written = fields.iter().filter(|(_, text)| !text.is_empty());
        let split: Vec<(Field, &str, Tokens)> =
            written.map(|(field, text)| (*field, &**text, Tokens::of(text))).collect();
        let own = split.iter().filter(|(field, ..)| *field != Field::Elsewhere);
        let languages = Languages::of(own.map(|(_, text, tokens)| (*text, tokens)), *language);
        for (field, text, tokens) in split {
            let ids: Vec<WordIds> =
                tokens.words().map(|word| cache.with(word, taxonomy, |known| known.ids.clone())).collect();
            let mut hits = Vec::with_capacity(ids.len() * 2);
            taxonomy.in_products.find(&tokens, &ids, languages, &mut hits);
            let absent = absence::places(&tokens, &hits);
            let mut passage = Passage { field, text, tokens, hits, languages, absent };
            absence::cancel_evidence(&mut passage);
            let is_maskable = |brand: &&Tokens| match field {
                Field::Title => passage.tokens.len() > brand.len(),
                _ => matches!(field, Field::Brand | Field::Description | Field::Tags),
            };
            if let Some(brand) = brand.as_ref().filter(is_maskable) {
                passage.mask(brand);
            }
            passages.push(passage);
        }
    }
    passages
}
