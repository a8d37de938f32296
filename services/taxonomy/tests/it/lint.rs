//! The built-in files are whole, and what they name can be asked for.

use std::collections::BTreeMap;

use giftgenius_catalog::Language;
use giftgenius_taxonomy::{Purpose, Taxonomy, Trait, Traits, Wish};
use toml::{Table, Value};

use crate::support::assert_none;

/// What some files hold, by names such as `kind.mug`.
fn entries(files: Vec<(&str, &str)>) -> BTreeMap<String, Value> {
    let sorts = files.into_iter().flat_map(|(_, text)| toml::from_str::<Table>(text).unwrap());
    let of_sort = |(sort, by_id): (String, Value)| {
        by_id.as_table().unwrap().clone().into_iter().map(move |(id, entry)| (format!("{sort}.{id}"), entry))
    };
    sorts.flat_map(of_sort).collect()
}

/// The small words without which no sentence or listing can be read.
const SMALL_WORDS: &str = "grammar.likes grammar.dislikes grammar.owns grammar.teetotal grammar.and grammar.filler \
    grammar.for grammar.with grammar.years grammar.months grammar.up_to grammar.not_for grammar.colour grammar.size \
    grammar.womens grammar.mens grammar.adults grammar.allergy grammar.number_5 talk.budget talk.days talk.weeks \
    talk.today talk.weekday_5 talk.month_12 person.mother person.father person.friend person.colleague";

/// The keys that an entry needs in a language.
fn required_keys(name: &str, language: Language) -> &'static [&'static str] {
    let (sort, id) = name.split_once('.').unwrap();
    match sort {
        "interest" | "occasion" if language.is_spoken() => &["name", "for", "asks", "sure"],
        "interest" | "occasion" | "ingredient" => &["asks", "sure"],
        "kind" if language.is_spoken() => &["name", "phrases"],
        "kind" => &["phrases"],
        "trait" if Trait::of_id(id).is_some_and(|one| Traits::RESTRICTED.has(one)) => &["sure", "likely"],
        _ => &[],
    }
}

#[test]
fn the_files_load_with_over_250_interests() {
    assert!(Taxonomy::built_in().interests().len() > 250);
}

#[test]
fn no_language_lacks_anything() {
    let (wanted, mut faults) = (entries(giftgenius_index_data::taxonomy_files()), Vec::new());
    assert!(wanted.len() > 1_000);
    for language in Language::all() {
        let own = entries(giftgenius_index_data::phrase_files(language.code()));
        let keys = wanted.keys().flat_map(|name| required_keys(name, language).iter().map(move |key| (name, key)));
        let is_written = |text: Option<&Value>| text.and_then(Value::as_str).is_some_and(|text| !text.is_empty());
        let lacking = keys.filter(|(name, key)| !is_written(own.get(*name).and_then(|entry| entry.get(key))));
        faults.extend(lacking.map(|(name, key)| format!("{language:?} lacks {name}.{key}")));
        let lacking = SMALL_WORDS.split(' ').filter(|name| !is_written(own.get(*name)));
        faults.extend(lacking.map(|name| format!("{language:?} lacks {name}")));
        let has_pages = !giftgenius_index_data::language_file(language.code(), "pages.json").is_empty();
        faults.extend((has_pages != language.is_spoken()).then(|| format!("{language:?} lacks messages or pages")));
    }
    assert_none(&faults);
}

#[test]
fn each_interests_id_and_names_ask_for_that_interest() {
    let (taxonomy, mut faults) = (Taxonomy::built_in(), Vec::new());
    for (id, interest) in taxonomy.interests() {
        let names = Language::spoken().map(|language| (interest.name.get(language), language));
        for (wording, language) in names.chain([(interest.id.as_str(), Language::EN)]) {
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
        let names = Language::spoken().map(|language| (occasion.name.get(language), language));
        for (wording, language) in names.chain([(occasion.id.as_str(), Language::EN)]) {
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
        assert_eq!(taxonomy.wish(&stage.id, Purpose::Seek, Language::EN), Wish::Ages(stage.ages));
    }
    assert!(taxonomy.stage_at(18).is_none());
}
