//! The smallest changes that an empty answer suggests.

use giftgenius_recommender::{Delivery, Filters, RecommendRequest};

use crate::support::{EXAMPLES, aged, budget, decimal, filtered, for_person, ids, strings, within};

/// The value and the candidates that an empty answer gives for a field.
fn relaxed(request: &RecommendRequest, field: &str) -> Option<(Option<String>, u64)> {
    let answer = EXAMPLES.recommend(request);
    assert!(answer.items.is_empty(), "{:?}", ids(&answer));
    let relaxation = answer.relaxations.iter().find(|relaxation| relaxation.field == field)?;
    Some((relaxation.value.map(|value| value.to_string()), relaxation.candidates))
}

fn to(value: &str) -> Option<(Option<String>, u64)> {
    Some((Some(value.to_owned()), 1))
}

#[test]
fn a_budget_moves_to_the_nearest_price_that_can_be_bought() {
    let between_sizes = within(&["french press maker"], "31", "44");
    assert_eq!(relaxed(&between_sizes, "budget.max"), to("45"));
    assert_eq!(relaxed(&between_sizes, "budget.min"), to("30"));

    let below_all = within(&["french press maker"], "0", "10");
    assert_eq!(relaxed(&below_all, "budget.max"), to("30"), "the size at 20 is sold out");
    assert_eq!(relaxed(&below_all, "budget.min"), None);
}

#[test]
fn a_budget_in_another_currency_is_rounded_so_that_it_reaches_the_gift() {
    // The mat's 30 EUR is 33.333… USD.
    assert_eq!(relaxed(&within(&["cork"], "0", "10"), "budget.max"), to("33.34"));
    assert_eq!(relaxed(&within(&["cork"], "50", "60"), "budget.min"), to("33.33"));
    let in_hryvnias = RecommendRequest { budget: budget("0", "10", "UAH"), ..within(&["cork"], "0", "0") };
    assert_eq!(relaxed(&in_hryvnias, "budget.max"), to("1400"));
}

#[test]
fn a_quantity_and_a_deadline_move_as_little_as_they_can() {
    let many = filtered(&["walnut"], Filters { quantity: Some(500), ..Filters::default() });
    assert_eq!(relaxed(&many, "quantity"), to("3"));
    let soon = Filters { country: "US".parse().ok(), arrive_within_days: Some(1), ..Filters::default() };
    assert_eq!(relaxed(&filtered(&["walnut"], soon), "arrive_within_days"), to("7"));
}

#[test]
fn the_filter_that_is_in_the_way_is_named() {
    let obstacles = [
        ("require", Filters { require: strings(&["coffee"]), ..Filters::default() }),
        ("avoid", Filters { avoid: strings(&["chess"]), ..Filters::default() }),
        ("exclude_ids", Filters { exclude_ids: strings(&["chess"]), ..Filters::default() }),
        ("delivery", Filters { delivery: Delivery::Digital, ..Filters::default() }),
        ("country", Filters { country: "JP".parse().ok(), ..Filters::default() }),
    ];
    for (field, filters) in obstacles {
        assert_eq!(relaxed(&filtered(&["walnut"], filters), field), Some((None, 1)), "{field}");
    }
}

#[test]
fn a_dropped_requirement_no_longer_asks_for_restricted_goods() {
    let requiring = |segments: &[&str], require: &[&str]| {
        filtered(segments, Filters { require: strings(require), ..Filters::default() })
    };
    let found = |request: RecommendRequest| Some((None, EXAMPLES.recommend(&request).total_candidates));
    assert_eq!(relaxed(&requiring(&["camping"], &["knives", "chess"]), "require"), found(requiring(&["camping"], &[])));
}

#[test]
fn the_recipient_is_never_relaxed() {
    let answer = EXAMPLES.recommend(&for_person(&["whiskey"], aged(1)));
    let fields: Vec<&str> = answer.relaxations.iter().map(|relaxation| relaxation.field).collect();
    assert_eq!(fields, ["segments"]);
    assert_eq!(answer.relaxations[0].candidates, EXAMPLES.recommend(&for_person(&[], aged(1))).total_candidates);
}

#[test]
fn the_advice_names_the_budget_that_would_do() {
    let answer = EXAMPLES.recommend(&within(&["walnut"], "0", "5"));
    assert_eq!(answer.relaxations[0].value, Some(decimal("32")));
    assert!(answer.advice.contains("32 USD"), "{}", answer.advice);
}
