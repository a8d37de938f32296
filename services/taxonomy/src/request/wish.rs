//! Reads one value of `segments`, `require` or `avoid`, and the other short values of a request.

use std::ops::Range;

use giftgenius_catalog::{AgeRange, Gender, Language};

use super::sentence::Sentence;
use crate::model::{Grammar, Meaning, Person, Strength, Subject};
use crate::{InterestId, KindId, OccasionId, Relationship, Taxonomy, Trait, terms};

/// What a value is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To find gifts, so "books" means reading.
    Seek,
    /// To keep to some gifts, so "books" means only books and "corgi" only corgis.
    Require,
    /// To rule gifts out, so "books" means only books, and "nuts" almonds too.
    Avoid,
}

/// What a value means.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    Interests(Vec<InterestId>),
    /// A life stage.
    Ages(AgeRange),
    Words(Words),
    /// It has no words that could be searched for.
    Nothing,
}

/// Words to search for in products' text.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// Each word's possible stems. A product must have one of each word's.
    pub stems: Vec<Vec<Box<str>>>,
    /// The kind of thing that they name, which finds it in other languages too.
    pub kind: Option<KindId>,
    /// What they probably mean, if the catalog turns out not to have them: a mended slip, a brand, a part.
    pub fallback: Vec<InterestId>,
    /// They are a proper name within this interest, for which nothing else will do.
    pub name_within: Option<InterestId>,
    /// They say what a product must be free of, which counts wherever the product says it.
    pub is_absence: bool,
    /// They name food or drink, which may be in a product that is something else.
    pub is_ingredient: bool,
}

impl Words {
    fn of(stems: Vec<Vec<Box<str>>>) -> Self {
        Self { stems, kind: None, fallback: Vec::new(), name_within: None, is_absence: false, is_ingredient: false }
    }
}

/// For each word of a text, the stems under which it may be indexed.
pub fn stems_of_words(text: &str) -> Vec<Vec<Box<str>>> {
    crate::text::Tokens::of(text).words().take(MAX_WORDS).map(terms::stems).collect()
}

const MAX_WORDS: usize = 12;
/// A shorter word is often a letter away from another real one, as "aching" is from "acting". It is taken for a slip
/// only where that makes sense of the whole value.
const SURE_SLIP_FROM: usize = 7;

pub(crate) fn interest(meaning: Meaning) -> Option<InterestId> {
    if let Meaning::InterestName(id) | Meaning::InterestAsk(id) = meaning { Some(id) } else { None }
}

pub(crate) fn evident_interest(meaning: Meaning) -> Option<InterestId> {
    if let Meaning::Evidence(Subject::Interest(id), Strength::Sure) = meaning { Some(id) } else { None }
}

pub(crate) fn proper_name(meaning: Meaning) -> Option<InterestId> {
    if let Meaning::ProperName(id) = meaning { Some(id) } else { None }
}

fn ingredient(meaning: Meaning) -> Option<u16> {
    if let Meaning::Ingredient(family) = meaning { Some(family) } else { None }
}

pub(crate) fn kind(meaning: Meaning) -> Option<KindId> {
    if let Meaning::Kind(id) = meaning { Some(id) } else { None }
}

pub(crate) fn stage(meaning: Meaning) -> Option<usize> {
    if let Meaning::Stage(stage) = meaning { Some(stage.into()) } else { None }
}

pub(crate) fn occasion(meaning: Meaning) -> Option<OccasionId> {
    if let Meaning::OccasionAsk(id) = meaning { Some(id) } else { None }
}

impl Sentence<'_> {
    /// The whole text, then ever shorter cuts of it that leave out only small words such as "a" and "lover".
    fn cores(&self) -> Vec<Range<usize>> {
        let leading = (0..self.len()).take_while(|place| self.is_filler(*place)).count();
        let trailing = (0..self.len()).rev().take_while(|place| self.is_filler(*place)).count();
        let cuts = (0..=leading.min(6))
            .flat_map(|start| (0..=trailing.min(6)).map(move |cut| start..self.len().saturating_sub(cut)));
        let mut cuts: Vec<Range<usize>> = cuts.filter(|cut| !cut.is_empty()).collect();
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.len()));
        cuts
    }

    fn whole<T>(&self, sort: impl Fn(Meaning) -> Option<T> + Copy) -> Option<T> {
        self.cores().into_iter().find_map(|core| self.meaning(core, sort))
    }

    fn as_proper_name(&self) -> Option<Words> {
        let (core, id) =
            self.cores().into_iter().find_map(|core| Some((core.clone(), self.meaning(core, proper_name)?)))?;
        let term = terms::proper_name(core.map(|place| self.tokens.word(place)));
        Some(Words { name_within: Some(id), ..Words::of(vec![vec![term]]) })
    }

    /// "Nut free chocolate" needs a product to say both. To avoid "no nuts" is to avoid nuts.
    fn as_absence(&self, purpose: Purpose) -> Option<Words> {
        let absent = Some(self.absent_places()).filter(|absent| !absent.is_empty())?;
        let is_marker = |place: usize| {
            let covers = |start, grammar| self.grammar(start, grammar).is_some_and(|end| end > place);
            (place.saturating_sub(2)..=place).any(|start| {
                [Grammar::Free, Grammar::Without, Grammar::Allergy].into_iter().any(|word| covers(start, word))
            })
        };
        let (mut stems, mut place) = (Vec::new(), 0);
        while place < self.len().min(MAX_WORDS) {
            let end = self.longest(place, |meaning| ingredient(meaning).is_some()).filter(|_| absent.contains(&place));
            let family = end.and_then(|end| self.meaning(place..end, ingredient));
            let own =
                family.map_or_else(|| terms::stems(self.tokens.word(place)), |family| vec![terms::holding(family)]);
            match (absent.contains(&place), purpose) {
                (true, Purpose::Avoid) => stems.push(own),
                (true, _) => stems.push(own.iter().map(|term| terms::free_of(term)).collect()),
                (false, _) if purpose == Purpose::Avoid || is_marker(place) || self.is_filler(place) => {}
                (false, _) => stems.push(own),
            }
            place = end.unwrap_or(place + 1);
        }
        // Any one of several is enough to rule a product out.
        let stems = if purpose == Purpose::Avoid { vec![stems.concat()] } else { stems };
        Some(Words { is_absence: true, ..Words::of(stems) })
    }

    /// The interests named anywhere, and whether they and small words are all that there is.
    fn scattered(&self, sort: fn(Meaning) -> Option<InterestId>) -> (Vec<InterestId>, bool) {
        let (mut found, mut complete, mut place) = (Vec::new(), true, 0);
        while place < self.len() {
            let end = self.longest(place, |meaning| sort(meaning).is_some());
            match end.and_then(|end| self.meaning(place..end, sort).filter(|id| !self.misleads(&(place..end), *id))) {
                Some(id) if !found.contains(&id) => found.push(id),
                Some(_) => {}
                None => complete &= self.is_filler(place),
            }
            place = end.unwrap_or(place + 1);
        }
        (found, complete)
    }
}

impl Taxonomy {
    pub fn wish(&self, text: &str, purpose: Purpose, language: Language) -> Wish {
        let text = text.trim();
        if let Some(id) = self.interest_by_id(text) {
            return Wish::Interests(vec![id]);
        } else if let Some(stage) = self.stages.iter().find(|stage| stage.id == text) {
            return Wish::Ages(stage.ages);
        }
        let mut sentence = Sentence::of_value(text, language, self);
        let named_kind = sentence.whole(kind).filter(|id| !self.kind(*id).vague);
        if let Some(words) = sentence.as_absence(purpose).filter(|_| purpose != Purpose::Seek) {
            return Wish::Words(words);
        } else if let Some(family) = sentence.whole(ingredient).filter(|_| purpose == Purpose::Avoid) {
            return Wish::Words(Words::of(vec![vec![terms::holding(family)]]));
        }
        // A word that products use for one of an interest's things, as "corgi" is, is narrower than the interest.
        let is_narrower = match purpose {
            Purpose::Seek => false,
            Purpose::Require => named_kind.is_some() || sentence.whole(evident_interest).is_some(),
            Purpose::Avoid => named_kind.is_some(),
        };
        let named_interest = sentence
            .whole(|meaning| interest(meaning).filter(|_| !is_narrower || matches!(meaning, Meaning::InterestName(_))));
        if let Some(id) = named_interest.filter(|_| purpose == Purpose::Seek && sentence.is_lone_guess()) {
            // To an English shopper "chat" is no cat, unless the shop has nothing of that name.
            return Wish::Words(Words { fallback: vec![id], ..Words::of(stems_of_words(text)) });
        } else if let Some(id) = named_interest {
            return Wish::Interests(vec![id]);
        } else if let Some(stage) = sentence.whole(stage) {
            return Wish::Ages(self.stages[stage].ages);
        } else if let Some(words) = sentence.as_proper_name().or_else(|| sentence.as_absence(purpose)) {
            return Wish::Words(words);
        }
        let (mut fallback, complete) = sentence.scattered(interest);
        let is_list = (1..sentence.len()).any(|place| {
            sentence.grammar(place, Grammar::And).is_some() || sentence.tokens.gap(place) >= crate::text::Gap::Comma
        });
        if complete && named_kind.is_none() && !is_narrower && !fallback.is_empty() && (is_list || fallback.len() == 1)
        {
            return Wish::Interests(fallback);
        }
        let places = (0..sentence.len()).filter(|place| !sentence.is_filler(*place));
        let words: Vec<&str> = places.map(|place| sentence.tokens.word(place)).take(MAX_WORDS).collect();
        if words.iter().all(|word| word.chars().nth(1).is_none()) {
            return Wish::Nothing;
        }
        let stems = words.iter().map(|word| terms::stems(word)).collect();
        let places = 0..sentence.len().min(MAX_WORDS);
        let mended: Vec<usize> = places.filter(|place| sentence.mend(*place, 4, self)).collect();
        if !mended.is_empty() {
            sentence.search(self);
            let (found, complete) = sentence.scattered(interest);
            if complete || mended.iter().all(|place| sentence.tokens.word(*place).chars().count() >= SURE_SLIP_FROM) {
                fallback = found;
            }
        }
        if fallback.is_empty() && named_kind.is_none() {
            fallback.extend(sentence.whole(evident_interest));
        }
        // To avoid "coffee grinders" or "red wine" is not to avoid all coffee or wine.
        if purpose != Purpose::Seek && (is_narrower || !sentence.scattered(interest).1) {
            fallback.clear();
        }
        let is_ingredient =
            purpose == Purpose::Avoid && named_kind.is_some_and(|id| self.kind(id).traits.has(Trait::Edible));
        Wish::Words(Words { kind: named_kind, fallback, is_ingredient, ..Words::of(stems) })
    }

    /// Reads an occasion's id or any wording of it.
    pub fn read_occasion(&self, text: &str, language: Language) -> Option<OccasionId> {
        if text.is_empty() || text == "unspecified" {
            return None;
        }
        self.occasion_by_id(text).or_else(|| {
            let sentence = Sentence::of_value(text, language, self);
            let at = |place| {
                sentence.meaning(place..sentence.longest(place, |meaning| occasion(meaning).is_some())?, occasion)
            };
            sentence.whole(occasion).or_else(|| (0..sentence.len()).find_map(at))
        })
    }

    /// Reads a word for a person, such as "coworker", "мама" or "female", for what it tells.
    pub fn read_person(&self, text: &str, language: Language) -> Option<(Option<Relationship>, Option<Gender>)> {
        if let Some(relationship) = Relationship::of_id(text) {
            return Some((Some(relationship), None));
        }
        // The API's own "male" is a Polish word too.
        let read = |language| Sentence::of_value(text, language, self).whole(|meaning| self.person(meaning));
        let person = read(language).or_else(|| read(Language::EN))?;
        Some((person.relationship, person.gender))
    }

    pub(crate) fn person(&self, meaning: Meaning) -> Option<Person> {
        if let Meaning::Person(person) = meaning { Some(self.people[usize::from(person)]) } else { None }
    }
}
