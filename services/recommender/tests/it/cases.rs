//! Asks each shop of `cases.toml` what its cases ask.

use giftgenius_catalog::Gender;
use giftgenius_recommender::{Answer, Filters, Recipient, RecommendRequest, Settings, SimilarRequest};
use giftgenius_taxonomy::Relationship;
use serde::Deserialize;

use crate::support::{Shop, budget, ids, seeking};

#[derive(Deserialize)]
struct File {
    shop: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    /// Comma-separated. Every product costs 20 dollars.
    feed: String,
    cases: Vec<Case>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    segments: Vec<String>,
    require: Vec<String>,
    avoid: Vec<String>,
    age: Option<u16>,
    gender: Option<Gender>,
    relationship: Option<Relationship>,
    occasion: String,
    similar_to: Option<String>,
    review_safe: bool,
    /// The ids of all the gifts, in any order.
    gives: String,
    /// What no reason says.
    never_says: Option<String>,
    /// The interests that an empty answer offers instead.
    related: Option<Vec<String>>,
}

fn ask(shop: &Shop, case: &Case) -> Answer {
    let shop = shop.with(Settings { review_safe: case.review_safe, ..Settings::default() });
    let recipient = Recipient { age: case.age, gender: case.gender, relationship: case.relationship };
    let filters = Filters { recipient, require: case.require.clone(), avoid: case.avoid.clone(), ..Filters::default() };
    let Some(gift_id) = case.similar_to.clone() else {
        let (segments, occasion, budget) = (case.segments.clone(), case.occasion.clone(), budget("0", "50", "USD"));
        return shop.recommend(&RecommendRequest { segments, occasion, budget, filters, ..seeking(&[]) });
    };
    shop.recommender().similar(&SimilarRequest { gift_id, filters, ..SimilarRequest::default() }).unwrap()
}

#[test]
fn each_case_gets_its_gifts_and_no_others() {
    let text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/cases.toml")).unwrap();
    let mut faults = Vec::new();
    for written in toml::from_str::<File>(&text).unwrap().shop {
        let prices = std::iter::once("price").chain(std::iter::repeat("20"));
        let feed: Vec<String> = prices.zip(written.feed.lines()).map(|(price, row)| format!("{price},{row}")).collect();
        let shop = Shop::of_feed("feed.csv", &feed.join("\n"));
        for case in &written.cases {
            let answer = ask(&shop, case);
            let (mut given, mut wanted) = (ids(&answer), case.gives.split_whitespace().collect::<Vec<_>>());
            given.sort_unstable();
            wanted.sort_unstable();
            let reasons: Vec<String> = answer.items.iter().map(|item| item.reason.to_lowercase()).collect();
            let missays =
                case.never_says.as_ref().is_some_and(|words| reasons.iter().any(|reason| reason.contains(words)));
            let related: Vec<String> =
                answer.relaxations.iter().filter_map(|one| Some(one.segment.clone()?.0)).collect();
            if given != wanted || missays || case.related.as_ref().is_some_and(|wanted| *wanted != related) {
                faults.push(format!("{case:?}\n  gave {given:?}, {reasons:?}, related {related:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
