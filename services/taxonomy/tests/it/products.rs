//! Tags each product of `products/`.

use giftgenius_catalog::Gift;
use giftgenius_taxonomy::{Tagger, Taxonomy, Trait};
use serde::Deserialize;

use crate::support::{assert_none, cases, gift, list_faults};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    title: String,
    description: String,
    category: Option<String>,
    kind: Option<String>,
    interests: Vec<String>,
    not_interests: Vec<String>,
    traits: Vec<String>,
    not_traits: Vec<String>,
    /// `false` for a spare part or the like.
    gift: Option<bool>,
    /// The youngest age in years for which it is offered.
    from_age: Option<u16>,
}

fn faults(case: &Case, taxonomy: &Taxonomy, tagger: &mut Tagger) -> Vec<String> {
    let tags = tagger.tag(&Gift { category: case.category.clone(), ..gift(&case.title, &case.description) }).tags;
    let interests: Vec<&str> = tags.interests.iter().map(|one| taxonomy.interest(one.interest).id.as_str()).collect();
    let traits: Vec<&str> = tags.audience.traits.iter().map(Trait::id).collect();
    let mut faults = list_faults("interests", &interests, &case.interests, &case.not_interests);
    faults.extend(list_faults("traits", &traits, &case.traits, &case.not_traits));
    let kind = tags.kind.map(|id| taxonomy.kind(id).id.as_str());
    if let Some(wanted) = case.kind.as_deref().filter(|wanted| kind != Some(*wanted)) {
        faults.push(format!("the kind is {kind:?}, not {wanted}"));
    }
    if case.gift == Some(tags.is_no_gift()) {
        faults.push(format!("gift is {}, at a giftability of {}", !tags.is_no_gift(), tags.giftability));
    }
    let from_age = tags.audience.ages.min_months / 12;
    if case.from_age.is_some_and(|wanted| wanted != from_age) {
        faults.push(format!("it is offered from {from_age}"));
    }

    // A case with a mistyped id, or with no expectation, could never fail.
    let unknown_interests = case.not_interests.iter().filter(|id| taxonomy.interest_by_id(id).is_none());
    let unknown_traits = case.not_traits.iter().filter(|id| Trait::of_id(id).is_none());
    faults.extend(unknown_interests.chain(unknown_traits).map(|id| format!("there is no {id}")));
    let lists = [&case.interests, &case.not_interests, &case.traits, &case.not_traits];
    if case.kind.is_none() && case.gift.is_none() && case.from_age.is_none() && lists.iter().all(|list| list.is_empty())
    {
        faults.push("it expects nothing".into());
    }
    faults
}

#[test]
fn products_get_the_tags_that_their_cases_expect() {
    let taxonomy = Taxonomy::built_in();
    let (mut tagger, mut all) = (Tagger::new(taxonomy.clone(), Default::default()), Vec::new());
    for case in cases::<Case>("products") {
        all.extend(faults(&case, &taxonomy, &mut tagger).iter().map(|fault| format!("{:?}: {fault}", case.title)));
    }
    assert_none(&all);
}

#[test]
fn what_the_neighbours_are_yields_to_a_description_that_says_otherwise() {
    let described = [gift("Aurora", "A chess set of walnut."), gift("Borealis", "In three colours.")];
    let gifts = [&["Enamel Mug", "Stoneware Mug", "Striped Mug"].map(|title| gift(title, ""))[..], &described].concat();
    let taxonomy = giftgenius_taxonomy::Taxonomy::built_in();
    let profile = giftgenius_taxonomy::ShopProfile::of(&gifts, &taxonomy);
    let mut tagger = giftgenius_taxonomy::Tagger::new(taxonomy.clone(), profile.into());
    let kinds = described.map(|gift| taxonomy.kind(tagger.tag(&gift).tags.kind.unwrap()).id.clone());
    assert_eq!(kinds, ["chess_set", "mug"]);
}
