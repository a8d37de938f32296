//! Reads each description of `profiles/`.

use std::fmt::Debug;

use giftgenius_catalog::{Gender, Language};
use giftgenius_taxonomy::{Relationship, StatedBudget, Taxonomy};
use serde::Deserialize;

use crate::support::{assert_none, cases, list_faults};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    text: String,
    language: Language,
    /// As `profile_to_segments` lists them, so with a minor's life stage.
    #[serde(default)]
    segments: Vec<String>,
    #[serde(default)]
    not_segments: Vec<String>,
    #[serde(default)]
    avoid: Vec<String>,
    age: Option<u16>,
    /// Its numbers are no age.
    #[serde(default)]
    ageless: bool,
    relationship: Option<Relationship>,
    gender: Option<Gender>,
    occasion: Option<String>,
    /// As "MIN-MAX CURRENCY", or "none".
    budget: Option<String>,
    /// From Thursday 2026-12-31, or -1 for none.
    days: Option<i32>,
    /// Nothing else is liked or avoided.
    #[serde(default)]
    exact: bool,
}

fn difference<T: Debug + PartialEq>(field: &str, found: Option<T>, wanted: Option<T>) -> Option<String> {
    (wanted.is_some() && found != wanted).then(|| format!("{field} is {found:?}, not {wanted:?}"))
}

fn faults(case: &Case, taxonomy: &Taxonomy) -> Vec<String> {
    let profile = taxonomy.profile(&case.text, case.language);
    let stage = match profile.age {
        Some(years) => taxonomy.stage_at(years).map(|stage| stage.id.as_str()),
        None => profile.stage.as_deref(),
    };
    let avoid: Vec<&str> = profile.avoid.iter().map(String::as_str).collect();
    let likes = profile.likes.iter().map(String::as_str).filter(|like| !avoid.contains(like));
    let segments: Vec<&str> = likes.chain(stage).collect();
    let occasion = profile.occasion.map(|id| taxonomy.occasion(id).id.as_str());

    let mut faults = list_faults("segments", &segments, &case.segments, &case.not_segments);
    faults.extend(list_faults("avoid", &avoid, &case.avoid, &[]));
    faults.extend(difference("age", profile.age, case.age));
    faults.extend(profile.age.filter(|_| case.ageless).map(|age| format!("{age} is taken for the age")));
    faults.extend(difference("relationship", profile.relationship, case.relationship));
    faults.extend(difference("gender", profile.gender, case.gender));
    faults.extend(difference("occasion", occasion, case.occasion.as_deref()));
    let budget = profile.budget.map_or("none".to_owned(), |StatedBudget { min, max, currencies }| {
        format!("{min}-{max} {}", currencies.first().map_or("", |currency| currency.code())).trim().to_owned()
    });
    faults.extend(difference("budget", Some(&budget), case.budget.as_ref()));
    let days = profile.deadline.and_then(|deadline| deadline.days_from(jiff::civil::date(2026, 12, 31)));
    faults.extend(difference("days", Some(days.map_or(-1, i32::from)), case.days));
    if case.exact && (segments.len(), avoid.len()) != (case.segments.len(), case.avoid.len()) {
        faults.push(format!("it likes {segments:?} and avoids {avoid:?}"));
    }
    let values = [
        case.exact || case.budget.is_some() || case.days.is_some(),
        case.age.is_some() || case.ageless,
        case.relationship.is_some(),
        case.gender.is_some(),
        case.occasion.is_some(),
    ];
    if !values.contains(&true) && [&case.segments, &case.not_segments, &case.avoid].iter().all(|list| list.is_empty()) {
        faults.push("it expects nothing".into());
    }
    faults
}

#[test]
fn descriptions_are_read_as_their_cases_expect() {
    let (taxonomy, mut all) = (Taxonomy::built_in(), Vec::new());
    for case in cases::<Case>("profiles") {
        all.extend(faults(&case, &taxonomy).iter().map(|fault| format!("{:?}: {fault}", case.text)));
    }
    assert_none(&all);
}

#[test]
fn a_description_shows_its_language_unless_it_is_only_a_name() {
    let cases = [
        ("my dad loves coffee", Some(Language::EN)),
        ("Мама любить каву", Some(Language::UK)),
        ("Atam çayı sevir", Some(Language::of_code("az").unwrap())),
        ("Meine Mutter liebt Tee", Language::of_code("de")),
        ("Ma sœur n'aime pas le café", Language::of_code("fr")),
        ("A mi padre le gusta pescar", Language::of_code("es")),
        ("Moj brat lubi gory", Language::of_code("pl")),
        ("Папа любит кофе", None),
        ("Lego", None),
    ];
    for (text, language) in cases {
        assert_eq!(Taxonomy::built_in().language_of(text), language, "{text}");
    }
}

#[test]
fn a_teacher_is_not_the_child_whom_she_teaches() {
    for (text, code) in [("Para la maestra de mi hija", "es"), ("Für die Lehrerin meines Sohnes", "de")] {
        let profile = Taxonomy::built_in().profile(text, Language::of_code(code).unwrap());
        assert_ne!(profile.relationship, Some(Relationship::Child), "{text}");
    }
}

#[test]
fn a_language_with_no_folder_is_not_guessed_at_and_odd_words_are_no_such_language() {
    let is_unread = |text: &&str| Taxonomy::built_in().profile(text, Language::EN).is_unread;
    let lacking = [
        "Mio padre ama il caffè e non beve whisky",
        "Presente para minha irmã que adora café",
        "Min far kan ikke lide golf",
        "geen whisky",
        "Apám nem szereti a whiskyt",
        "父はウイスキーが嫌いです",
        "Моят баща не обича уиски и голф",
    ];
    let ours = [
        "Siobhan, 34, quiltmaker and geocacher",
        "my dad luvs fishin n woodturning",
        "kintsugi ikebana sashiko",
        "Mi cuñado Iñaki, forofo del Athletic",
        "Szwagier Grzegorz, zapalony krótkofalowiec",
    ];
    assert_eq!(Vec::from_iter(lacking.into_iter().chain(ours).filter(is_unread)), lacking);
}
