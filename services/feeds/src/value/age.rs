//! Ages as feeds state them.

use giftgenius_catalog::AgeRange;

use super::names::{is_any, squash};
use super::price::fraction;

const fn months(min_months: u16, max_months: u16) -> AgeRange {
    AgeRange { min_months, max_months }
}

/// Google's, Meta's and Shopify's age groups.
const GROUPS: [(&str, AgeRange); 8] = [
    ("newborn|newborns", months(0, 3)),
    ("infant|infants", months(3, 12)),
    ("baby|babies", months(0, 24)),
    ("toddler|toddlers", AgeRange::years(1, 5)),
    ("kids|kid|children|child", AgeRange::years(5, 13)),
    ("teen|teens|підлітки|дляпідлітків|подростки|дляподростков", AgeRange::years(13, 19)),
    ("adult|adults|дорослі|длядорослих|взрослые|длявзрослых|böyüklər", AgeRange::years(13, AgeRange::MAX_YEARS)),
    ("allages|all|any|universal|frombirth|віднародження|срождения", AgeRange::ANY),
];

/// A spreadsheet turns `3-6` into a date such as `6-Mar`.
const MONTH_NAMES: &str = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|січ|лют|бер|кві|тра|чер|лип|сер|вер|жов|лис|гру|\
    янв|фев|мар|апр|май|июн|июл|авг|сен|окт|ноя|дек";

fn group(text: &str) -> Option<AgeRange> {
    let name = squash(text.split('(').next()?);
    GROUPS.iter().find(|(names, _)| is_any(&name, names)).map(|(_, range)| *range)
}

/// The range that holds all of these.
pub(crate) fn widest(ranges: &[AgeRange]) -> Option<AgeRange> {
    let lowest = ranges.iter().map(|range| range.min_months).min()?;
    Some(months(lowest, ranges.iter().map(|range| range.max_months).max()?))
}

pub(crate) fn years(text: &str) -> Option<AgeRange> {
    fraction(text).filter(|years| *years >= 0.0).map(AgeRange::of_age)
}

/// Reads an age group, `3+`, `3-6`, or a list such as `6 місяців;1.5 року`. One age alone is a minimum.
pub fn range(text: &str) -> Option<AgeRange> {
    let text = text.trim().to_lowercase();
    if !text.contains(|sign: char| sign.is_ascii_digit()) {
        let groups: Option<Vec<AgeRange>> = text.split([';', ',', '|', '/']).map(group).collect();
        return widest(&groups?);
    }
    if !text.contains(' ') && text.split(|sign: char| !sign.is_alphabetic()).any(|word| is_any(word, MONTH_NAMES)) {
        return None;
    }
    let mut ages = Vec::new();
    let mut in_months = false;
    let mut rest = text.as_str();
    // From the right, since in `0-6 months` the unit follows both numbers.
    while let Some(last) = rest.rfind(|sign: char| sign.is_ascii_digit()) {
        let before = rest[..=last].trim_end_matches(|sign: char| sign.is_ascii_digit() || matches!(sign, '.' | ','));
        let unit = rest[last + 1..].trim_start_matches(|sign: char| !sign.is_alphabetic());
        if ["m", "міс", "мес", "ay"].iter().any(|start| unit.starts_with(start)) {
            in_months = true;
        } else if ["y", "р", "г", "л"].iter().any(|start| unit.starts_with(start)) {
            in_months = false;
        }
        let number = rest[before.len()..=last].trim_start_matches(['.', ',']);
        // A larger number is a date's year.
        let month = fraction(number).filter(|number| *number < 1900.0)?.min(AgeRange::ANY.max_months.into()) as u16;
        ages.push(if in_months { months(month, month) } else { years(number)? });
        rest = before;
    }
    let AgeRange { min_months: lowest, max_months: highest } = widest(&ages)?;
    let says = |words: &str| words.split('|').any(|word| text.contains(word));
    // "Not for children under 3" names the lowest age.
    let is_warning =
        text.split(|sign: char| !sign.is_alphabetic()).any(|word| is_any(word, "not|no|unsuitable|не|deyil"));
    let open_ended = says("+|older|and up|старше") || (is_warning && !says("over|above"));
    let lowest = if is_warning && ages.len() > 1 { highest + 1 } else { lowest };
    let up_to = ["до ", "up to", "under", "max", "<", "≤"].iter().any(|start| text.starts_with(start))
        || says(" and under| or under|younger|qədər|birth|newborn|народж|рожден");
    Some(if ages.len() == 1 && up_to && !open_ended {
        months(0, highest)
    } else if ages.len() == 1 || open_ended {
        months(lowest, AgeRange::ANY.max_months)
    } else {
        months(lowest, highest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_groups_ranges_and_lists() {
        assert_eq!(range("Adult (13+ years old)"), Some(AgeRange::years(13, 120)));
        assert_eq!(range("3-6"), Some(AgeRange::years(3, 6)));
        assert_eq!(range("8+"), Some(AgeRange::years(8, 120)));
        assert_eq!(range("0-6 months"), Some(months(0, 6)));
        assert_eq!(range("6 місяців;1.5 року"), Some(months(6, 18)));
        assert_eq!(range("до 3 років"), Some(AgeRange::years(0, 3)));
        assert_eq!(range("kids; teens"), Some(AgeRange::years(5, 19)));
        assert_eq!(range("Kids (3-6)"), Some(AgeRange::years(3, 6)));
        assert_eq!(range("whenever"), None);
    }

    #[test]
    fn words_say_which_end_a_lone_age_is() {
        for text in ["3 and under", "from birth to 3 years", "від народження до 3 років", "3 yaşa qədər"]
        {
            assert_eq!(range(text), Some(AgeRange::years(0, 3)), "{text}");
        }
        for text in [
            "not for under 3 years",
            "Not suitable for children under 36 months",
            "не для дітей до 3 років",
            "not for 0-2 years",
        ] {
            assert_eq!(range(text), Some(AgeRange::years(3, 120)), "{text}");
        }
        assert_eq!(range("Дорослі 18+"), Some(AgeRange::years(18, 120)));
    }

    #[test]
    fn a_range_that_a_spreadsheet_made_a_date_is_no_age() {
        for text in ["6-Mar", "03.чер", "2030-03-06", "3/6/2030"] {
            assert_eq!(range(text), None, "{text}");
        }
    }
}
