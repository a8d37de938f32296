//! Reads when a gift is needed: "within 6 days", "by Friday", "до 14 січня".

use std::ops::Range;

use jiff::civil::Date;

use super::sentence::Sentence;
use super::wish;
use crate::model::Grammar;
use crate::talk::Talk;
use crate::text::Gap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Day {
    Ahead(u16),
    OfWeek {
        /// From 1 for Monday.
        day: u8,
        is_next: bool,
    },
    OfYear {
        month: u8,
        day: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline {
    day: Day,
    /// "Before Friday" is by Thursday.
    is_before: bool,
}

impl Deadline {
    /// `None` for a date that does not come within a year.
    pub fn days_from(self, today: Date) -> Option<u16> {
        let mut coming = (0..=366).zip(today.series(jiff::Span::new().days(1)));
        let (days, _) = match self.day {
            Day::Ahead(days) => (days, today),
            // Nobody calls tomorrow "next Friday".
            Day::OfWeek { day, is_next } => coming
                .skip(if is_next { 3 } else { 1 })
                .find(|(_, date)| date.weekday().to_monday_one_offset() == day as i8)?,
            Day::OfYear { month, day } => {
                coming.find(|(_, date)| (date.month(), date.day()) == (month as i8, day as i8))?
            }
        };
        Some(days.saturating_sub(self.is_before.into()))
    }
}

impl Sentence<'_> {
    /// "In 6 days" or "iki həftə ərzində".
    fn span_of_days(&self, place: usize) -> Option<(Day, Range<usize>)> {
        let (count, unit) = self.number(place).map_or((1.0, place), |(count, end, _)| (count, end));
        let days = self.talk(unit, Talk::Days).filter(|_| unit > place).map(|end| (count, end));
        let (days, end) = days.or(self.talk(unit, Talk::Weeks).map(|end| (count * 7.0, end)))?;
        let places = match (self.talk_before(place, Talk::Within), self.talk(end, Talk::WithinAfter)) {
            (Some(start), _) => start..end,
            (_, Some(after)) => place..after,
            _ if self.talk(unit, Talk::WithinAfter).is_some() => place..end,
            _ => return None,
        };
        (days <= 366.0).then_some((Day::Ahead(days as u16), places))
    }

    fn date(&self, place: usize) -> Option<(Day, usize)> {
        let month =
            |place| self.talk_values(place, |talk| if let Talk::Month(own) = talk { Some(own) } else { None }).pop();
        let day_first = self.nth(place).and_then(|(day, end)| {
            let (month, end) = month(self.grammar(end, Grammar::Of).unwrap_or(end))?;
            Some((month, day, end))
        });
        let month_first = || month(place).and_then(|(month, end)| self.nth(end).map(|(day, end)| (month, day, end)));
        // Where the day comes first in digits, a price would not have such cents.
        let dotted = || {
            let (day, month) = self.tokens.word(place).split_once('.').filter(|(_, month)| month.len() == 2)?;
            let is_bare = self.tokens.gap(place + 1) >= Gap::Comma && self.signs_before(place) == " ";
            Some((
                month.parse().ok().filter(|month| (1..=12).contains(month) && is_bare)?,
                day.parse().ok()?,
                place + 1,
            ))
        };
        let (month, day, end) = day_first.or_else(month_first).or_else(dotted)?;
        (1..=31).contains(&day).then_some((Day::OfYear { month, day }, end))
    }

    /// A day by its name or date, if the words around it make it a deadline.
    fn named_day(&self, place: usize) -> Option<(Day, Range<usize>)> {
        let named = self.talk_values(place, |talk| match talk {
            Talk::Today => Some(Day::Ahead(0)),
            Talk::DaysAhead(days) => Some(Day::Ahead(days.into())),
            Talk::Weekday(day) => Some(Day::OfWeek { day, is_next: self.talk_before(place, Talk::Next).is_some() }),
            _ => None,
        });
        let (day, end) = named.first().copied().or_else(|| self.date(place))?;
        // In "Friday 8 January" the date counts.
        let (day, end) = self.date(end).filter(|_| matches!(day, Day::OfWeek { .. })).unwrap_or((day, end));
        let by = self.talk_before(place, Talk::By).or(self.talk_before(place, Talk::Before));
        let by_after = self.talk(end, Talk::ByAfter);
        let is_due = |other| {
            self.talk(other, Talk::Needed).is_some() || self.longest(other, |it| wish::occasion(it).is_some()).is_some()
        };
        let is_marked = by.is_some() || by_after.is_some() || self.around(place, Gap::Comma).any(is_due);
        (is_marked || matches!(day, Day::Ahead(1..))).then_some((day, by.unwrap_or(place)..by_after.unwrap_or(end)))
    }

    pub(crate) fn take_deadline(&mut self) -> Option<Deadline> {
        let (day, places) = (0..self.len()).find_map(|place| {
            let (day, places) = self.span_of_days(place).or_else(|| self.named_day(place))?;
            let clause = self.around(place, Gap::Comma);
            let near = clause.start.max(places.start.saturating_sub(2))..clause.end.min(places.end + 2);
            (!self.says(near, Talk::Habit)).then_some((day, places))
        })?;
        let is_before = self.talk(places.start, Talk::Before).is_some();
        self.take(places);
        Some(Deadline { day, is_before })
    }
}
