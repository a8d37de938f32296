//! Reads each description of `profiles.toml`.

use std::fmt::Debug;

use giftgenius_catalog::{Gender, Language};
use giftgenius_taxonomy::{Relationship, Taxonomy};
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
    let values = [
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
    for case in cases::<Case>("profiles.toml") {
        all.extend(faults(&case, &taxonomy).iter().map(|fault| format!("{:?}: {fault}", case.text)));
    }
    assert_none(&all);
}
