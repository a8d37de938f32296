//! Lists in a lopsided shop: 5,000 things for football, 500 of them near copies, and 20 board games.

use std::collections::HashSet;
use std::sync::LazyLock;

use giftgenius_catalog::{Gift, GiftId, Text, Variant};
use giftgenius_recommender::{Answer, RecommendRequest, SimilarRequest};

use crate::support::{Shop, ids, money, within};

const FOOTBALL_THINGS: [&str; 8] = ["Ball", "Jersey", "Scarf", "Mug", "Poster", "Backpack", "Socks", "Keychain"];
const COLOURS: [&str; 5] = ["Red", "Blue", "Green", "Black", "White"];

/// A made-up word for each number, since titles that differ only in digits are near copies.
fn name(number: usize) -> String {
    let syllables = ["zo", "vu", "ki", "ny", "xa", "qe", "wo", "ju", "fy", "zi"];
    format!("{number:04}").bytes().map(|digit| syllables[usize::from(digit - b'0')]).collect()
}

fn gift(id: String, title: String, boost: Option<f32>) -> Gift {
    let variants = vec![Variant::new(id.clone(), money("30", "USD"))];
    Gift { id: GiftId(id), texts: vec![Text { title, ..Text::default() }], boost, variants, ..Gift::default() }
}

/// Boosts make the copies outscore everything, and the board games nothing.
static LOPSIDED: LazyLock<Shop> = LazyLock::new(|| {
    let copies = (0..500_usize).map(|number| {
        let title = format!("Striker Soccer Ball, {}, Size {}", COLOURS[number % 5], number / 5);
        gift(format!("copy-{number}"), title, Some(1.3))
    });
    let others = (0..4_500_usize).map(|number| {
        gift(format!("football-{number}"), format!("{} Soccer {}", name(number), FOOTBALL_THINGS[number % 8]), None)
    });
    let games = (0..20).map(|number| gift(format!("game-{number}"), format!("{} Board Game", name(number)), Some(0.6)));
    Shop::of(copies.chain(others).chain(games).collect())
});

fn recommend(segments: &[&str], limit: usize) -> Answer {
    LOPSIDED.recommend(&RecommendRequest { limit: Some(limit), ..within(segments, "0", "50") })
}

fn count(answer: &Answer, prefix: &str) -> usize {
    ids(answer).into_iter().filter(|id| id.starts_with(prefix)).count()
}

#[test]
fn each_interest_is_covered_whatever_the_limit_and_order() {
    for segments in [["football_fan", "board_games"], ["board_games", "football_fan"]] {
        for limit in [2, 7, 50] {
            let answer = recommend(&segments, limit);
            assert_eq!((answer.items.len(), answer.total_candidates), (limit, 5_020));
            assert!((1..limit).contains(&count(&answer, "game-")), "{:?}", ids(&answer));
        }
    }
}

#[test]
fn near_copies_take_one_place() {
    for limit in [7, 50] {
        let answer = recommend(&["football_fan"], limit);
        assert_eq!((answer.items.len(), count(&answer, "copy-")), (limit, 1), "{:?}", ids(&answer));
    }
}

#[test]
fn no_kind_of_thing_is_repeated_while_others_are_left() {
    let answer = recommend(&["football_fan"], 5);
    let ideas: HashSet<u16> = ids(&answer).into_iter().map(|id| LOPSIDED.entry(id).tags.idea).collect();
    assert_eq!(ideas.len(), 5, "{:?}", ids(&answer));
}

#[test]
fn alternatives_are_not_the_same_thing_in_other_colours() {
    let request = SimilarRequest { gift_id: "copy-0".into(), ..SimilarRequest::default() };
    let answer = LOPSIDED.recommender().similar(&request).unwrap();
    assert_eq!(count(&answer, "football-"), 5, "{:?}", ids(&answer));
}

#[test]
fn the_same_request_gets_the_same_list_among_equal_scores() {
    let segments = ["football_fan", "board_games"];
    assert_eq!(ids(&recommend(&segments, 20)), ids(&recommend(&segments, 20)));
}
