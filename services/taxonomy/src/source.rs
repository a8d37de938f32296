//! The taxonomy's files as they are written, and the errors in them.

use std::collections::BTreeMap;
use std::fmt;

use giftgenius_catalog::{Gender, Language};
use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use toml::Spanned;

use crate::Relationship;
use crate::model::Title;
use crate::weights::WeightsTable;

/// A mistake in a taxonomy file.
#[derive(Debug, thiserror::Error)]
#[error("{file}, line {line}: {message}")]
pub struct TaxonomyError {
    file: String,
    line: usize,
    message: String,
}

/// A shop's own taxonomy file, read on top of the built-in ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShopTaxonomy {
    pub file: String,
    pub text: String,
}

/// Where a table starts.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    file: &'a str,
    text: &'a str,
    offset: usize,
    pub(crate) is_shops: bool,
}

impl Origin<'_> {
    /// An error at the first `culprit` in or after the table.
    pub(crate) fn error(&self, culprit: &str, message: impl Into<String>) -> TaxonomyError {
        let offset = self.offset + self.text.get(self.offset..).and_then(|rest| rest.find(culprit)).unwrap_or(0);
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        TaxonomyError { file: self.file.to_owned(), line, message: message.into() }
    }
}

/// A key of a table: one of its own, or a language's code.
enum Key {
    Own(&'static str),
    Words(Language),
}

struct KeyAmong(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for KeyAmong {
    type Value = Key;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Key, D::Error> {
        let key = String::deserialize(deserializer)?;
        let own = self.0.iter().find(|own| **own == key).map(|own| Key::Own(own));
        own.or_else(|| Language::of_code(&key).map(Key::Words)).ok_or_else(|| {
            let known = self.0.iter().copied().chain(Language::all().map(Language::code));
            let known: Vec<String> = known.map(|name| format!("`{name}`")).collect();
            D::Error::custom(format!("unknown field `{key}`, expected one of {}", known.join(", ")))
        })
    }
}

/// Declares a table that has an entry per language beside its own keys. Serde's `flatten` would lose line numbers.
macro_rules! table {
    ($name:ident, per_language: $words:ty, { $($key:ident: $kind:ty),* $(,)? }) => {
        #[derive(Default)]
        pub(crate) struct $name {
            $(pub(crate) $key: $kind,)*
            words: Vec<(Language, $words)>,
        }

        impl $name {
            fn of(language: Language, words: $words) -> Self {
                Self { words: vec![(language, words)], ..Self::default() }
            }

            pub(crate) fn languages(&self) -> impl Iterator<Item = (Language, &$words)> {
                self.words.iter().map(|(language, words)| (*language, words))
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_map(Self::default())
            }
        }

        impl<'de> Visitor<'de> for $name {
            type Value = Self;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a table")
            }

            fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
                while let Some(key) = map.next_key_seed(KeyAmong(&[$(stringify!($key)),*]))? {
                    match key {
                        Key::Words(language) => self.words.push((language, map.next_value()?)),
                        Key::Own(key) => {
                            $(if key == stringify!($key) {
                                self.$key = map.next_value()?;
                            })*
                        }
                    }
                }
                Ok(self)
            }
        }
    };
}

pub(crate) type Levels = BTreeMap<String, i8>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wording {
    pub(crate) name: String,
    #[serde(rename = "for")]
    pub(crate) purpose: String,
    pub(crate) asks: String,
    pub(crate) names: String,
    pub(crate) sure: String,
    pub(crate) likely: String,
    pub(crate) hint: String,
    pub(crate) not: String,
    pub(crate) unless: String,
    pub(crate) beside: String,
}

table!(InterestTable, per_language: Wording, { replace: bool, parent: Option<String>, related: Vec<String>, for_children: Option<String>, ages: Option<[u16; 2]> });
table!(OccasionTable, per_language: Wording, { replace: bool, interests: Levels, traits: Levels, themed: Option<bool>, like: Option<String> });
table!(TraitTable, per_language: Wording, { replace: bool, interests: Vec<String> });
table!(IngredientTable, per_language: Wording, { replace: bool });
table!(KindTable, per_language: String, {
    replace: bool,
    gift: Option<u8>,
    ages: Option<[u16; 2]>,
    interests: Levels,
    occasions: Levels,
    traits: Vec<String>,
    asked_by: Vec<String>,
    vague: Option<bool>,
    holds: Option<bool>,
    title: Option<Title>,
    name: BTreeMap<String, String>,
});
table!(PersonTable, per_language: String, {
    replace: bool,
    relationship: Option<Relationship>,
    gender: Option<Gender>,
    stage: Option<String>,
    pronoun: bool,
});
table!(StageTable, per_language: String, { replace: bool, ages: Option<[u16; 2]> });
table!(GrammarTable, per_language: String, { replace: bool });

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PinTable {
    pub(crate) interests: Levels,
    pub(crate) occasions: Levels,
    pub(crate) traits: BTreeMap<String, bool>,
    pub(crate) kind: Option<String>,
    pub(crate) ages: Option<[u16; 2]>,
}

type Written<T> = BTreeMap<Spanned<String>, T>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    interest: Written<InterestTable>,
    kind: Written<KindTable>,
    occasion: Written<OccasionTable>,
    #[serde(rename = "trait")]
    traits: Written<TraitTable>,
    person: Written<PersonTable>,
    stage: Written<StageTable>,
    grammar: Written<GrammarTable>,
    talk: Written<GrammarTable>,
    ingredient: Written<IngredientTable>,
    pin: Written<PinTable>,
    weights: Option<WeightsTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct KindWords {
    name: String,
    phrases: String,
}

/// A file of one language's folder.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PhraseFile {
    interest: Written<Wording>,
    kind: Written<KindWords>,
    occasion: Written<Wording>,
    #[serde(rename = "trait")]
    traits: Written<Wording>,
    ingredient: Written<Wording>,
    person: Written<String>,
    stage: Written<String>,
    grammar: Written<String>,
    talk: Written<String>,
}

/// The tables of one sort by id. The languages' tables follow the one that they add to, and a shop's comes last.
pub(crate) type Tables<'a, T> = BTreeMap<String, Vec<(Origin<'a>, T)>>;

#[derive(Default)]
pub(crate) struct Source<'a> {
    pub(crate) interests: Tables<'a, InterestTable>,
    pub(crate) kinds: Tables<'a, KindTable>,
    pub(crate) occasions: Tables<'a, OccasionTable>,
    pub(crate) traits: Tables<'a, TraitTable>,
    pub(crate) people: Tables<'a, PersonTable>,
    pub(crate) stages: Tables<'a, StageTable>,
    pub(crate) grammar: Tables<'a, GrammarTable>,
    pub(crate) talk: Tables<'a, GrammarTable>,
    pub(crate) ingredients: Tables<'a, IngredientTable>,
    pub(crate) pins: Tables<'a, PinTable>,
    pub(crate) weights: Vec<(Origin<'a>, WeightsTable)>,
}

fn merge<'a, T>(tables: &mut Tables<'a, T>, written: Written<T>, file: Origin<'a>, replaces: fn(&T) -> bool) {
    for (id, table) in written {
        let origin = Origin { offset: id.span().start, ..file };
        let layers = tables.entry(id.into_inner()).or_default();
        if replaces(&table) {
            layers.clear();
        }
        layers.push((origin, table));
    }
}

fn merge_words<'a, W, T>(tables: &mut Tables<'a, T>, written: Written<W>, file: Origin<'a>, table: impl Fn(W) -> T) {
    for (id, words) in written {
        let origin = Origin { offset: id.span().start, ..file };
        tables.entry(id.into_inner()).or_default().push((origin, table(words)));
    }
}

fn parse<T: DeserializeOwned>(file: Origin) -> Result<T, TaxonomyError> {
    toml::from_str(file.text).map_err(|error| {
        Origin { offset: error.span().map_or(0, |span| span.start), ..file }.error("", error.message())
    })
}

impl<'a> Source<'a> {
    pub(crate) fn add_phrases(&mut self, own: Language, file: &'a str, text: &'a str) -> Result<(), TaxonomyError> {
        let origin = Origin { file, text, offset: 0, is_shops: false };
        let written: PhraseFile = parse(origin)?;
        merge_words(&mut self.interests, written.interest, origin, |words| InterestTable::of(own, words));
        merge_words(&mut self.kinds, written.kind, origin, |KindWords { name, phrases }| KindTable {
            name: [(own.code().to_owned(), name)].into(),
            ..KindTable::of(own, phrases)
        });
        merge_words(&mut self.occasions, written.occasion, origin, |words| OccasionTable::of(own, words));
        merge_words(&mut self.traits, written.traits, origin, |words| TraitTable::of(own, words));
        merge_words(&mut self.ingredients, written.ingredient, origin, |words| IngredientTable::of(own, words));
        merge_words(&mut self.people, written.person, origin, |words| PersonTable::of(own, words));
        merge_words(&mut self.stages, written.stage, origin, |words| StageTable::of(own, words));
        merge_words(&mut self.grammar, written.grammar, origin, |words| GrammarTable::of(own, words));
        merge_words(&mut self.talk, written.talk, origin, |words| GrammarTable::of(own, words));
        Ok(())
    }

    pub(crate) fn add(&mut self, file: &'a str, text: &'a str, is_shops: bool) -> Result<(), TaxonomyError> {
        let origin = Origin { file, text, offset: 0, is_shops };
        let written: File = parse(origin)?;
        merge(&mut self.interests, written.interest, origin, |table| table.replace);
        merge(&mut self.kinds, written.kind, origin, |table| table.replace);
        merge(&mut self.occasions, written.occasion, origin, |table| table.replace);
        merge(&mut self.traits, written.traits, origin, |table| table.replace);
        merge(&mut self.people, written.person, origin, |table| table.replace);
        merge(&mut self.stages, written.stage, origin, |table| table.replace);
        merge(&mut self.grammar, written.grammar, origin, |table| table.replace);
        merge(&mut self.talk, written.talk, origin, |table| table.replace);
        merge(&mut self.ingredients, written.ingredient, origin, |table| table.replace);
        self.weights.extend(written.weights.map(|table| (origin, table)));
        merge(&mut self.pins, written.pin, origin, |_| true);
        Ok(())
    }
}
