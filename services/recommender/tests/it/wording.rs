//! Reasons and advice in each language.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use giftgenius_catalog::Language;
use giftgenius_recommender::{RecommendRequest, Settings};

use crate::support::{EXAMPLES, matches, seeking, within};

fn in_locale(locale: &str, request: RecommendRequest) -> RecommendRequest {
    RecommendRequest { locale: locale.into(), ..request }
}

#[test]
fn each_language_finds_the_same_gifts_and_gives_its_own_reasons() {
    let taxonomy = EXAMPLES.snapshot.taxonomy();
    let coffee = taxonomy.interest(taxonomy.interest_by_id("coffee").unwrap());
    let shoppers = [
        ("en-GB", "coffee", Language::EN),
        ("uk-UA", "кава", Language::UK),
        ("az", "qəhvə", Language::of_code("az").unwrap()),
    ];
    for (locale, word, language) in shoppers {
        let request = RecommendRequest { limit: Some(6), ..within(&[word], "0", "100") };
        let answer = EXAMPLES.recommend(&in_locale(locale, request));
        assert_eq!(answer.language, language);
        assert_eq!(answer.segments_used, ["coffee"]);
        assert_eq!(matches(&answer), ["beans", "course", "grinder", "machine", "moka", "press"]);
        for reason in answer.items.iter().map(|item| &item.reason) {
            assert!(reason.to_lowercase().contains(coffee.purpose.get(language)), "{reason}");
            assert!(reason.starts_with(char::is_uppercase) && reason.ends_with('.'), "{reason}");
        }
        let distinct: HashSet<&String> = answer.items.iter().map(|item| &item.reason).collect();
        assert!(distinct.len() >= 5, "the reasons read alike: {distinct:?}");
    }
}

#[test]
fn amounts_are_in_the_shoppers_format() {
    let formats = [("en-US", "12,345.50 USD"), ("uk-UA", "12\u{a0}345,50 USD"), ("az-AZ", "12.345,50 USD")];
    for (locale, amount) in formats {
        let advice = EXAMPLES.recommend(&in_locale(locale, within(&["observatory telescope"], "0", "5"))).advice;
        assert!(advice.contains(amount), "{locale}: {advice}");
    }
}

#[test]
fn a_reason_states_the_true_distance_from_the_budget() {
    for (locale, amount) in [("en", "8.50 USD"), ("uk", "8,50 USD"), ("az", "8,50 USD")] {
        let chess = EXAMPLES.item(&in_locale(locale, within(&["walnut"], "0", "40.50")), "chess").unwrap();
        assert!(chess.reason.contains(amount), "{locale}: {}", chess.reason);
    }
}

#[test]
fn a_language_that_is_missing_gives_way_to_the_shops() {
    let shop = EXAMPLES.with(Settings { language: Language::UK, ..Settings::default() });
    for locale in ["ja-JP", "ru", "", "not a locale"] {
        assert_eq!(shop.recommend(&in_locale(locale, seeking(&["coffee"]))).language, Language::UK, "{locale}");
    }
}

/// Each message's id, with the variables that it shows. Those that only choose a form are the language's own affair.
fn messages(source: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let (mut messages, mut id) = (BTreeMap::<&str, BTreeSet<&str>>::new(), "");
    for line in source.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with(|letter: char| letter.is_ascii_lowercase()) {
            id = line.split_once(" =").unwrap().0;
        }
        let shown = line.split("{ $").skip(1).filter_map(|rest| rest.split_once(' '));
        messages.entry(id).or_default().extend(shown.filter(|(_, next)| next.starts_with('}')).map(|(name, _)| name));
    }
    messages
}

#[test]
fn every_message_is_in_each_language_with_the_same_variables() {
    let shared = |language: Language| {
        let mut own = messages(giftgenius_index_data::language_file(language.code(), "messages.ftl"));
        own.retain(|id, _| !["question-language", "capital-i"].contains(id));
        own
    };
    assert_eq!(shared(Language::EN)["reason"], BTreeSet::from(["lead", "detail"]));
    for language in Language::spoken() {
        assert_eq!(shared(language), shared(Language::EN), "{language:?}");
        let answer = EXAMPLES.recommend(&in_locale(language.code(), seeking(&["coffee"])));
        assert!(answer.language == language && !answer.advice.is_empty());
    }
}
