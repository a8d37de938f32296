//! The built-in files are whole, and what they name can be asked for.

use std::collections::BTreeMap;

use giftgenius_catalog::Language;
use giftgenius_taxonomy::{Purpose, Taxonomy, Wish};
use toml::{Table, Value};

use crate::support::assert_none;

/// Every table of every file as its sort, its id and its content.
fn tables() -> Vec<(String, String, Value)> {
    let mut tables = Vec::new();
    for (_, text) in giftgenius_index_data::taxonomy_files() {
        for (sort, by_id) in toml::from_str::<Table>(text).unwrap() {
            let by_id = by_id.as_table().unwrap();
            tables.extend(by_id.iter().map(|(id, table)| (sort.clone(), id.clone(), table.clone())));
        }
    }
    tables
}

/// The keys, such as `uk.name`, that a sort of table needs in a language.
fn required_keys(sort: &str, language: Language) -> Vec<String> {
    let (code, is_spoken) = (language.code(), Language::SPOKEN.contains(&language));
    let under_language = |keys: &[&str]| -> Vec<String> { keys.iter().map(|key| format!("{code}.{key}")).collect() };
    match sort {
        "interest" | "occasion" if is_spoken => under_language(&["name", "for", "asks", "sure"]),
        "interest" | "occasion" => under_language(&["asks", "sure"]),
        "kind" if is_spoken => vec![code.to_owned(), format!("name.{code}")],
        "kind" => vec![code.to_owned()],
        _ => Vec::new(),
    }
}

#[test]
fn the_files_load_with_over_250_interests() {
    assert!(Taxonomy::built_in().interests().len() > 250);
}

#[test]
fn every_interest_occasion_and_kind_has_wordings_and_evidence_in_each_language() {
    // A later file may add to a table, so a key counts wherever it is written.
    let mut is_written: BTreeMap<String, bool> = BTreeMap::new();
    for (sort, id, table) in tables() {
        for key in Language::ALL.into_iter().flat_map(|language| required_keys(&sort, language)) {
            let text = key.split('.').try_fold(&table, |value, step| value.get(step)).and_then(Value::as_str);
            *is_written.entry(format!("{sort}.{id} lacks {key}")).or_default() |=
                text.is_some_and(|text| !text.is_empty());
        }
    }
    assert!(is_written.len() > 250 * 14);
    is_written.retain(|_, is_written| !*is_written);
    assert_none(&is_written.into_keys().collect::<Vec<_>>());
}

#[test]
fn each_interests_id_and_names_ask_for_that_interest() {
    let (taxonomy, mut faults) = (Taxonomy::built_in(), Vec::new());
    for (id, interest) in taxonomy.interests() {
        let names = Language::SPOKEN.map(|language| (interest.name.get(language), language));
        for (wording, language) in names.into_iter().chain([(interest.id.as_str(), Language::En)]) {
            match taxonomy.wish(wording, Purpose::Seek, language) {
                Wish::Interests(found) if found == [id] => {}
                Wish::Interests(found) => {
                    let found: Vec<&String> = found.iter().map(|other| &taxonomy.interest(*other).id).collect();
                    faults.push(format!("{wording:?} asks for {found:?}, not {}", interest.id));
                }
                other => faults.push(format!("{wording:?} is {other:?}, not {}", interest.id)),
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn each_occasions_id_and_names_mean_that_occasion() {
    let (taxonomy, mut faults) = (Taxonomy::built_in(), Vec::new());
    for occasion in taxonomy.occasions() {
        let names = Language::SPOKEN.map(|language| (occasion.name.get(language), language));
        for (wording, language) in names.into_iter().chain([(occasion.id.as_str(), Language::En)]) {
            let found = taxonomy.read_occasion(wording, language).map(|id| &taxonomy.occasion(id).id);
            if found != Some(&occasion.id) {
                faults.push(format!("{wording:?} means {found:?}, not {}", occasion.id));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn the_ids_that_the_api_documents_exist() {
    let taxonomy = Taxonomy::built_in();
    let interests = "tech fitness gamer football_fan board_games coffee dinosaurs alcohol whiskey camping";
    let occasions = "birthday christmas new_year anniversary wedding bridal_shower baby_shower housewarming \
        graduation promotion retirement thank_you valentines_day mothers_day fathers_day womens_day novruz \
        st_nicholas_day";
    let interests = interests.split(' ').filter(|id| taxonomy.interest_by_id(id).is_none());
    let occasions = occasions.split(' ').filter(|id| taxonomy.occasion_by_id(id).is_none());
    assert_none(&interests.chain(occasions).map(|id| format!("there is no {id}")).collect::<Vec<_>>());
}

#[test]
fn every_age_of_a_minor_has_a_life_stage_that_can_be_asked_for() {
    let taxonomy = Taxonomy::built_in();
    for years in 0..18 {
        let stage = taxonomy.stage_at(years).unwrap_or_else(|| panic!("no stage holds the age of {years}"));
        assert_eq!(taxonomy.wish(&stage.id, Purpose::Seek, Language::En), Wish::Ages(stage.ages));
    }
    assert!(taxonomy.stage_at(18).is_none());
}
