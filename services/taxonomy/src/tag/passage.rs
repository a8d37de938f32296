//! A gift's fields, each split into words and searched for the taxonomy's phrases.

use foldhash::HashMap;
use giftgenius_catalog::{Gift, Language, clip};
use serde::Serialize;
use smallvec::SmallVec;

use crate::lexicon::{Hit, WordIds};
use crate::model::{Grammar, Meaning};
use crate::request::search_stems;
use crate::text::language::{Languages, Latin};
use crate::text::{Tokens, is_cyrillic};
use crate::{Tags, Taxonomy};

/// Further on, a description is mostly shipping terms and the shop's other goods.
const DESCRIPTION_CHARS: usize = 2_500;
const MAX_TAGS: usize = 40;
const MAX_CACHED_WORDS: usize = 200_000;

/// Where in a product some evidence stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Title,
    Category,
    Tags,
    Brand,
    Description,
    /// Not in its words, but known of its kind.
    Kind,
}

pub(crate) struct Passage<'a> {
    pub(crate) field: Field,
    pub(crate) text: &'a str,
    pub(crate) tokens: Tokens,
    pub(crate) hits: Vec<Hit<Meaning>>,
    pub(crate) languages: Languages,
}

impl<'a> Passage<'a> {
    pub(crate) fn quote<T>(&self, hit: &Hit<T>) -> &'a str {
        &self.text[self.tokens.span(hit.places())]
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

struct KnownWord {
    ids: WordIds,
    /// Its search stems, with the language in which each is one.
    stems: SmallVec<[(Language, Box<str>); 2]>,
}

/// Stemming is the slow part of tagging, and catalogs repeat their words.
#[derive(Default)]
pub(crate) struct WordCache(HashMap<Box<str>, KnownWord>);

impl WordCache {
    fn with<T>(&mut self, word: &str, taxonomy: &Taxonomy, read: impl FnOnce(&KnownWord) -> T) -> T {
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

pub(crate) fn read<'a>(gift: &'a Gift, taxonomy: &Taxonomy, cache: &mut WordCache) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    for (place, text) in gift.texts.iter().enumerate() {
        let mut fields =
            vec![(Field::Title, text.title.as_str()), (Field::Description, clip(&text.description, DESCRIPTION_CHARS))];
        if place == 0 {
            fields.extend(gift.category.as_deref().map(|category| (Field::Category, category)));
            fields.extend(gift.brand.as_deref().map(|brand| (Field::Brand, brand)));
            fields.extend(gift.tags.iter().take(MAX_TAGS).map(|tag| (Field::Tags, tag.as_str())));
        }
        let split: Vec<_> = fields
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(field, text)| (field, text, Tokens::of(text)))
            .collect();
        let languages = Languages::of(split.iter().map(|(_, text, tokens)| (*text, tokens)), text.language);
        for (field, text, tokens) in split {
            let ids: Vec<WordIds> =
                tokens.words().map(|word| cache.with(word, taxonomy, |known| known.ids.clone())).collect();
            let mut hits = Vec::with_capacity(ids.len() * 2);
            taxonomy.in_products.find(&tokens, &ids, languages, &mut hits);
            passages.push(Passage { field, text, tokens, hits, languages });
        }
    }
    passages
}

/// The stems that a search for other words may find, each at its strongest place.
pub(crate) fn search_words(passages: &[Passage], cache: &mut WordCache, taxonomy: &Taxonomy) -> Vec<(Box<str>, u8)> {
    let mut words: Vec<(Box<str>, u8)> = Vec::new();
    for passage in passages {
        let strength = match passage.field {
            Field::Title => Tags::WORD_IN_TITLE,
            Field::Description => Tags::WORD_IN_DESCRIPTION,
            _ => Tags::WORD_IN_LABEL,
        };
        let allowed = |language| {
            if language == Language::Az {
                passage.languages.latin != Latin::English
            } else {
                passage.languages.allows(language)
            }
        };
        for word in passage.tokens.words() {
            cache.with(word, taxonomy, |known| {
                words.extend(
                    known
                        .stems
                        .iter()
                        .filter(|(language, _)| allowed(*language))
                        .map(|(_, stem)| (stem.clone(), strength)),
                );
            });
        }
    }
    words.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(other.1.cmp(&one.1)));
    words.dedup_by(|later, first| later.0 == first.0);
    words
}
