//! Tells children's sizes among a product's options.

use giftgenius_catalog::{AgeRange, Language};

use super::sentence::Sentence;
use crate::Taxonomy;
use crate::model::Grammar;
use crate::talk::Talk;
use crate::text::Gap;

const WORDS: [(Talk, u16, u16); 3] = [(Talk::BabySize, 0, 1), (Talk::ToddlerSize, 1, 4), (Talk::ChildSize, 2, 12)];
const OLDEST: f32 = 16.0;

impl Sentence<'_> {
    /// "2T", "3-4 years" or "0-3M". One figure alone is as often a term or a length, unless the option is a size.
    fn sized_by_age(&self, place: usize, is_size: bool) -> Option<AgeRange> {
        let first = self.tokens.number(place)?;
        let second = self.tokens.number(place + 1).filter(|_| self.signs_before(place + 1).contains(['-', '–', '/']));
        let (last, unit) = second.map_or((first, place + 1), |second| (second, place + 2));
        let is_range = second.is_some() && first < last;
        let is_years = self.grammar(unit, Grammar::Years).is_some() || self.grammar(unit, Grammar::YearsOld).is_some();
        let is_months = (self.grammar(unit, Grammar::Months).is_some() && (is_range || is_size))
            || (self.tokens.word(unit) == "m" && is_range && first % 3.0 == 0.0 && last % 3.0 == 0.0);
        let is_toddlers = self.tokens.word(unit) == "t" && self.tokens.gap(unit) == Gap::None && last <= 6.0 && is_size;
        if is_months && last <= 36.0 {
            Some(AgeRange { min_months: first.min(last) as u16, max_months: last as u16 })
        } else {
            let is_age = is_toddlers || (is_years && (is_range || is_size));
            (is_age && first <= last && last <= OLDEST).then(|| AgeRange::years(first as u16, last as u16))
        }
    }
}

impl Taxonomy {
    /// The ages that an option's value is cut for, if it is a child's size.
    pub fn childs_size(&self, name: &str, value: &str) -> Option<AgeRange> {
        let [name, value] = [name, value].map(|text| Sentence::new(text, Language::EN, self));
        let (is_size, places) = (name.says(0..name.len(), Talk::SizeName), 0..value.len());
        if places.clone().any(|place| value.grammar(place, Grammar::Adults).is_some()) {
            return None;
        }
        let by_word = |place: usize| {
            // "Baby blue" is a colour.
            let is_size = |talk| value.talk(place, talk).is_some() && value.grammar(place, Grammar::Colour).is_none();
            WORDS.iter().find(|(talk, ..)| is_size(*talk)).map(|(_, min, max)| AgeRange::years(*min, *max))
        };
        places.clone().find_map(|place| value.sized_by_age(place, is_size)).or_else(|| places.clone().find_map(by_word))
    }
}
