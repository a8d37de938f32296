//! Campaigns reorder and add gifts, for the requests and on the days that they name.

use giftgenius_catalog::Campaign;
use giftgenius_recommender::RecommendRequest;

use crate::support::{Shop, aged, campaign, for_person, ids, seeking, within};

const FEED: &str = "id,title,price,stock
grinder,Manual Coffee Grinder,30,
press,French Press Coffee Maker,24,
beans,Single Origin Coffee Beans,15,
gone,Espresso Cups,15,0
chess,Wooden Chess Set,45,
liqueur,Coffee Liqueur 20% ABV,20,
";

fn shop() -> Shop {
    Shop::of_feed("shop.csv", FEED)
}

#[test]
fn pins_lead_in_their_order_and_say_whose_choice_they_are() {
    let (shop, request) = (shop(), seeking(&["coffee"]));
    let (plain, answer) =
        (shop.recommend(&request), shop.running(campaign(&["chess", "gone", "beans"])).recommend(&request));
    assert_eq!(ids(&answer)[..2], ["chess", "beans"]);
    assert!(answer.items[0].reason.starts_with("The shop’s own pick for a coffee lover"), "{}", answer.items[0].reason);
    assert_eq!(answer.total_candidates, plain.total_candidates + 1);
}

#[test]
fn a_pin_gives_way_to_the_budget_and_to_a_childs_safety() {
    let shop = shop().running(campaign(&["chess", "liqueur"]));
    assert!(!shop.offers(&within(&["coffee"], "0", "40"), "chess"));
    assert!(!shop.offers(&for_person(&["coffee"], aged(15)), "liqueur"));
    assert!(shop.offers(&for_person(&["coffee"], aged(40)), "liqueur"));
}

#[test]
fn a_boost_lifts_what_matches_and_adds_nothing() {
    let (shop, request) = (shop(), seeking(&["coffee"]));
    let plain = shop.recommend(&request);
    let last = *ids(&plain).last().unwrap();
    let boosted = shop.running(Campaign { boost: Some(2.0), ..campaign(&[last, "chess"]) });
    let answer = boosted.recommend(&request);
    assert_eq!((ids(&answer)[0], answer.total_candidates), (last, plain.total_candidates));
    let factors = boosted.recommender().explain(last, Some(&request)).unwrap().request.unwrap().factors;
    assert_eq!(factors.last(), Some(&("campaign", 2.0)));
}

#[test]
fn it_holds_only_on_its_days_and_for_its_occasion() {
    let (shop, today) = (shop(), jiff::Timestamp::now().in_tz("UTC").unwrap().date());
    let ended = Campaign { last_day: today.yesterday().unwrap(), ..campaign(&["chess"]) };
    assert!(!shop.running(ended).offers(&seeking(&["coffee"]), "chess"));
    assert_eq!(ids(&shop.running(campaign(&["beans"])).recommend(&seeking(&["chess"]))), ["chess"]);

    let festive = shop.running(Campaign { interest: None, occasion: Some("christmas".into()), ..campaign(&["beans"]) });
    let at_christmas = |segments| RecommendRequest { occasion: "christmas".into(), ..seeking(segments) };
    assert_eq!(ids(&festive.recommend(&at_christmas(&[])))[0], "beans");
    assert_eq!(ids(&festive.recommend(&at_christmas(&["chess"]))), ["chess"]);
    assert_eq!(ids(&festive.recommend(&seeking(&[]))), ids(&shop.recommend(&seeking(&[]))));
}
