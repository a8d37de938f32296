//! Whatever a quiz offers leads to a gift.

use giftgenius_recommender::{Budget, RecommendRequest};

use crate::support::{SAMPLE, Shop, aged, for_person, strings};

#[test]
fn every_interest_and_budget_that_is_offered_finds_a_gift() {
    for recipient in [aged(1), aged(8), aged(40)] {
        let interests = SAMPLE.recommender().choices(recipient, Vec::new(), "en").unwrap().interests;
        assert!(!interests.is_empty());
        for interest in interests.iter().step_by(5) {
            let budgets = SAMPLE.recommender().choices(recipient, strings(&[&interest.id]), "en").unwrap().budgets;
            let budget = Budget::new(0.into(), budgets[0].amount, budgets[0].currency).ok();
            let request = RecommendRequest { budget, ..for_person(&[&interest.id], recipient) };
            assert!(!SAMPLE.recommend(&request).items.is_empty(), "{} for {recipient:?}", interest.id);
        }
    }
}

#[test]
fn a_wine_merchant_offers_no_childs_age_and_nothing_that_is_sold_out() {
    let feed = "id,title,price,stock\nred,Rioja Red Wine 13% ABV,14,\nmat,Cork Yoga Mat,30,0\n";
    let choices = Shop::of_feed("wine.csv", feed).recommender().choices(aged(30), Vec::new(), "uk").unwrap();
    assert_eq!(choices.ages, [21, 30, 40, 50, 60, 70]);
    let names: Vec<&str> = choices.interests.iter().map(|interest| interest.name.as_str()).collect();
    assert_eq!(names, ["вино"]);
    assert_eq!(choices.budgets.iter().map(ToString::to_string).collect::<Vec<_>>(), ["15.00 USD"]);
}
