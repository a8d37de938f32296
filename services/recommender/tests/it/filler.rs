//! A short list is better than one padded with faint matches.

use std::sync::LazyLock;

use giftgenius_catalog::{Gift, GiftId, Text, Variant};
use giftgenius_recommender::{Recipient, RecommendRequest};
use giftgenius_taxonomy::Relationship;

use crate::support::{Shop, for_person, ids, money, seeking, strings};

static SHOP: LazyLock<Shop> = LazyLock::new(|| {
    let products = [
        ("grinder", "Hand Coffee Grinder", ""),
        ("love-mug", "Romantic I Love You Coffee Mug", ""),
        ("teapot", "Cast Iron Teapot", ""),
        ("toy-car", "Pull Back Toy Car", ""),
        ("car-poster", "Classic Car Poster", ""),
    ];
    let gifts = products.map(|(id, title, description)| Gift {
        id: GiftId(id.into()),
        texts: vec![Text { title: title.into(), description: description.into(), ..Text::default() }],
        variants: vec![Variant::new(id.to_owned(), money("30", "USD"))],
        ..Gift::default()
    });
    Shop::of(gifts.into())
});

fn for_a_colleague() -> RecommendRequest {
    for_person(&["coffee"], Recipient { relationship: Some(Relationship::Colleague), ..Recipient::default() })
}

#[test]
fn a_faint_match_gives_way_to_a_better_one_and_explain_says_so() {
    assert!(SHOP.offers(&seeking(&["coffee"]), "love-mug"));
    assert!(!SHOP.offers(&for_a_colleague(), "love-mug"));
    let told = SHOP.recommender().explain("love-mug", Some(&for_a_colleague())).unwrap().request.unwrap();
    assert!(told.verdict.contains("too faint"), "{told:?}");
}

#[test]
fn a_faint_match_is_offered_when_it_is_the_only_one() {
    let mut request = for_a_colleague();
    request.filters.exclude_ids = strings(&["grinder"]);
    assert!(SHOP.offers(&request, "love-mug"));
}

#[test]
fn a_shopper_who_cannot_read_the_shop_gets_as_many_gifts() {
    let english = SHOP.recommend(&seeking(&["coffee"]));
    let ukrainian = SHOP.recommend(&RecommendRequest { locale: "uk".into(), ..seeking(&["coffee"]) });
    assert_eq!(ids(&ukrainian), ids(&english));
}

#[test]
fn a_child_who_loves_cars_gets_toy_ones() {
    let at = |age| SHOP.recommend(&for_person(&["cars"], Recipient { age: Some(age), ..Recipient::default() }));
    assert_eq!(ids(&at(4)), ["toy-car"]);
    assert_eq!(ids(&at(40))[0], "car-poster");
}
