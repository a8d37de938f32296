//! A correction as the cells of a spreadsheet, both ways.

use std::collections::BTreeMap;

use giftgenius_catalog::{AgeRange, Correction, Gender, MeantFor};
use giftgenius_feeds::{age_range, gender, yes_or_no};
use giftgenius_recommender::limits::quoted;
use giftgenius_server::staff::{self, gender_name};
use giftgenius_taxonomy::Traits;

pub(crate) const NAMES: [&str; 7] = ["hide", "boost", "interests", "ages", "gender", "kind", "restrictions"];
const NONE: &str = "none";

/// In words, since a spreadsheet takes `3-6` for a date.
pub(crate) fn ages_cell(AgeRange { min_months: min, max_months: max }: AgeRange) -> String {
    match (min % 12, max % 12) {
        (0, _) if max == AgeRange::ANY.max_months => format!("{} years and up", min / 12),
        _ if max == AgeRange::ANY.max_months => format!("{min} months and up"),
        (0, 11) => format!("{} to {} years", min / 12, max / 12),
        _ => format!("{min} to {max} months"),
    }
}

fn marks_cell(marks: &BTreeMap<String, bool>, holding: &str) -> Vec<String> {
    marks.iter().map(|(id, holds)| format!("{}{id}", if *holds { holding } else { "not " })).collect()
}

pub(crate) fn cells(correction: &Correction) -> [String; 7] {
    let Correction { interests, only_these_interests: only, .. } = correction;
    let none = (*only && !interests.values().any(|suits| *suits)).then(|| NONE.to_owned());
    [
        if correction.hide { "yes" } else { "" }.to_owned(),
        correction.boost.map(|boost| boost.to_string()).unwrap_or_default(),
        [Vec::from_iter(none), marks_cell(interests, if *only { "" } else { "also " })].concat().join(", "),
        correction.ages.map(ages_cell).unwrap_or_default(),
        correction.gender.map_or("", gender_name).to_owned(),
        correction.kind.clone().unwrap_or_default(),
        marks_cell(&correction.restrictions, "").join(", "),
    ]
}

fn items(cell: &str) -> impl Iterator<Item = String> {
    cell.split([',', ';', '|', '\n']).map(|item| item.trim().to_lowercase()).filter(|item| !item.is_empty())
}

fn set_interests(correction: &mut Correction, cell: &str) {
    (correction.interests, correction.only_these_interests) = Default::default();
    for item in items(cell) {
        let marked =
            item.strip_prefix("not ").map(|name| (name, false)).or(item.strip_prefix("also ").map(|name| (name, true)));
        correction.only_these_interests |= marked.is_none();
        correction
            .interests
            .extend(marked.or((item != NONE).then_some((&item, true))).map(|(name, suits)| (name.to_owned(), suits)));
    }
}

/// Naming one lifts no other.
fn restrictions(cell: &str) -> BTreeMap<String, bool> {
    let lifted = Traits::RESTRICTED
        .iter()
        .filter(|_| items(cell).any(|item| item == NONE))
        .map(|one| (one.id().to_owned(), false));
    let named = items(cell).filter(|item| item != NONE).map(|item| match item.strip_prefix("not ") {
        Some(name) => (name.replace(' ', "_"), false),
        None => (item.trim_start_matches("also ").replace(' ', "_"), true),
    });
    lifted.chain(named).collect()
}

fn meant_for(cell: &str) -> Option<MeantFor> {
    let of_feed = |gender| match gender {
        Some(Gender::Female) => MeantFor::Female,
        Some(Gender::Male) => MeantFor::Male,
        None => MeantFor::Anyone,
    };
    staff::gender(cell).ok().flatten().or(gender(cell).map(of_feed))
}

/// Sets the field at a place in [`NAMES`]. A blank cell clears it.
pub(crate) fn set(correction: &mut Correction, place: usize, cell: &str) -> Result<(), String> {
    fn read<T>(cell: &str, parse: impl Fn(&str) -> Option<T>, fault: impl Fn() -> String) -> Result<Option<T>, String> {
        if cell.is_empty() { Ok(None) } else { parse(cell).map(Some).ok_or_else(fault) }
    }
    let fault = |fix: &'static str| move || format!("{} is {}; {fix}", NAMES[place], quoted(cell));
    match NAMES[place] {
        "hide" => correction.hide = read(cell, yes_or_no, fault("write yes or no"))?.unwrap_or(false),
        "boost" => {
            correction.boost =
                read(cell, |cell| cell.replace(',', ".").parse().ok(), fault("write a factor such as 1.2"))?
        }
        "interests" => set_interests(correction, cell),
        "ages" => {
            correction.ages = read(
                cell,
                |cell| age_range(cell).filter(|ages| ages.min_months < 100 * 12),
                fault("write them as \"3 to 6 years\" or \"8+\", since 3-6 may become a date"),
            )?
        }
        "gender" => correction.gender = read(cell, meant_for, fault("write female, male or anyone"))?,
        "kind" => correction.kind = Some(cell.to_owned()).filter(|cell| !cell.is_empty()),
        _ => correction.restrictions = restrictions(cell),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_of_ages_is_read_back_as_it_was() {
        for min_months in 0..=40 {
            for max_months in (min_months..=100).chain([1_199, AgeRange::ANY.max_months]) {
                let ages = AgeRange { min_months, max_months };
                assert_eq!(age_range(&ages_cell(ages)), Some(ages), "{}", ages_cell(ages));
            }
        }
    }

    #[test]
    fn plain_interests_replace_the_others_and_plain_restrictions_do_not() {
        let read = |place, cell| {
            let mut correction = Correction::default();
            set(&mut correction, place, cell).unwrap();
            assert_eq!(cells(&correction)[place], cell.to_lowercase());
            correction
        };
        assert!(read(2, "Baking, tea").only_these_interests);
        assert!(read(2, "none").only_these_interests);
        let adjusted = read(2, "not coffee, also tea");
        assert!(!adjusted.only_these_interests);
        assert_eq!(adjusted.interests, [("coffee".to_owned(), false), ("tea".to_owned(), true)].into());
        assert_eq!(read(6, "alcohol").restrictions, [("alcohol".to_owned(), true)].into());
    }
}
