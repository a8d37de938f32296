//! The dates of sales and of orders.

use giftgenius_catalog::clip;
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;

/// Which comes first in a date such as `03/04/2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Which end of a period a date stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edge {
    Start,
    End,
}

fn numbers(date: &str) -> Option<[i16; 3]> {
    let parts: Option<Vec<i16>> = date.split(['-', '/', '.']).map(|part| part.parse().ok()).collect();
    parts?.try_into().ok()
}

pub(crate) fn date_and_time(text: &str) -> (&str, &str) {
    let Some(colon) = text.find(':') else { return (text, "") };
    let time = text[..colon].trim_end_matches(|sign: char| sign.is_ascii_digit()).len();
    (text[..time].trim_end_matches([' ', 'T', ',']), &text[time..])
}

/// The order that a date shows by itself, as `25/12/2026` does.
pub(crate) fn order_shown(text: &str) -> Option<DateOrder> {
    match numbers(date_and_time(text.trim()).0)? {
        [13..=31, 1..=12, _] => Some(DateOrder::DayFirst),
        [1..=12, 13..=31, _] => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

pub(crate) fn day(text: &str, column: Option<DateOrder>) -> Result<Option<Date>, String> {
    // A date whose cell lost its format is a count of days, here for the years 2000 to 2099.
    if let Ok(days @ 36_526..=73_050) = text.replace(',', ".").parse::<f64>().map(|days| days as i64) {
        return Ok(jiff::civil::date(1899, 12, 30).checked_add(jiff::Span::new().days(days)).ok());
    }
    let Some([first, second, third]) = numbers(text) else {
        let plain = text.replace(',', "").replace('-', " ");
        let spellings = ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y%m%d"];
        let date = spellings.iter().find_map(|spelling| Date::strptime(spelling, &plain).ok());
        return Ok(date.and_then(|date| date.with().year(full_year(date.year())).build().ok()));
    };
    let settled = (text.contains('.') || first == second).then_some(DateOrder::DayFirst);
    let (year, month, day) = match order_shown(text).or(settled).or(column) {
        _ if first > 31 => (first, second, third),
        Some(DateOrder::DayFirst) => (third, second, first),
        Some(DateOrder::MonthFirst) => (third, first, second),
        None => return Err(format!("{text:?} may put the day or the month first; write it as YYYY-MM-DD")),
    };
    let small = |number: i16| i8::try_from(number).unwrap_or(0);
    Ok(Date::new(full_year(year), small(month), small(day)).ok())
}

fn full_year(year: i16) -> i16 {
    if (0..100).contains(&year) { year + 2000 } else { year }
}

/// Reads a moment. A bare date means its first moment, or for an end the first moment after it.
pub(crate) fn moment(text: &str, edge: Edge, column: Option<DateOrder>, zone: &TimeZone) -> Result<Timestamp, String> {
    let text = text.trim();
    if let Ok(moment) = text.parse() {
        return Ok(moment);
    }
    let (date, time) = date_and_time(text);
    let spellings = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
    let local = day(date, column)?.and_then(|date| match edge {
        _ if !time.is_empty() => {
            spellings.iter().find_map(|spelling| Time::strptime(spelling, time).ok()).map(|time| date.to_datetime(time))
        }
        Edge::Start => Some(date.into()),
        Edge::End => date.tomorrow().ok().map(Into::into),
    });
    let never = local.is_none() && date.starts_with("9999");
    let moment = local.map(|local| zone.to_timestamp(local).unwrap_or(Timestamp::MAX));
    moment
        .or(never.then_some(Timestamp::MAX))
        .ok_or_else(|| format!("{:?} is not a date; write it as YYYY-MM-DD", clip(text, 40)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(text: &str) -> Result<String, String> {
        moment(text, Edge::End, None, &TimeZone::fixed(jiff::tz::offset(2))).map(|moment| moment.to_string())
    }

    #[test]
    fn a_bare_end_date_lasts_all_day_in_any_spelling() {
        for text in [
            "2030-12-25",
            "2030/12/25",
            "25.12.2030",
            "12/25/2030",
            "25/12/30",
            "25-Dec-30",
            "December 25, 2030",
            "47842",
        ] {
            assert_eq!(end(text).unwrap(), "2030-12-25T22:00:00Z", "{text}");
        }
    }

    #[test]
    fn times_keep_their_offset_or_take_the_shops() {
        assert_eq!(end("2030-12-25T13:00-0800").unwrap(), "2030-12-25T21:00:00Z");
        assert_eq!(end("2030-12-25 9:30").unwrap(), "2030-12-25T07:30:00Z");
    }

    #[test]
    fn day_and_month_are_never_guessed() {
        assert!(end("03/04/2030").unwrap_err().contains("YYYY-MM-DD"));
    }
}
