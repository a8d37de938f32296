//! A product that comes in children's and adults' sizes is offered in the recipient's.

use std::sync::LazyLock;

use giftgenius_recommender::{Recipient, RecommendRequest};
use giftgenius_taxonomy::Relationship;

use crate::support::{Shop, aged, budget, for_person};

const FEED: &str = "\
id,group_id,title,price,options,min_age
small,shirt,Soccer Jersey,18,Size: 3-4 Years; Colour: Baby Blue,3
youth,shirt,Soccer Jersey,22,Size: Youth M; Colour: Baby Blue,3
adult,shirt,Soccer Jersey,30,Size: M; Colour: Baby Blue,3
large,shirt,Soccer Jersey,32,Size: XL; Colour: Baby Blue,3
ball,,Match Soccer Ball,12,,3
twelve,malt,Single Malt Whisky,40,Age: 12 years,
eighteen,malt,Single Malt Whisky,90,Age: Reserve,
";

static SHOP: LazyLock<Shop> = LazyLock::new(|| Shop::of_feed("sizes.csv", FEED));

fn offered(request: &RecommendRequest, id: &str) -> Option<(String, String)> {
    SHOP.item(request, id).map(|item| (item.variant_id.unwrap().0, item.price.amount.to_string()))
}

#[test]
fn each_person_gets_the_cheapest_size_that_is_made_for_them() {
    let parent = Recipient { relationship: Some(Relationship::Parent), ..Recipient::default() };
    let cases = [
        (aged(35), "adult", "30"),
        (parent, "adult", "30"),
        (Recipient::default(), "adult", "30"),
        (aged(9), "youth", "22"),
        (aged(4), "small", "18"),
    ];
    for (recipient, variant, price) in cases {
        let found = offered(&for_person(&["soccer"], recipient), "shirt");
        assert_eq!(found, Some((variant.into(), price.into())), "{recipient:?}");
    }
}

#[test]
fn an_adult_whose_size_is_over_the_budget_is_not_offered_a_childs() {
    let request = RecommendRequest { budget: budget("0", "25", "USD"), ..for_person(&["soccer"], aged(35)) };
    assert_eq!(offered(&request, "shirt"), None);
    assert_eq!(SHOP.recommend(&request).total_candidates, 1);
}

#[test]
fn a_whiskys_years_are_no_size() {
    assert_eq!(offered(&for_person(&["whisky"], aged(50)), "malt").unwrap().0, "twelve");
}
