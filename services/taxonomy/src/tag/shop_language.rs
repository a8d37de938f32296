//! The language of a shop as a whole, for its products that are too short to show their own.

use giftgenius_catalog::{Gift, clip};
use whatlang::Lang;

use crate::Taxonomy;
use crate::text::Tokens;
use crate::text::language::{self, Languages, Latin};

const MOST_PRODUCTS: usize = 400;
const DESCRIPTION_CHARS: usize = 200;
/// Titles are read in runs of this length, since the library can tell nothing from one.
const RUN_BYTES: usize = 500;

/// Some text from all through a catalog.
#[derive(Default)]
pub struct LanguageSample {
    texts: Vec<String>,
    seen: usize,
    /// One product in two to this power is kept.
    halvings: u32,
}

impl LanguageSample {
    pub(crate) fn of(gifts: &[Gift]) -> Self {
        let mut sample = Self::default();
        gifts.iter().for_each(|gift| sample.add(gift));
        sample
    }

    pub fn add(&mut self, gift: &Gift) {
        if let Some(text) = gift.texts.first().filter(|_| self.seen.trailing_zeros() >= self.halvings) {
            // A description is likelier than a title to be in the shop's own words.
            let own = if text.description.len() > text.title.len() { &text.description } else { &text.title };
            self.texts.push(format!("{}. ", clip(own, DESCRIPTION_CHARS)));
        }
        self.seen += 1;
        if self.texts.len() > MOST_PRODUCTS {
            (self.texts, self.halvings) = (self.texts.drain(..).step_by(2).collect(), self.halvings + 1);
        }
    }

    /// What the library finds in most of it.
    fn detected(&self) -> Option<Lang> {
        let mut runs: Vec<String> = Vec::new();
        for text in &self.texts {
            match runs.last_mut().filter(|run| run.len() < RUN_BYTES) {
                Some(run) => run.push_str(text),
                None => runs.push(text.clone()),
            }
        }
        let found: Vec<Option<Lang>> =
            runs.iter().step_by(runs.len() / 32 + 1).map(|run| language::detected(run)).collect();
        let is_most = |one: &Lang| found.iter().filter(|other| **other == Some(*one)).count() * 2 > found.len();
        found.iter().flatten().copied().find(is_most)
    }

    /// The English name of its language, if that has no folder.
    pub fn lacking_language(&self, taxonomy: &Taxonomy) -> Option<&'static str> {
        let detected = self.detected().filter(|own| language::of_library(*own).is_none())?;
        // Lists of names mislead the library, and are harmless if most of their words are known.
        let text = self.texts.concat();
        let tokens = Tokens::of(&text);
        let sought = Languages::at_first_sight(&text, &tokens, giftgenius_catalog::Language::EN).sought();
        let words = || tokens.words().filter(|word| word.chars().count() > 3 && !word.starts_with(char::is_numeric));
        let known = words().filter(|word| sought.iter().any(|own| taxonomy.phrasebooks.get(own).knows(word))).count();
        (known * 2 <= words().count()).then(|| detected.eng_name())
    }

    pub(crate) fn language(&self, taxonomy: &Taxonomy) -> Latin {
        match self.detected().map(language::of_library) {
            Some(Some(own)) => Latin::Known(own),
            Some(None) if self.lacking_language(taxonomy).is_some() => Latin::Lacking,
            _ => Latin::Unsure,
        }
    }
}
