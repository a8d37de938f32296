//! Budgets and prices in several currencies.

use giftgenius_recommender::{Budget, Item, RecommendError, RecommendRequest};

use crate::support::{EXAMPLES, budget, currency, decimal, money, seeking};

fn item(id: &str, min: &str, max: &str, code: &str) -> Option<Item> {
    EXAMPLES.item(&RecommendRequest { budget: budget(min, max, code), ..seeking(&[]) }, id)
}

#[test]
fn a_product_keeps_its_own_price_beside_the_budgets() {
    let mat = item("yoga-mat", "0", "50", "USD").unwrap();
    assert_eq!((mat.price, mat.budget_price), (money("30", "EUR"), Some(money("33.33", "USD"))));
    assert_eq!(item("yoga-mat", "0", "50", "EUR").unwrap().budget_price, None);
}

#[test]
fn a_converted_budget_includes_both_ends_exactly() {
    assert_eq!(item("grinder", "1680", "1680", "UAH").unwrap().budget_price, Some(money("1680", "UAH")));
    assert!(item("grinder", "0", "1679.99", "UAH").is_none());
    assert!(item("grinder", "1680.01", "2000", "UAH").is_none());
    // Neither is the catalog's currency, in which this price has no last digit.
    assert!(item("yoga-mat", "30", "30", "EUR").is_some());
    assert!(item("yoga-mat", "1400", "1400", "UAH").is_some());
    assert!(item("yoga-mat", "0", "33.33", "USD").is_none());
}

#[test]
fn a_converted_price_has_its_currencys_decimals() {
    assert_eq!(item("chess", "0", "9000", "JPY").unwrap().budget_price, Some(money("4714", "JPY")));
}

#[test]
fn rounding_never_takes_a_price_outside_the_budget() {
    // The chess set is 4,713.6 JPY, and the mat 33.333… USD.
    for (id, min, max, code) in [("chess", "0", "4713.7", "JPY"), ("yoga-mat", "33.332", "40", "USD")] {
        let shown = item(id, min, max, code).unwrap().budget_price.unwrap().amount;
        assert!((decimal(min)..=decimal(max)).contains(&shown), "{id} is shown at {shown}");
    }
}

#[test]
fn a_currency_with_no_rate_is_refused_with_those_that_have_one() {
    let request = RecommendRequest { budget: budget("0", "50", "CHF"), ..seeking(&["coffee"]) };
    let failure = EXAMPLES.recommender().recommend(&request).unwrap_err();
    assert!(matches!(failure, RecommendError::CurrencyUnsupported(_)));
    assert!(
        ["budget.currency", "CHF", "UAH"].iter().all(|word| failure.to_string().contains(word)),
        "{}",
        failure.to_string()
    );
}

#[test]
fn an_impossible_budget_is_refused_with_its_field() {
    for (min, max, field) in [("-1", "5", "budget.min"), ("0", "-5", "budget.max"), ("9", "5", "budget.min")] {
        let failure = Budget::new(decimal(min), decimal(max), currency("USD")).unwrap_err();
        assert!(matches!(failure, RecommendError::Invalid { field: named, .. } if named == field));
    }
}

#[test]
fn a_budget_beyond_any_price_finds_everything() {
    assert!(item("telescope", "0", "70000000000000000000000000000", "EUR").is_some());
}
