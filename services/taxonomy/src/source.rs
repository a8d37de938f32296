//! The taxonomy's files as they are written, and the errors in them.

use std::collections::BTreeMap;

use giftgenius_catalog::{Gender, Language};
use serde::{Deserialize, Serialize};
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
}

impl Origin<'_> {
    /// An error at the first `culprit` in or after the table.
    pub(crate) fn error(&self, culprit: &str, message: impl Into<String>) -> TaxonomyError {
        let offset = self.offset + self.text.get(self.offset..).and_then(|rest| rest.find(culprit)).unwrap_or(0);
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        TaxonomyError { file: self.file.to_owned(), line, message: message.into() }
    }
}

/// Declares a table that has an entry per language beside its own keys. Serde's `flatten` would lose line numbers.
macro_rules! table {
    ($name:ident, per_language: $words:ty, { $($key:ident: $kind:ty),* $(,)? }) => {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct $name {
            $(pub(crate) $key: $kind,)*
            en: $words,
            uk: $words,
            az: $words,
            ru: $words,
        }

        impl $name {
            pub(crate) fn languages(&self) -> impl Iterator<Item = (Language, &$words)> {
                Language::ALL.into_iter().zip([&self.en, &self.uk, &self.az, &self.ru])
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

/// The tables of one sort by id. A shop's table follows the built-in one that it adds to.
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

impl<'a> Source<'a> {
    pub(crate) fn add(&mut self, file: &'a str, text: &'a str) -> Result<(), TaxonomyError> {
        let origin = Origin { file, text, offset: 0 };
        let written: File = toml::from_str(text).map_err(|error| {
            Origin { offset: error.span().map_or(0, |span| span.start), ..origin }.error("", error.message())
        })?;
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

pub(crate) fn phrases(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|phrase| !phrase.is_empty())
}
