//! `explain` tells of the very answer that `recommend` gives.

use giftgenius_recommender::{Appearance, Filters, RecommendError, RecommendRequest};

use crate::support::{EXAMPLES, SAMPLE, Shop, aged, filtered, for_person, ids, seeking, strings, within};

fn appearance(shop: &Shop, id: &str, request: &RecommendRequest) -> Appearance {
    shop.recommender().explain(id, Some(request)).unwrap().request.unwrap()
}

#[test]
fn places_and_candidates_are_those_of_the_answer() {
    let for_a_child = Filters { recipient: aged(7), avoid: strings(&["dinosaurs"]), ..Filters::default() };
    let in_a_hurry =
        Filters { quantity: Some(5), country: "US".parse().ok(), arrive_within_days: Some(6), ..Filters::default() };
    let requests = [
        within(&["football_fan", "board_games", "coffee"], "10", "50"),
        RecommendRequest { occasion: "birthday".into(), filters: for_a_child, ..within(&[], "0", "40") },
        filtered(&["sports", "wine"], in_a_hurry),
    ];
    for request in requests.map(|request| RecommendRequest { limit: Some(5), ..request }) {
        let (answer, mut candidates) = (SAMPLE.recommend(&request), 0_u64);
        assert_eq!(answer.items.len(), 5, "{request:?}");
        for at in SAMPLE.snapshot.products() {
            let id = SAMPLE.snapshot.gift(at).unwrap().id.0;
            let told = appearance(&SAMPLE, &id, &request);
            let place = ids(&answer).iter().position(|listed| *listed == id);
            assert_eq!(told.place, place.map(|place| place + 1), "{id} for {request:?}");
            if let Some(place) = place {
                assert!(told.verdict.contains(&answer.items[place].score.to_string()), "{}", told.verdict);
            }
            candidates += u64::from(told.obstacles.is_empty());
        }
        assert_eq!(candidates, answer.total_candidates, "{request:?}");
    }
}

#[test]
fn the_rule_that_keeps_a_gift_out_is_named() {
    let avoiding = Filters { avoid: strings(&["coffee"]), ..Filters::default() };
    let cases = [
        ("dripper", seeking(&["coffee"]), "sold out"),
        ("press", within(&["coffee"], "0", "25"), "budget"),
        ("dino-puzzle", for_person(&["dinosaurs"], aged(9)), "age is outside"),
        ("whisky", for_person(&["whiskey"], aged(19)), "legal age"),
        ("grinder", filtered(&[], avoiding), "avoid"),
        ("table", seeking(&["coffee"]), "none of the interests"),
    ];
    for (id, request, words) in cases {
        let told = appearance(&EXAMPLES, id, &request);
        assert_eq!((told.place, told.obstacles.len()), (None, 1), "{id}: {told:?}");
        assert!(told.obstacles[0].contains(words), "{id}: {told:?}");
    }
}

#[test]
fn tags_come_with_the_words_behind_them() {
    let explanation = EXAMPLES.recommender().explain("press-m", None).unwrap();
    assert_eq!((explanation.id.as_str(), explanation.segments[0].0.as_str()), ("press", "coffee"));
    let mut for_coffee = explanation.workings.clues.iter().filter(|clue| clue.subject == "interest coffee");
    assert!(
        for_coffee.any(|clue| clue.words.to_lowercase().contains("french press")),
        "{:?}",
        explanation.workings.clues
    );
    assert!(explanation.request.is_none());
}

#[test]
fn an_unknown_id_is_not_found() {
    assert!(matches!(EXAMPLES.recommender().explain("no-such-gift", None), Err(RecommendError::GiftNotFound(_))));
}
