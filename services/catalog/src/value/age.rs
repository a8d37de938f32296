//! Ages as feeds state them.

use super::price::fraction;
use super::{is_any, squash};
use crate::AgeRange;

const fn months(min_months: u16, max_months: u16) -> AgeRange {
    AgeRange { min_months, max_months }
}

/// Google's and Meta's age groups.
const GROUPS: [(&str, AgeRange); 7] = [
    ("newborn", months(0, 3)),
    ("infant", months(3, 12)),
    ("toddler", AgeRange::years(1, 5)),
    ("kids|kid|children|child", AgeRange::years(5, 13)),
    ("teen|teens", AgeRange::years(13, 19)),
    ("adult|adults", AgeRange::years(13, AgeRange::MAX_YEARS)),
    ("allages|all|universal", AgeRange::ANY),
];

pub(crate) fn years(text: &str) -> Option<AgeRange> {
    fraction(text).filter(|years| *years >= 0.0).map(AgeRange::of_age)
}

/// Reads an age group, `3+`, `3-6`, or a list such as `6 місяців;1.5 року`. One age alone is a minimum.
pub(crate) fn range(text: &str) -> Option<AgeRange> {
    let name = squash(text.split('(').next()?);
    if let Some((_, range)) = GROUPS.iter().find(|(names, _)| is_any(&name, names)) {
        return Some(*range);
    }
    let text = text.to_lowercase();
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
        let month = fraction(number)?.min(AgeRange::ANY.max_months.into()) as u16;
        ages.push(if in_months { months(month, month) } else { years(number)? });
        rest = before;
    }
    let lowest = ages.iter().map(|age| age.min_months).min()?;
    let highest = ages.iter().map(|age| age.max_months).max()?;
    let only_up_to = ages.len() == 1 && ["до", "up to", "under"].iter().any(|start| text.starts_with(start));
    Some(if only_up_to {
        months(0, highest)
    } else if ages.len() == 1 || text.contains('+') {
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
        assert_eq!(range("whenever"), None);
    }
}
