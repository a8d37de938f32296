//! Hands the tables' phrases to the languages' phrasebooks, each with its meaning.

use giftgenius_catalog::Language;

use super::Outcome;
use crate::Trait;
use crate::model::{Meaning, Strength, Subject};
use crate::phrasebook::{Phrasebooks, check_phrase};
use crate::source::{Origin, Wording};
use crate::text::phrases;

#[derive(Default)]
pub(super) struct Words(pub(super) Phrasebooks);

impl Words {
    pub(super) fn add(&mut self, origin: Origin, language: Language, list: &str, meaning: Meaning) -> Outcome<()> {
        // A test checks the built-in phrases, so that starting need not.
        if origin.is_shops || cfg!(test) {
            phrases(list).try_for_each(|phrase| check_phrase(phrase).map_err(|why| origin.error(phrase, why)))?;
        }
        self.0.add(language, list, meaning);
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

#[cfg(test)]
mod tests {
    #[test]
    fn every_built_in_phrase_is_well_formed() {
        assert_eq!(super::super::taxonomy(None).err().map(|error| error.to_string()), None);
    }
}
