//! Puts the tables' phrases into the lexicons for products and for requests.

use std::collections::BTreeSet;

use giftgenius_catalog::Language;

use super::Outcome;
use crate::Trait;
use crate::lexicon::{Inflect, Lexicon, Vocabulary};
use crate::model::{Meaning, Strength, Subject};
use crate::source::{Origin, Wording, phrases};
use crate::talk::Talk;
use crate::text::Tokens;

/// The lexicons being filled.
#[derive(Default)]
pub(super) struct Words {
    pub(super) vocabulary: Vocabulary,
    pub(super) in_products: Lexicon<Meaning>,
    pub(super) in_requests: Lexicon<Meaning>,
    pub(super) spellings: BTreeSet<Box<str>>,
}

impl Words {
    pub(super) fn add(&mut self, origin: Origin, language: Language, list: &str, meaning: Meaning) -> Outcome<()> {
        let (in_products, in_requests) = match meaning {
            Meaning::Grammar(_) => (Some(Inflect::Never), Some(Inflect::Never)),
            Meaning::Talk(Talk::Pet) => (None, Some(Inflect::PreferExact)),
            Meaning::Talk(_) => (None, Some(Inflect::Never)),
            Meaning::Evidence(Subject::Interest(_), Strength::Sure | Strength::Not)
            | Meaning::ProperName(_)
            | Meaning::Ingredient(_) => (Some(Inflect::Evidence), Some(Inflect::Evidence)),
            Meaning::Evidence(..) | Meaning::Unless(_) | Meaning::Beside(_) => (Some(Inflect::Evidence), None),
            Meaning::Kind(_) | Meaning::Stage(_) => (Some(Inflect::Evidence), Some(Inflect::PreferExact)),
            _ => (None, Some(Inflect::PreferExact)),
        };
        for phrase in phrases(list) {
            for (lexicon, inflect) in [(&mut self.in_products, in_products), (&mut self.in_requests, in_requests)] {
                let Some(inflect) = inflect else { continue };
                let spellings =
                    self.vocabulary.spellings(phrase, language, inflect).map_err(|why| origin.error(phrase, why))?;
                lexicon.add(&spellings, language, meaning);
            }
            if matches!(meaning, Meaning::InterestName(_) | Meaning::InterestAsk(_)) {
                self.spellings.extend(Tokens::of(phrase).words().map(Box::from));
            }
        }
        Ok(())
    }

    pub(super) fn add_lists<'a>(
        &mut self,
        origin: Origin,
        mut lists: impl Iterator<Item = (Language, &'a String)>,
        meaning: Meaning,
    ) -> Outcome<()> {
        lists.try_for_each(|(language, list)| self.add(origin, language, list, meaning))
    }

    pub(super) fn add_wordings<'a>(
        &mut self,
        origin: Origin,
        wordings: impl Iterator<Item = (Language, &'a Wording)>,
        subject: Subject,
    ) -> Outcome<()> {
        for (language, wording) in wordings {
            let evidence = [
                (&wording.sure, Strength::Sure),
                (&wording.likely, Strength::Likely),
                (&wording.hint, Strength::Hint),
                (&wording.not, Strength::Not),
            ];
            for (list, strength) in evidence {
                self.add(origin, language, list, Meaning::Evidence(subject, strength))?;
            }
            let name = wording.name.replace(',', " ");
            let lists = match subject {
                Subject::Interest(id) => vec![
                    (&name, Meaning::InterestName(id)),
                    (&wording.asks, Meaning::InterestAsk(id)),
                    (&wording.names, Meaning::ProperName(id)),
                ],
                Subject::Occasion(id) => {
                    vec![(&name, Meaning::OccasionAsk(id)), (&wording.asks, Meaning::OccasionAsk(id))]
                }
                Subject::Ingredient(family) => vec![(&wording.asks, Meaning::Ingredient(family))],
                Subject::Trait(number) => {
                    let one = Trait::ALL[usize::from(number)];
                    vec![(&wording.unless, Meaning::Unless(one)), (&wording.beside, Meaning::Beside(one))]
                }
            };
            if matches!(subject, Subject::Interest(_)) {
                // An interest's own name is at least a hint in a product.
                self.add(origin, language, &name, Meaning::Evidence(subject, Strength::Hint))?;
            }
            lists.into_iter().try_for_each(|(list, meaning)| self.add(origin, language, list, meaning))?;
        }
        Ok(())
    }
}
