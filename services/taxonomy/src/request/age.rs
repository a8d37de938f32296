//! Finds the recipient's age among the other numbers of a description: years together, budgets, counts.

use giftgenius_catalog::AgeRange;

use super::sentence::Sentence;
use super::wish;
use crate::model::{Grammar, Meaning};
use crate::text::{Gap, is_cyrillic};
use crate::{Relationship, Taxonomy};

impl Sentence<'_> {
    /// A number in digits or words, where it ends, and whether it was in digits.
    fn number(&self, place: usize) -> Option<(f32, usize, bool)> {
        let spelt = |place| {
            self.meaning(place..place + 1, |meaning| {
                if let Meaning::Grammar(Grammar::Number(number)) = meaning { Some(f32::from(number)) } else { None }
            })
        };
        match (self.tokens.number(place), spelt(place), spelt(place + 1)) {
            (Some(number), ..) => Some((number, place + 1, true)),
            (_, Some(tens), Some(units)) if tens >= 10.0 && units < 10.0 => Some((tens + units, place + 2, false)),
            (_, number, _) => number.map(|number| (number, place + 1, false)),
        }
    }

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
        let Some(of) = place.checked_sub(1).filter(|of| self.tokens.word(*of) == "of") else { return false };
        let mut people =
            (of.saturating_sub(3)..of).filter_map(|start| self.meaning(start..of, |meaning| taxonomy.person(meaning)));
        people.any(|person| match person.relationship {
            Some(relationship) => relationship == Relationship::Child,
            None => person.gender.is_some(),
        })
    }

    /// The age stated at a place, in years, and how surely from 1 to 3.
    fn age_at(&self, place: usize, taxonomy: &Taxonomy) -> Option<(u8, f32)> {
        let (number, end, in_digits) = self.number(place)?;
        let tokens = &self.tokens;
        let around = |sign: char| "$€£₴₼%".contains(sign);
        let span = tokens.span(place..end);
        let is_money = self.text[..span.start].trim_end().ends_with(around)
            || self.text[span.end..].trim_start().starts_with(around);
        if is_money || self.grammar(end, Grammar::Money).is_some() || (tokens.gap(place) == Gap::None) {
            return None;
        }
        let (years, months) = (self.grammar(end, Grammar::Years), self.grammar(end, Grammar::Months));
        let after = years.or(months).unwrap_or(end);
        let age = if months.is_some() { number / 12.0 } else { number };
        let old = self.grammar(after, Grammar::Old).is_some() || matches!(tokens.word(end), "yo" | "y");
        let clause = (place.saturating_sub(3)..after + 3).filter(|other| {
            (place.min(*other) + 1..=place.max(*other)).all(|between| tokens.gap(between) < Gap::Comma)
        });
        let is_duration = !old && clause.clone().any(|other| self.grammar(other, Grammar::Duration).is_some());
        let is_person = |start| self.meaning(start..place, |meaning| taxonomy.person(meaning)).is_some();
        let introduced = self.follows(place, Grammar::Age) || self.follows(place, Grammar::Turning);
        let after_person = (place.saturating_sub(3)..place).any(is_person)
            || self.follows_person_of(place, taxonomy)
            || (place > 0
                && matches!(tokens.word(place - 1), "is" | "hes" | "shes" | "about" | "їй" | "йому" | "ей" | "ему"));
        let closes = tokens.gap(after) >= Gap::Comma
            || self.is_filler(after)
            || self.grammar(after, Grammar::Contrast).is_some();
        // In words, "she is five and…" is an age, but not "she is one of a kind".
        let is_bare = in_digits || tokens.gap(end) >= Gap::Comma || (number > 1.0 && tokens.word(end) != "of");
        let is_ordinal = self.grammar(end, Grammar::Ordinal).is_some();
        let sureness = match tokens.word(end) {
            _ if is_duration => return None,
            _ if self.grammar(end, Grammar::Jubilee).is_some() => 3,
            _ if is_ordinal && self.is_birthday(end + 1, taxonomy) => 3,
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
            unit if after > end && (is_cyrillic(unit) || !unit.starts_with(['y', 'm']) || unit.starts_with("ya")) => {
                2 + u8::from(after_person)
            }
            _ if after > end && (after_person || tokens.gap(place) >= Gap::Comma) => 2,
            _ if after == end && is_bare && closes && after_person => 2,
            _ if after == end && in_digits && tokens.gap(place) == Gap::Comma && tokens.gap(end) >= Gap::Comma => 1,
            _ => return None,
        };
        Some((sureness, age))
    }

    pub(crate) fn age(&self, taxonomy: &Taxonomy) -> Option<u16> {
        let ages = (0..self.len())
            .filter_map(|place| self.spelt_birthday(place, taxonomy).or_else(|| self.age_at(place, taxonomy)));
        let plausible = ages.filter(|(_, age)| *age <= AgeRange::MAX_YEARS.into());
        plausible.min_by_key(|(sureness, _)| std::cmp::Reverse(*sureness)).map(|(_, age)| age as u16)
    }
}
