//! Alternatives to a gift.

use giftgenius_recommender::{Answer, Filters, RecommendError, SimilarRequest};

use crate::support::{EXAMPLES, SAMPLE, Shop, aged, budget, decimal, ids};

fn like(id: &str) -> SimilarRequest {
    SimilarRequest { gift_id: id.into(), limit: Some(50), ..SimilarRequest::default() }
}

fn similar(request: &SimilarRequest) -> Answer {
    EXAMPLES.recommender().similar(request).unwrap()
}

#[test]
fn alternatives_are_for_the_same_interest() {
    let answer = similar(&SimilarRequest { limit: Some(3), ..like("grinder") });
    assert_eq!(answer.items.len(), 3);
    for item in &answer.items {
        assert!(["beans", "course", "machine", "moka", "press"].contains(&item.id.0.as_str()), "{}", item.id);
        assert!(item.reason.contains("coffee"), "{}", item.reason);
    }
}

#[test]
fn a_variants_id_means_its_product_which_is_never_offered() {
    let (of_variant, of_product) = (similar(&like("press-l")), similar(&like("press")));
    assert_eq!(ids(&of_variant), ids(&of_product));
    assert!(ids(&of_variant).contains(&"grinder") && !ids(&of_variant).contains(&"press"));
}

#[test]
fn a_sold_out_gift_has_alternatives() {
    assert!(ids(&similar(&like("dripper"))).contains(&"grinder"));
}

#[test]
fn cheaper_means_below_the_sources_lowest_price() {
    let answer = similar(&SimilarRequest { cheaper: true, ..like("moka") });
    assert!(ids(&answer).contains(&"beans"));
    assert!(answer.items.iter().all(|item| item.price.amount < decimal("25")), "{:?}", ids(&answer));

    let none = similar(&SimilarRequest { cheaper: true, ..like("beans") });
    assert!(none.items.is_empty());
    let relaxation = none.relaxations.iter().find(|relaxation| relaxation.field == "cheaper").unwrap();
    assert_eq!(relaxation.candidates, similar(&like("beans")).total_candidates);
}

#[test]
fn a_budget_holds() {
    assert_eq!(ids(&similar(&SimilarRequest { budget: budget("80", "80", "USD"), ..like("grinder") })), ["machine"]);
}

#[test]
fn the_sources_ages_hold_until_a_recipient_is_named() {
    let answer = similar(&like("dino-puzzle"));
    assert!(ids(&answer).contains(&"dino-plush") && !ids(&answer).contains(&"dino-model"), "{:?}", ids(&answer));
    let filters = Filters { recipient: aged(15), ..Filters::default() };
    let answer = similar(&SimilarRequest { filters, ..like("dino-puzzle") });
    assert!(!ids(&answer).contains(&"dino-plush") && ids(&answer).contains(&"dino-model"), "{:?}", ids(&answer));
}

#[test]
fn an_accessory_does_not_ask_for_alcohol() {
    assert!(!ids(&similar(&like("glasses"))).contains(&"wine"));
    let filters = Filters { recipient: aged(30), ..Filters::default() };
    assert!(ids(&similar(&SimilarRequest { filters, ..like("glasses") })).contains(&"wine"));
}

#[test]
fn an_unknown_id_is_not_found() {
    let failure = EXAMPLES.recommender().similar(&like("no-such-gift")).unwrap_err();
    assert!(matches!(failure, RecommendError::GiftNotFound(_)));
    assert!(failure.to_string().contains("no-such-gift"), "{}", failure.to_string());
}

#[test]
fn nearly_every_gift_of_the_sample_shop_has_alternatives_in_order_of_score() {
    let mut answered = 0;
    for at in SAMPLE.snapshot.products() {
        let id = SAMPLE.snapshot.gift(at).unwrap().id.0;
        let answer = SAMPLE.recommender().similar(&SimilarRequest { limit: None, ..like(&id) }).unwrap();
        assert!(answer.items.len() <= 5 && !ids(&answer).contains(&id.as_str()), "{id}");
        assert!(answer.items.is_sorted_by(|one, next| one.score >= next.score), "{id}");
        answered += usize::from(!answer.items.is_empty());
    }
    assert!(answered * 10 >= SAMPLE.snapshot.product_count() * 9, "only {answered} have any");
}

#[test]
fn a_babys_thing_has_alternatives_for_its_parent() {
    let feed = "id,title,price\nrattle,Wooden Baby Rattle,12\nteether,Silicone Baby Teether,10\n";
    let request = SimilarRequest { filters: Filters { recipient: aged(30), ..Filters::default() }, ..like("rattle") };
    assert_eq!(ids(&Shop::of_feed("baby.csv", feed).recommender().similar(&request).unwrap()), ["teether"]);
}
