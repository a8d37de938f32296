//! Finds the recipient's age among the other numbers of a description: years together, counts, other people's ages.

use giftgenius_catalog::{AgeRange, Language};

use super::cast::Cast;
use super::sentence::Sentence;
use super::wish;
use crate::model::{Grammar, Meaning};
use crate::talk::Talk;
use crate::text::Gap;
use crate::{Relationship, Taxonomy};

/// The age at which most children start a grade, and an English school year, less its number.
const GRADE_TO_AGE: u8 = 5;
const YEAR_TO_AGE: u8 = 4;

impl Sentence<'_> {
    fn is_birthday(&self, start: usize, taxonomy: &Taxonomy) -> bool {
        let end = self.longest(start, |meaning| wish::occasion(meaning).is_some());
        let found = end.and_then(|end| self.meaning(start..end, wish::occasion));
        found.is_some_and(|id| taxonomy.occasion(id).id == "birthday")
    }

    /// The age in "first birthday" or "twenty-first birthday".
    fn spelt_birthday(&self, place: usize, taxonomy: &Taxonomy) -> Option<(u8, f32)> {
        let nth = self.meaning(place..place + 1, |meaning| {
            if let Meaning::Grammar(Grammar::Nth(nth)) = meaning { Some(f32::from(nth)) } else { None }
        })?;
        let before = place.checked_sub(1).and_then(|before| self.number(before));
        let tens = before.filter(|(tens, _, in_digits)| !in_digits && *tens >= 10.0).map_or(0.0, |(tens, ..)| tens);
        self.is_birthday(place + 1, taxonomy).then_some((3, tens + nth))
    }

    /// "A girl of 3" gives an age, but "a mother of 3" counts her children.
    fn follows_person_of(&self, place: usize, taxonomy: &Taxonomy) -> bool {
        let Some(of) = place.checked_sub(1).filter(|of| self.grammar(*of, Grammar::Of).is_some()) else { return false };
        let mut people =
            (of.saturating_sub(3)..of).filter_map(|start| self.meaning(start..of, |meaning| taxonomy.person(meaning)));
        people.any(|person| match person.relationship {
            Some(Relationship::Parent) => false,
            Some(relationship) => relationship == Relationship::Child || self.languages.borrows(),
            None => person.gender.is_some(),
        })
    }

    fn is_english_unit(&self, place: usize) -> bool {
        let is_unit = |meaning| matches!(meaning, Meaning::Grammar(Grammar::Years | Grammar::Months));
        self.hits.iter().any(|hit| hit.start == place && hit.language == Language::EN && is_unit(hit.meaning))
    }

    /// "Pięciolatek"
    fn aged(&self, place: usize) -> Option<(u8, f32)> {
        let years =
            |meaning| if let Meaning::Grammar(Grammar::Aged(years)) = meaning { Some((3, years.into())) } else { None };
        self.meaning(place..self.longest(place, |meaning| years(meaning).is_some())?, years)
    }

    fn counts_people_or_days(&self, end: usize) -> bool {
        let is_counted = |meaning| {
            matches!(
                meaning,
                Meaning::Person(_)
                    | Meaning::Stage(_)
                    | Meaning::Talk(Talk::Days | Talk::Weeks | Talk::Month(_) | Talk::Habit | Talk::Pet)
            )
        };
        self.tokens.gap(end) != Gap::Space || self.number(end).is_some() || self.longest(end, is_counted).is_some()
    }

    /// The age stated at a place, in years, and how surely from 1 to 3.
    fn age_at(&self, place: usize, cast: &Cast, taxonomy: &Taxonomy) -> Option<(u8, f32)> {
        let (number, end, in_digits) = self.number(place)?;
        let tokens = &self.tokens;
        let around = |sign: char| "$€£₴₼%".contains(sign);
        let span = tokens.span(place..end);
        let is_money = self.text[..span.start].trim_end().ends_with(around)
            || self.text[span.end..].trim_start().starts_with(around);
        if is_money || self.grammar(end, Grammar::Money).is_some() || (tokens.gap(place) == Gap::None) {
            return None;
        }
        let (years, months) = (
            self.grammar(end, Grammar::Years).or(self.grammar(end, Grammar::YearsOld)),
            self.grammar(end, Grammar::Months),
        );
        let after = years.or(months).unwrap_or(end);
        let age = if months.is_some() { number / 12.0 } else { number };
        let old = self.grammar(after, Grammar::Old).is_some() || self.grammar(end, Grammar::YearsOld).is_some();
        let clause = (place.saturating_sub(3)..after + 3).filter(|other| {
            (place.min(*other) + 1..=place.max(*other)).all(|between| tokens.gap(between) < Gap::Comma)
        });
        let is_duration = !old && clause.clone().any(|other| self.grammar(other, Grammar::Duration).is_some());
        let is_person = |start| self.meaning(start..place, |meaning| taxonomy.person(meaning)).is_some();
        let introduced = self.follows(place, Grammar::Age) || self.follows(place, Grammar::Turning);
        let after_person = (place.saturating_sub(3)..place).any(is_person)
            || self.follows_person_of(place, taxonomy)
            || self.follows(place, Grammar::Is);
        let closes = tokens.gap(after) >= Gap::Comma
            || self.is_filler(after)
            || self.grammar(after, Grammar::Contrast).is_some();
        // In words, "she is five and…" is an age, but not "she is one of a kind".
        let is_bare =
            in_digits || tokens.gap(end) >= Gap::Comma || (number > 1.0 && self.grammar(end, Grammar::Of).is_none());
        let is_ordinal = self.grammar(end, Grammar::Ordinal).is_some();
        let sureness = match tokens.word(end) {
            _ if is_duration => return None,
            _ if self.grammar(end, Grammar::Jubilee).is_some() => 3,
            _ if is_ordinal && self.is_birthday(end + 1, taxonomy) => 3,
            // "60. Geburtstag"
            _ if self.languages.borrows() && self.is_birthday(end, taxonomy) => 3,
            // "Dad's 60th", but not "by the 15th".
            _ if is_ordinal && matches!(tokens.gap(end), Gap::None | Gap::Hyphen) => {
                return (place > 0 && is_person(place - 1) && tokens.gap(end + 1) >= Gap::Comma).then_some((2, age));
            }
            // "In her 60s", but not "loves the 80s".
            "s" if (place.saturating_sub(2)..place)
                .any(|before| matches!(tokens.word(before), "her" | "his" | "their")) =>
            {
                return Some((2, age + 5.0));
            }
            _ if old || introduced => 3,
            // Only English also says "for 10 years" with the word that it uses for ages.
            _ if after > end && !self.is_english_unit(end) => 2 + u8::from(after_person),
            _ if after > end && (after_person || tokens.gap(place) >= Gap::Comma) => 2,
            _ if after == end && is_bare && closes && after_person => 2,
            // "Mi hermano de 30 juega al pádel"
            _ if in_digits
                && self.languages.borrows()
                && self.follows_person_of(place, taxonomy)
                && !self.counts_people_or_days(end) =>
            {
                1
            }
            _ if after == end && in_digits && tokens.gap(place) == Gap::Comma && tokens.gap(end) >= Gap::Comma => 1,
            _ if after == end
                && in_digits
                && self.follows_person(place)
                && cast.is_another_at(place - 1).is_some()
                && !self.counts_people_or_days(end) =>
            {
                1
            }
            _ => return None,
        };
        Some((sureness, age))
    }

    /// The age of a child "in 5th grade", "in Year 3" or "у 5 класі".
    fn school_age(&self, place: usize) -> Option<(u8, f32)> {
        let (number, end) = self.nth(place).filter(|(number, _)| (1..=13).contains(number))?;
        // "Grade 5 piano" is an exam.
        let follows = |talk| {
            self.talk_before(place, talk).is_some_and(|start| {
                self.follows(start, Grammar::In) || self.tokens.gap(end) >= Gap::Comma || self.is_filler(end)
            })
        };
        let age = if self.talk(end, Talk::Grade).is_some() || follows(Talk::Grade) {
            number + GRADE_TO_AGE
        } else {
            follows(Talk::SchoolYear).then_some(number + YEAR_TO_AGE)?
        };
        (!self.says(self.around(place, Gap::Sentence), Talk::Teaches)).then_some((1, age.into()))
    }

    /// Whether the age at a place is of a thing, a pet or somebody who does not get the gift.
    fn is_anothers_age(&self, place: usize, cast: &Cast) -> bool {
        let clause = self.around(place, Gap::Comma);
        let is_unit = |word: &usize| {
            let units = [Grammar::Years, Grammar::Months, Grammar::Old, Grammar::YearsOld];
            self.number(*word).is_some() || units.into_iter().any(|unit| self.grammar(*word, unit).is_some())
        };
        let next = (place..clause.end).find(|word| !is_unit(word));
        let ages_too = |word: usize| {
            let end = self.talk(word, Talk::Pet).or(self.talk(word, Talk::Ageing));
            end.is_some_and(|end| self.talk(end, Talk::Fan).is_none())
        };
        let named = next.filter(|next| *next > place + 1).and_then(|next| {
            cast.is_another_at(next).or((next..clause.end.min(next + 2))
                .take_while(|word| !self.is_filler(*word))
                .any(ages_too)
                .then_some(true))
        });
        let is_described = next.is_some_and(|next| self.talk(next, Talk::Who).is_some());
        // Where one "has" five years, that keeps no company.
        let is_kept = !(self.languages.borrows() && self.follows(place, Grammar::Is))
            && self.leads_to(place, |end| {
                self.talk_before(end, Talk::Keeps).is_some() || self.follows(end, Grammar::Likes)
            });
        let last_named = |word: usize| {
            let is_speaker = self.talk(word, Talk::Speaker).is_some_and(|end| end == place);
            // In "loves her dog, 12" the age is as likely hers.
            let is_subject = word >= clause.start && word + 3 >= place && ages_too(word);
            (is_speaker || is_subject || (word + 1 == place && cast.is_anothers_pronoun(word)))
                .then_some(true)
                .or(cast.is_another_at(word).filter(|other| !other || word + 4 >= place))
        };
        named.unwrap_or_else(|| {
            let before = (self.around(place, Gap::Sentence).start..place).rev();
            (is_kept && !is_described && cast.has_recipient())
                || before.into_iter().find_map(last_named).unwrap_or(false)
        })
    }

    pub(super) fn age(&self, cast: &Cast, taxonomy: &Taxonomy) -> Option<u16> {
        let youngest = match cast.relationship {
            Some(Relationship::Parent | Relationship::Grandparent) => 18.0,
            _ if cast.is_grown() => 13.0,
            _ => 0.0,
        };
        let ages = (0..self.len()).filter_map(|place| {
            let stated =
                self.spelt_birthday(place, taxonomy).or_else(|| self.aged(place)).or_else(|| self.school_age(place));
            stated.or_else(|| self.age_at(place, cast, taxonomy)).filter(|_| !self.is_anothers_age(place, cast))
        });
        let plausible = ages.filter(|(_, age)| (youngest..=AgeRange::MAX_YEARS.into()).contains(age));
        plausible.min_by_key(|(sureness, _)| std::cmp::Reverse(*sureness)).map(|(_, age)| age as u16)
    }
}
