//! Turns the values of `segments`, `require` and `avoid` into matchers.

use giftgenius_catalog::{AgeRange, Language};
use giftgenius_index::{Matcher, Snapshot};
use giftgenius_taxonomy::{InterestId, Purpose, Tags, Trait, Traits, Wish, Words, touching};

use super::meaning;
use super::wishes::{Ask, Sense, Understood, Wishes};
use crate::{Result, unreadable};

/// What a title or category that has a kind's words counts, where the product is another kind of thing.
const NAMED_BUT_OTHER_KIND: f32 = 0.75;
/// Each costs a pass over the catalog.
const MAX_MEANINGS: usize = 4;

fn with_strength(words: &Words, least: u8) -> Matcher {
    let any_stem = |stems: &Vec<Box<str>>| stems.iter().map(|stem| Matcher::Word(stem.clone(), least)).collect();
    Matcher::All(words.stems.iter().map(any_stem).map(Matcher::Any).collect())
}

/// Finds words in what a product says of itself.
pub(crate) fn text_matcher(words: &Words) -> Matcher {
    with_strength(words, if words.is_absence { 0 } else { Tags::WORD_IN_DESCRIPTION })
}

fn words_matcher(words: &Words, purpose: Purpose) -> Matcher {
    match (words.kind.map(Matcher::Kind), purpose) {
        (Some(kind), Purpose::Seek) => Matcher::Any(vec![kind, text_matcher(words).scaled(NAMED_BUT_OTHER_KIND)]),
        // A description that mentions a grinder does not make the beans one.
        (Some(kind), _) if !words.is_ingredient => Matcher::Any(vec![kind, with_strength(words, Tags::WORD_IN_LABEL)]),
        (Some(kind), _) => Matcher::Any(vec![kind, with_strength(words, 0)]),
        (None, Purpose::Avoid) => with_strength(words, 0),
        (None, _) => text_matcher(words),
    }
}

pub(crate) fn sense_of_interest(id: InterestId, purpose: Purpose) -> Sense {
    let matcher = if purpose == Purpose::Avoid { Matcher::Word(touching(id), 0) } else { Matcher::Interest(id) };
    Sense::Matches { ask: Ask::Interest(id), matcher, kind: None }
}

pub(crate) struct WishReader<'a> {
    pub(crate) snapshot: &'a Snapshot,
    pub(crate) language: Language,
    pub(crate) wishes: Wishes,
}

impl WishReader<'_> {
    fn knows(&self, matcher: &Matcher) -> Result<bool> {
        self.snapshot.knows(matcher).map_err(unreadable)
    }

    fn avoid_trait(&mut self, name: &str, one: Trait) {
        let sense = Sense::Matches { ask: Ask::Words(name.to_owned()), matcher: Matcher::Trait(one), kind: None };
        self.wishes.add(Purpose::Avoid, name, sense);
    }

    /// To avoid "alcohol" or "weapons" is to avoid every such thing, whatever its words.
    fn avoid_restricted(&mut self, word: &str, name: &str) {
        let one = Trait::of_id(word).or_else(|| Trait::of_id(word.strip_suffix('s')?));
        one.filter(|one| Traits::RESTRICTED.has(*one)).into_iter().for_each(|one| self.avoid_trait(name, one));
    }

    fn add_interests(&mut self, ids: &[InterestId], purpose: Purpose) {
        for id in ids {
            let name = &self.snapshot.taxonomy().interest(*id).id;
            self.wishes.add(purpose, name, sense_of_interest(*id, purpose));
            if purpose == Purpose::Avoid {
                self.avoid_restricted(name, name);
            }
        }
    }

    /// Whether a model finds any product close to the words.
    fn seek_meaning(&mut self, value: &str) -> Result<bool> {
        let has_room = self.wishes.asks().filter(|(ask, _)| matches!(ask, Ask::Meaning(_))).count() < MAX_MEANINGS;
        let Some(matcher) = has_room.then(|| meaning::matcher(self.snapshot, value)).flatten() else {
            return Ok(false);
        };
        let is_found = self.knows(&matcher)?;
        if is_found {
            self.wishes.add(
                Purpose::Seek,
                value,
                Sense::Matches { ask: Ask::Meaning(value.to_owned()), matcher, kind: None },
            );
        }
        Ok(is_found)
    }

    fn add_words(&mut self, value: &str, words: &Words, purpose: Purpose) -> Result<()> {
        let (matcher, is_sought) = (words_matcher(words, purpose), purpose == Purpose::Seek);
        let may_mean_more = is_sought && words.kind.is_none() && words.name_within.is_none() && !words.is_absence;
        if (!is_sought && words.fallback.is_empty()) || self.knows(&matcher)? {
            self.wishes.add(
                purpose,
                value,
                Sense::Matches { ask: Ask::Words(value.to_owned()), matcher, kind: words.kind },
            );
            if purpose == Purpose::Avoid {
                self.avoid_restricted(&value.to_lowercase(), value);
            } else if may_mean_more && words.stems.len() > 1 {
                // Where several words stand together in a text, it may be by chance.
                self.seek_meaning(value)?;
            }
        } else if !words.fallback.is_empty() {
            self.add_interests(&words.fallback, purpose);
        } else if !may_mean_more || !self.seek_meaning(value)? {
            self.wishes.add(purpose, value, Sense::Unknown { within: words.name_within });
        }
        Ok(())
    }

    pub(crate) fn read(&mut self, value: &str, purpose: Purpose) -> Result<()> {
        let taxonomy = self.snapshot.taxonomy();
        match (taxonomy.wish(value, purpose, self.language), purpose) {
            (Wish::Interests(ids), _) => self.add_interests(&ids, purpose),
            (Wish::Ages(ages), Purpose::Avoid) => {
                self.avoid_trait(value, if ages.max_months < 36 { Trait::Baby } else { Trait::Children });
            }
            (Wish::Ages(ages), _) => {
                let stage = taxonomy.stages().iter().find(|stage| stage.ages == ages);
                self.wishes.add(purpose, stage.map_or(value, |stage| &stage.id), Sense::Stage(ages));
            }
            (Wish::Words(words), _) => self.add_words(value, &words, purpose)?,
            (Wish::Nothing, Purpose::Seek) => self.wishes.add(purpose, value, Sense::Unknown { within: None }),
            (Wish::Nothing, _) => {}
        }
        Ok(())
    }

    /// A small child who loves cars wants toy ones, if the shop has any. One who has gone off cars wants neither.
    pub(crate) fn fit_to_age(&mut self, ages: AgeRange) -> Result<()> {
        for Understood { purpose, name, sense } in std::mem::take(&mut self.wishes).0 {
            let childs = match sense {
                Sense::Matches { ask: Ask::Interest(id), .. } => self.snapshot.taxonomy().childs_interest(id, ages),
                _ => None,
            };
            let replacement = match childs {
                Some(id) if purpose == Purpose::Avoid => {
                    self.wishes.add(purpose, &name, sense_of_interest(id, purpose));
                    None
                }
                Some(id) if self.knows(&Matcher::Interest(id))? => Some(sense_of_interest(id, purpose)),
                _ => None,
            };
            self.wishes.add(purpose, &name, replacement.unwrap_or(sense));
        }
        Ok(())
    }
}
