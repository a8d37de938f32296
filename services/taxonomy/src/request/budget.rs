//! Reads what a shopper wants to spend: "under $20", "від 300 до 500 грн", "80 manata qədər".

use std::ops::Range;

use giftgenius_catalog::Currency;
use rust_decimal::Decimal;

use super::sentence::Sentence;
use crate::model::{Grammar, Meaning};
use crate::talk::Talk;
use crate::text::Gap;

const SIGNS: [(char, &str); 8] = [
    ('$', "USD CAD AUD NZD SGD HKD MXN"),
    ('€', "EUR"),
    ('£', "GBP"),
    ('₴', "UAH"),
    ('₼', "AZN"),
    ('₽', "RUB"),
    ('₹', "INR"),
    ('¥', "JPY CNY"),
];
/// A budget needs a top, and "at least 50" names none.
const TOP_OVER_LEAST: Decimal = Decimal::TEN;
const MAX_DIGITS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct StatedBudget {
    pub min: Decimal,
    pub max: Decimal,
    /// Those that its word or sign may mean, the likeliest first. Empty if it names none.
    pub currencies: Vec<Currency>,
}

/// A number with any currency beside it.
struct Figure {
    amount: Decimal,
    currencies: Vec<Currency>,
    places: Range<usize>,
    is_in_thousands: bool,
}

struct Mention {
    min: Option<Decimal>,
    max: Option<Decimal>,
    currencies: Vec<Currency>,
    /// A word such as "under" or "budget" marks it.
    is_marked: bool,
    places: Range<usize>,
}

impl Sentence<'_> {
    /// Digits as people group them: "1,500", "1 500", "1.500" or "49,99".
    fn digits(&self, place: usize) -> Option<(Decimal, usize)> {
        let is_digits = |place: usize, count: usize| {
            let word = self.tokens.word(place);
            word.len() == count && word.bytes().all(|byte| byte.is_ascii_digit())
        };
        let (mut digits, mut end) = (self.tokens.word(place).to_owned(), place + 1);
        if digits.split('.').skip(1).all(|group| group.len() == 3) {
            digits.retain(|sign| sign != '.');
        }
        // "Син 5 500 грн" is an age and a price.
        let is_group = |end: usize| match self.signs_before(end) {
            "," | "\u{a0}" | "\u{202f}" => true,
            " " => {
                self.tokens.word(end) == "000" || !(self.follows_person(place) || self.follows(place, Grammar::Subject))
            }
            _ => false,
        };
        while self.tokens.word(place).len() <= 3 && is_digits(end, 3) && is_group(end) {
            digits += self.tokens.word(end);
            end += 1;
        }
        if self.signs_before(end) == "," && (is_digits(end, 2) || is_digits(end, 1)) && !digits.contains('.') {
            digits = format!("{digits}.{}", self.tokens.word(end));
            end += 1;
        }
        Some((digits.parse().ok().filter(|_| digits.len() <= MAX_DIGITS)?, end))
    }

    /// "Fifty", "two hundred" or "триста п'ятдесят".
    fn spelt_amount(&self, place: usize) -> Option<(Decimal, usize)> {
        let hundreds =
            self.talk_values(place, |talk| if let Talk::Hundreds(count) = talk { Some(count) } else { None });
        let first = self.number(place).map(|(number, end, _)| (number as u32, end));
        let (count, after_count) = first.unwrap_or((1, place));
        let (whole, end) = match (hundreds.first(), self.talk(after_count, Talk::Hundred)) {
            (Some((count, end)), _) => (u32::from(*count) * 100, *end),
            (_, Some(end)) => (count * 100, end),
            _ if self.talk(after_count, Talk::Thousand).is_some() => return Some((count.into(), after_count)),
            _ => return first.map(|(number, end)| (number.into(), end)),
        };
        let rest = self.number(end).filter(|(_, _, in_digits)| !in_digits && self.tokens.gap(end) < Gap::Comma);
        Some(rest.map_or((whole.into(), end), |(rest, end, _)| ((whole + rest as u32).into(), end)))
    }

    /// The currencies that a word may mean, and its end. Only capitals make a code of "all" or "try".
    fn currency_word(&self, place: usize) -> Option<(Vec<Currency>, usize)> {
        let named = self.talk_values(place, |talk| if let Talk::Currency(own) = talk { Some(own) } else { None });
        let Some((_, end)) = named.first() else {
            let written = (place < self.len()).then(|| self.quote(place..place + 1))?;
            let is_code =
                written.bytes().all(|byte| byte.is_ascii_uppercase()) && self.text.chars().any(char::is_lowercase);
            return Some((vec![written.parse().ok().filter(|_| is_code)?], place + 1));
        };
        let mut currencies: Vec<Currency> = named.iter().filter(|(_, own)| own == end).map(|(own, _)| *own).collect();
        currencies.sort_by_key(|currency| *currency != Currency::USD);
        Some((currencies, *end))
    }

    fn figure(&self, place: usize) -> Option<Figure> {
        let (mut amount, mut end) = match self.number(place) {
            Some((_, _, true)) => self.digits(place)?,
            _ => self.spelt_amount(place)?,
        };
        let thousand = self.talk(end, Talk::Thousand).filter(|_| self.tokens.gap(end) < Gap::Comma || end == place);
        if let Some(after) = thousand {
            (amount, end) = (amount * Decimal::ONE_THOUSAND, after);
        }
        // In "60, $50" and "50$ 60" the sign belongs to the number that it touches.
        let (before, after) = (self.signs_before(place), self.signs_before(end));
        let leads =
            |sign: char| before.ends_with(sign) || (before.trim_end().ends_with(sign) && !before.starts_with(sign));
        let trails = |sign: char| {
            after.trim_start().starts_with(sign) && !(after.ends_with(sign) && self.tokens.number(end).is_some())
        };
        let codes = SIGNS.iter().find(|(sign, _)| leads(*sign) || trails(*sign)).map_or("", |(_, codes)| codes);
        let mut figure = Figure {
            amount,
            currencies: codes.split(' ').filter_map(|code| code.parse().ok()).collect(),
            places: place..end,
            is_in_thousands: thousand.is_some(),
        };
        let word_before = place.checked_sub(1).filter(|before| {
            self.tokens.gap(place) < Gap::Hyphen && before.checked_sub(1).is_none_or(|it| self.number(it).is_none())
        });
        let is_near = self.tokens.gap(end) < Gap::Comma || (thousand.is_some() && after.starts_with('.'));
        if let Some((currencies, after)) = self.currency_word(end).filter(|_| is_near) {
            (figure.currencies, figure.places.end) = (currencies, after);
        } else if let Some((currencies, _)) =
            word_before.and_then(|it| self.currency_word(it)).filter(|it| it.1 == place)
        {
            (figure.currencies, figure.places.start) = (currencies, place - 1);
        }
        Some(figure)
    }

    /// The second figure of a range.
    fn upper_figure(&self, lower: &Figure) -> Option<Figure> {
        let end = lower.places.end;
        let is_between = self.talk_before(lower.places.start, Talk::Between).is_some();
        let joined = self.talk(end, Talk::Through).or(self.grammar(end, Grammar::And).filter(|_| is_between));
        // Azerbaijani joins them by their endings alone.
        let touches = self.signs_before(end).contains(['-', '–', '—'])
            || (!lower.currencies.is_empty() && self.tokens.gap(end) == Gap::Space);
        let upper = self.figure(joined.or(touches.then_some(end))?)?;
        // "Dad, 60 - $100" is no range, and nor is "he is 30 - 50 dollars at most".
        let is_age = lower.currencies.is_empty() && joined.is_none() && self.signs_before(end).contains(" $");
        (upper.amount > lower.amount && !is_age).then_some(upper)
    }

    /// Whether the word after a bare number says that it counts something else.
    fn counts_something(&self, end: usize) -> bool {
        let is_unit = |meaning| match meaning {
            Meaning::Grammar(grammar) => {
                matches!(
                    grammar,
                    Grammar::Years
                        | Grammar::YearsOld
                        | Grammar::Months
                        | Grammar::Size
                        | Grammar::Ordinal
                        | Grammar::Jubilee
                )
            }
            Meaning::Talk(talk) => matches!(talk, Talk::Days | Talk::Weeks | Talk::Month(_) | Talk::Grade),
            Meaning::Person(_) | Meaning::Stage(_) => true,
            _ => false,
        };
        self.signs_before(end).starts_with('%')
            || (self.tokens.gap(end) < Gap::Comma && self.longest(end, is_unit).is_some())
    }

    fn mention(&self, place: usize) -> Option<Mention> {
        let first = self.figure(place)?;
        let upper = self.upper_figure(&first);
        let last = upper.as_ref().unwrap_or(&first);
        let (mut start, mut end) = (first.places.start, last.places.end);
        let about = self.talk_before(start, Talk::About);
        start = about.unwrap_or(start);
        // The longer phrase wins: "no more than" holds "more than".
        let (at_most, at_least) = (self.talk_before(start, Talk::AtMost), self.talk_before(start, Talk::AtLeast));
        let at_least = at_least.filter(|least| at_most.is_none_or(|most| *least < most));
        let between = self.talk_before(start, Talk::Between);
        start = at_least.or(at_most).or(between).unwrap_or(start);
        let after = |talk| self.talk(end, talk).filter(|_| self.tokens.gap(end) < Gap::Comma);
        let (most_after, least_after) = (after(Talk::AtMostAfter), after(Talk::AtLeastAfter));
        let least_after = least_after.filter(|least| most_after.is_none_or(|most| *least > most));
        let currencies = if last.currencies.is_empty() { &first.currencies } else { &last.currencies }.clone();
        let leading = self.around(start, Gap::Sentence).start.max(start.saturating_sub(4))..start;
        let named = leading.clone().find(|place| self.talk(*place, Talk::Budget).is_some());
        let is_named = named.is_some() || after(Talk::Budget).is_some();
        let is_capped = (at_most.is_some() && at_least.is_none()) || most_after.is_some();
        let is_person =
            |meaning| matches!(meaning, Meaning::Person(_) | Meaning::Stage(_) | Meaning::Grammar(Grammar::Age));
        let may_be_age = last.amount <= 21.into()
            && self.tokens.gap(start) < Gap::Comma
            && leading.clone().rev().take(2).any(|place| self.longest(place, is_person).is_some());
        let is_span = upper.is_some() && (between.is_some() || at_least.is_some());
        let is_old = (about.is_some() || upper.is_some()) && last.amount > 120.into();
        let is_bare_price =
            (is_named || ((is_capped || is_span || is_old) && !may_be_age)) && !self.counts_something(end);
        let is_marked = is_named || is_capped || upper.is_some() || about.is_some() || at_least.is_some();
        let own_clause = self.around(start, Gap::Comma).start.max(start.saturating_sub(3))..start;
        let is_anothers = !is_named && self.says(own_clause, Talk::NoPrice);
        if (currencies.is_empty() && !is_bare_price) || is_anothers || last.amount.is_zero() {
            return None;
        }
        let is_floor = at_least.is_some() || least_after.is_some() || self.tokens.word(end) == "+";
        end = least_after.or(most_after).unwrap_or(end);
        let (min, max) = match &upper {
            // "1-2 thousand"
            Some(upper) if upper.is_in_thousands && first.amount * Decimal::ONE_THOUSAND < upper.amount => {
                (Some(first.amount * Decimal::ONE_THOUSAND), Some(upper.amount))
            }
            Some(upper) => (Some(first.amount), Some(upper.amount)),
            None if is_floor => (Some(first.amount), None),
            None => (None, Some(first.amount)),
        };
        Some(Mention { min, max, currencies, is_marked, places: named.unwrap_or(start)..end })
    }

    pub(crate) fn take_budget(&mut self) -> Option<StatedBudget> {
        let (mut mentions, mut place) = (Vec::new(), 0);
        while place < self.len() {
            let mention = self.mention(place);
            place = mention.as_ref().map_or(0, |mention| mention.places.end).max(place + 1);
            mentions.extend(mention);
        }
        mentions.iter().for_each(|mention| self.take(mention.places.clone()));
        mentions.sort_by_key(|mention| (!mention.is_marked, mention.currencies.is_empty()));
        let top = mentions.iter().find(|mention| mention.max.is_some());
        let floor = top.filter(|top| top.min.is_some()).or(mentions.iter().find(|mention| mention.max.is_none()));
        let min = floor.and_then(|floor| floor.min);
        let max = top.and_then(|top| top.max).or(min.map(|min| min * TOP_OVER_LEAST))?;
        let currencies = top.into_iter().chain(floor).map(|mention| &mention.currencies).find(|own| !own.is_empty());
        Some(StatedBudget {
            min: min.filter(|min| *min <= max).unwrap_or_default(),
            max,
            currencies: currencies.cloned().unwrap_or_default(),
        })
    }
}
