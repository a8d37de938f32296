//! Reads ages out of a product's text: "3+", "0-12 months", "від 5 років", "6 yaşdan".

use giftgenius_catalog::{AgeRange, Language};

use super::passage::{Field, Passage};
use crate::Trait;
use crate::model::{Grammar, Meaning, Subject};
use crate::phrasebook::Hit;
use crate::text::{Gap, rules};

const NO_END: u16 = AgeRange::ANY.max_months;

struct Reader<'p, 'a> {
    passage: &'p Passage<'a>,
    /// A bare "3+" is an age on a toy, and a model number on a phone.
    is_plaything: bool,
}

fn names_children(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Evidence(Subject::Trait(one), _) if one == Trait::Children as u8 || one == Trait::Baby as u8)
}

fn follows_its_noun(hit: &Hit) -> bool {
    rules::of(hit.language).order.postpositions
}

impl Reader<'_, '_> {
    fn starting(&self, grammar: Grammar, place: usize) -> Option<&Hit> {
        self.passage.grammar(grammar).filter(|hit| hit.start == place).max_by_key(|hit| hit.end)
    }

    fn ending(&self, grammar: Grammar, place: usize) -> Option<&Hit> {
        self.passage.grammar(grammar).find(|hit| hit.end == place)
    }

    /// Whether such a word is among the few before a place, in the same sentence.
    fn shortly_before(&self, place: usize, reach: usize, wanted: impl Fn(Meaning) -> bool) -> bool {
        let tokens = &self.passage.tokens;
        let unbroken = |hit: &Hit| (hit.end..=place).all(|between| tokens.gap(between) < Gap::Sentence);
        self.passage
            .hits
            .iter()
            .any(|hit| hit.end <= place && place < hit.end + reach && wanted(hit.meaning) && unbroken(hit))
    }

    /// A unit at a place: the months in one, and where it ends.
    fn unit(&self, place: usize) -> Option<(f32, usize)> {
        let years = self.starting(Grammar::Years, place).or(self.starting(Grammar::YearsOld, place));
        let years = years.map(|hit| (12.0, hit.end));
        years.or_else(|| self.starting(Grammar::Months, place).map(|hit| (1.0, hit.end)))
    }

    /// The number in "ab drei Jahren".
    fn spelt(&self, place: usize) -> Option<f32> {
        let mut own = self.passage.hits.iter().filter(|hit| hit.start == place && self.passage.languages.borrows());
        let number = own
            .find_map(|hit| if let Meaning::Grammar(Grammar::Number(own)) = hit.meaning { Some(own) } else { None })?;
        self.ending(Grammar::From, place).and(self.starting(Grammar::Years, place + 1)).map(|_| number.into())
    }

    /// Whether a word for children or for age leads up to a statement, as in "para niños de 5 a 10 años".
    fn has_introduced_range(&self) -> bool {
        let introduces = |meaning| meaning == Meaning::Grammar(Grammar::Age) || names_children(meaning);
        (0..self.passage.tokens.len())
            .any(|place| self.statement(place).is_some() && self.shortly_before(place, 4, introduces))
    }

    /// The range stated from the number at `start`, and where the statement ends.
    fn statement(&self, start: usize) -> Option<(AgeRange, usize)> {
        let tokens = &self.passage.tokens;
        let first = tokens
            .number(start)
            .or_else(|| self.spelt(start))
            .filter(|number| *number <= 99.0 && tokens.gap(start) != Gap::None)?;
        let first_unit = self.unit(start + 1);
        let mut end = first_unit.map_or(start + 1, |(_, end)| end);
        // "Les 2/4 ans"
        let dashes = if self.passage.languages.borrows() && self.unit(end + 1).is_some() {
            &['-', '–', '—', '/'][..]
        } else {
            &['-', '–', '—']
        };
        let joined = match self.starting(Grammar::Through, end) {
            Some(through) => Some(through.end),
            None => tokens
                .list
                .get(end)
                .filter(|next| self.passage.text[tokens.list[end - 1].span.end..next.span.start].contains(dashes))
                .map(|_| end),
        };
        let second = joined.and_then(|place| Some((tokens.number(place).filter(|number| *number <= 120.0)?, place)));
        let mut last_unit = first_unit;
        if let Some((_, place)) = second {
            last_unit = self.unit(place + 1);
            end = last_unit.map_or(place + 1, |(_, end)| end);
        }
        let old = self.starting(Grammar::Old, end).map(|hit| hit.end);
        end = old.unwrap_or(end);
        let open =
            if tokens.word(end) == "+" { Some(end + 1) } else { self.starting(Grammar::AndUp, end).map(|hit| hit.end) };
        if let Some(after) = open {
            last_unit = last_unit.or(self.unit(after));
            end = self.unit(after).map_or(after, |(_, end)| end);
        }
        let is_duration = |hit: &Hit| hit.start < end + 3 && start < hit.end + 3;
        let cued = self.shortly_before(start, 3, |meaning| meaning == Meaning::Grammar(Grammar::Age));
        let about_children = self.shortly_before(start, 4, names_children);
        let stands_alone = self.is_plaything && open.is_some() && tokens.gap(end) >= Gap::Comma && first <= 18.0;
        let unitless_child = about_children && tokens.gap(end) >= Gap::Comma && (second.is_some() || open.is_some());
        if !(cued || stands_alone || unitless_child || last_unit.is_some())
            || self.passage.grammar(Grammar::Duration).any(is_duration)
        {
            return None;
        }
        let months = |unit: Option<(f32, usize)>| unit.map_or(12.0, |(months, _)| months);
        let min_months = (first * months(first_unit.or(last_unit))) as u16;
        let through = |number: f32| {
            (number * months(last_unit)) as u16 + if months(last_unit) > 1.0 && number.fract() == 0.0 { 11 } else { 0 }
        };
        let surely_age = cued || about_children || old.is_some() || self.is_plaything;
        // In running text, months are more often how long a thing lasts.
        if !surely_age && months(last_unit) == 1.0 && self.passage.field == Field::Description {
            return None;
        }
        let from = self.ending(Grammar::From, start).is_some_and(|hit| hit.language != Language::EN || surely_age)
            || self
                .passage
                .languages
                .sought()
                .iter()
                .any(|own| rules::of(own).order.from_endings.ends(tokens.word(end - 1)));
        let up_to = self.ending(Grammar::UpTo, start).is_some()
            || self.starting(Grammar::UpTo, end).is_some_and(follows_its_noun);
        let forbids = self.shortly_before(start, 7, |meaning| meaning == Meaning::Grammar(Grammar::NotFor))
            || self
                .passage
                .grammar(Grammar::NotFor)
                .any(|hit| follows_its_noun(hit) && (end..end + 5).contains(&hit.start));
        let (min_months, max_months) = match second {
            Some((last, _)) if forbids => ((last * months(last_unit)) as u16, NO_END),
            Some((last, _)) if surely_age || last <= 18.0 => {
                (min_months, if open.is_some() { NO_END } else { through(last).min(NO_END) })
            }
            None if up_to && forbids => (min_months, NO_END),
            None if (open.is_some() && (surely_age || first <= 18.0)) || from => (min_months, NO_END),
            // "Toy for a 4 year old" names a child that it suits, and says little about others.
            None if old.is_some() && self.is_plaything && first <= 14.0 && !up_to => {
                (min_months.saturating_sub(12), NO_END)
            }
            _ => return None,
        };
        (min_months <= max_months && min_months <= 21 * 12).then_some((AgeRange { min_months, max_months }, end))
    }

    fn ranges(&self) -> Vec<AgeRange> {
        let (mut ranges, mut place) = (Vec::new(), 0);
        while place < self.passage.tokens.len() {
            match self.statement(place) {
                Some((range, end)) => {
                    ranges.push(range);
                    place = end;
                }
                None => place += 1,
            }
        }
        ranges
    }
}

/// The ages that a product's text states. The title is believed over the rest.
pub(crate) fn stated(passages: &[Passage], is_plaything: bool) -> Option<AgeRange> {
    let in_fields = |fields: &[Field]| {
        let passages = passages.iter().filter(|passage| fields.contains(&passage.field));
        let ranges: Vec<AgeRange> = passages.flat_map(|passage| Reader { passage, is_plaything }.ranges()).collect();
        // Closed ranges list sizes, so they add up. Of minimums, such as a choking warning and "8+", the strictest holds.
        let closed = || ranges.iter().filter(|range| range.max_months < NO_END);
        let strictest = ranges.iter().filter(|range| range.max_months == NO_END).map(|range| range.min_months).max();
        let min_months = closed().map(|range| range.min_months).min().max(strictest)?;
        let max_months =
            closed().map(|range| range.max_months).max().filter(|max| *max >= min_months).unwrap_or(NO_END);
        Some(AgeRange { min_months, max_months })
    };
    in_fields(&[Field::Title])
        .or_else(|| in_fields(&[Field::Description, Field::Tags, Field::Category, Field::Options]))
        .or_else(|| is_plaything.then(|| in_fields(&[Field::Elsewhere])).flatten())
}

/// Whether a title or an option states ages, or some text speaks of them by that word.
pub(crate) fn is_cued(passages: &[Passage]) -> bool {
    passages.iter().any(|passage| match passage.field {
        Field::Title | Field::Category | Field::Options => !Reader { passage, is_plaything: false }.ranges().is_empty(),
        Field::Elsewhere => false,
        _ if passage.languages.borrows() && (Reader { passage, is_plaything: false }).has_introduced_range() => true,
        _ => passage
            .grammar(Grammar::Age)
            .any(|word| passage.tokens.number(word.end).is_some() && passage.tokens.word(word.start) != "aged"),
    })
}
