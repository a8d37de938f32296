//! No request to the sample shop gets an answer that breaks a rule. `PROPTEST_CASES=5000` makes a longer run.

use std::cell::Cell;
use std::collections::HashSet;

use giftgenius_catalog::{AgeRange, Campaign, Gender, Gift, Money, Variant};
use giftgenius_index::Entry;
use giftgenius_recommender::{Answer, Budget, Delivery, Filters, Item, Recipient, RecommendRequest, Relaxation};
use giftgenius_taxonomy::{InterestId, Relationship, Tags, Trait, Traits};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rust_decimal::Decimal;

use crate::support::{SAMPLE, SHIPPING_DAYS, Shop, campaign, currency, ids};

const INTERESTS: &str = "coffee tea hot_drinks football_fan sports board_games games dinosaurs toys tech gamer reading \
    music cooking foodie gardening camping outdoors yoga fitness jewelry beauty dogs art travel wine whiskey aviation";
const OCCASIONS: [&str; 6] = ["", "birthday", "christmas", "wedding", "baby_shower", "novruz"];

#[derive(Clone, Debug)]
struct Case {
    /// Its budget is left out, since a [`Budget`] cannot be read back.
    request: RecommendRequest,
    min: Money,
    max: Money,
}

impl Case {
    fn answer(&self) -> Answer {
        self.answer_of(&SAMPLE)
    }

    fn answer_of(&self, shop: &Shop) -> Answer {
        let budget = Budget::new(self.min.amount, self.max.amount, self.max.currency).unwrap();
        shop.recommend(&RecommendRequest { budget: Some(budget), ..self.request.clone() })
    }

    fn relaxed(&self, relaxation: &Relaxation) -> Self {
        let mut case = self.clone();
        let filters = &mut case.request.filters;
        match (relaxation.field, relaxation.value) {
            ("budget.min", Some(amount)) => case.min.amount = amount,
            ("budget.max", Some(amount)) => case.max.amount = amount,
            ("quantity", Some(count)) => filters.quantity = count.to_string().parse().ok(),
            ("arrive_within_days", Some(days)) => filters.arrive_within_days = days.to_string().parse().ok(),
            ("require", None) => filters.require.clear(),
            ("avoid", None) => filters.avoid.clear(),
            ("delivery", None) => filters.delivery = Delivery::Any,
            ("country", None) => filters.country = None,
            ("segments", None) => case.request.segments.clear(),
            ("related", None) => case.request.segments = vec![relaxation.segment.clone().unwrap().0],
            _ => panic!("{relaxation:?} is no change to {self:?}"),
        }
        case
    }
}

fn interests() -> BoxedStrategy<String> {
    select(INTERESTS.split_whitespace().map(String::from).collect::<Vec<_>>()).boxed()
}

fn filters() -> BoxedStrategy<Filters> {
    let recipient = (
        weighted(0.7, prop_oneof![0_u16..23, 0_u16..=120]),
        weighted(0.5, select(Relationship::ALL.to_vec())),
        weighted(0.5, select(vec![Gender::Female, Gender::Male])),
    );
    let parts = (
        recipient.prop_map(|(age, relationship, gender)| Recipient { age, relationship, gender }),
        weighted(0.15, interests()),
        vec(interests(), 0..3),
        weighted(0.2, select(vec![Delivery::Digital, Delivery::Physical])),
        weighted(0.3, 1_u32..60),
        weighted(0.3, (select(vec!["US", "UA", "JP"]), weighted(0.7, 0_u16..20))),
    );
    let filters = parts.prop_map(|(recipient, require, avoid, delivery, quantity, shipping)| Filters {
        recipient,
        require: require.into_iter().collect(),
        avoid,
        delivery: delivery.unwrap_or_default(),
        quantity,
        country: shipping.map(|(country, _)| country.parse().unwrap()),
        arrive_within_days: shipping.and_then(|(_, days)| days),
        ..Filters::default()
    });
    filters.boxed()
}

fn cases() -> BoxedStrategy<Case> {
    // Each currency has about its worth in a dollar.
    let currencies = select(vec![("USD", 1_i64), ("EUR", 1), ("UAH", 42), ("JPY", 150)]);
    let budget = (weighted(0.4, 0_i64..6_000), 0_i64..15_000, currencies);
    let wording = (select(OCCASIONS.to_vec()), select(vec!["en", "uk-UA", "az"]));
    let parts = (vec(interests(), 0..4), budget, wording, filters(), 1_usize..=20);
    let cases = parts.prop_map(|(segments, (min, width, (code, scale)), (occasion, locale), filters, limit)| {
        let money = |cents: i64| Money::new(Decimal::new(cents * scale, 2), currency(code));
        let (min, occasion, locale) = (min.unwrap_or(0), occasion.to_owned(), locale.to_owned());
        let request =
            RecommendRequest { segments, occasion, locale, filters, limit: Some(limit), ..RecommendRequest::default() };
        Case { request, min: money(min), max: money(min + width) }
    });
    cases.boxed()
}

fn arrives(filters: &Filters, gift: &Gift, variant: &Variant) -> bool {
    let Some(country) = filters.country.filter(|_| gift.fulfilment.ships()) else { return true };
    let zone = SHIPPING_DAYS.into_iter().find(|(code, _)| country.to_string() == *code);
    zone.is_some_and(|(_, days)| filters.arrive_within_days.is_none_or(|most| days + variant.lead_days <= most))
}

fn check_buyable(case: &Case, item: &Item, gift: &Gift) -> Result<(), TestCaseError> {
    let (filters, snapshot) = (&case.request.filters, &SAMPLE.snapshot);
    let key = |money: Money| snapshot.rates().key(money).unwrap();
    let price = |variant: &Variant| variant.offer(snapshot.priced_at()).price;
    let is_in_size = |variant: &Variant| {
        let size = variant.options.iter().find_map(|(name, value)| snapshot.taxonomy().childs_size(name, value));
        size.zip(filters.recipient.age).is_none_or(|(size, age)| size.overlaps(AgeRange::years(age, age)))
    };
    let buyable = gift.variants.iter().filter(|variant| {
        variant.has_stock(filters.quantity.unwrap_or(1))
            && (key(case.min)..=key(case.max)).contains(&key(price(variant)))
            && arrives(filters, gift, variant)
            && (is_in_size(variant) || !gift.variants.iter().any(is_in_size))
    });
    let Some(cheapest) = buyable.min_by_key(|variant| key(price(variant))) else {
        return Err(TestCaseError::fail(format!("{} cannot be bought as asked", item.id)));
    };
    prop_assert_eq!(item.price, price(cheapest), "{}", item.id);
    prop_assert_eq!(item.variant_id.as_ref(), (gift.variants.len() > 1).then_some(&cheapest.id));
    let shown = item.budget_price.unwrap_or(item.price);
    prop_assert_eq!(shown.currency, case.max.currency);
    prop_assert!((case.min.amount..=case.max.amount).contains(&shown.amount), "{} costs {}", item.id, shown);
    let unwanted = if gift.fulfilment.ships() { Delivery::Digital } else { Delivery::Physical };
    prop_assert!(filters.delivery != unwanted, "{} is delivered the other way", item.id);
    Ok(())
}

fn check_person(request: &RecommendRequest, gift: &Gift, tags: &Tags) -> Result<(), TestCaseError> {
    let (Recipient { age, relationship, gender }, traits) = (request.filters.recipient, tags.audience.traits);
    prop_assert!(gender.zip(gift.gender).is_none_or(|(one, other)| one == other), "the gender of {}", gift.id);
    let is_restricted = !traits.among(Traits::AGE_RESTRICTED).is_empty();
    if let Some(age) = age {
        let is_for_the_baby = request.occasion == "baby_shower" && traits.has(Trait::Baby);
        let ages = gift.ages.unwrap_or(tags.audience.ages);
        prop_assert!(is_for_the_baby || ages.overlaps(AgeRange::years(age, age)), "{} is for {}", gift.id, ages);
        prop_assert!(age >= 3 || traits.has(Trait::Children), "{} is not made for children", gift.id);
        prop_assert!(age >= 21 || !is_restricted, "{} has a legal age", gift.id);
    } else if is_restricted {
        let mut asked = request.segments.iter().chain(&request.filters.require);
        prop_assert!(asked.any(|id| !SAMPLE.snapshot.taxonomy().interest(interest(id)).asks_for.is_empty()));
    }
    if traits.has(Trait::Intimate) {
        prop_assert!(relationship == Some(Relationship::Partner) && age.is_none_or(|age| age >= 18), "{}", gift.id);
    }
    Ok(())
}

fn interest(id: &str) -> InterestId {
    SAMPLE.snapshot.taxonomy().interest_by_id(id).unwrap_or_else(|| panic!("there is no interest {id}"))
}

fn check_wanted(request: &RecommendRequest, item: &Item, tags: &Tags) -> Result<(), TestCaseError> {
    let suits = |wanted: InterestId| tags.affinity(wanted).is_some();
    let is_made_for = |wanted: InterestId| tags.affinity(wanted).is_some_and(|one| one.strength >= Tags::FULL * 3 / 4);
    prop_assert!(request.filters.require.iter().all(|id| suits(interest(id))), "{} lacks a requirement", item.id);
    prop_assert!(!request.filters.avoid.iter().any(|id| is_made_for(interest(id))), "{} is avoided", item.id);
    let matched: HashSet<&String> = request.segments.iter().filter(|id| suits(interest(id))).collect();
    prop_assert_eq!(&item.matched_segments.iter().collect::<HashSet<_>>(), &matched, "{}", item.id);
    prop_assert!(!matched.is_empty() || request.segments.is_empty(), "{} is filler", item.id);
    Ok(())
}

fn check(case: &Case, answer: &Answer) -> Result<(), TestCaseError> {
    let items = &answer.items;
    prop_assert!(Some(items.len()) <= case.request.limit && items.len() as u64 <= answer.total_candidates);
    prop_assert_eq!(items.is_empty(), answer.total_candidates == 0);
    prop_assert_eq!(ids(answer).into_iter().collect::<HashSet<_>>().len(), items.len(), "a product is repeated");
    prop_assert!(items.is_sorted_by(|one, next| one.score >= next.score), "a score rises");
    for text in items.iter().map(|item| &item.reason).chain([&answer.advice]) {
        prop_assert!(!text.is_empty() && !text.contains(['{', '}']), "{:?} is no sentence", text);
    }
    for item in items {
        let Entry { gift, tags } = SAMPLE.entry(&item.id.0);
        prop_assert!((0.0..=1.0).contains(&item.score));
        check_buyable(case, item, &gift)?;
        check_person(&case.request, &gift, &tags)?;
        check_wanted(&case.request, item, &tags)?;
    }
    Ok(())
}

/// `test` says whether a case put anything to the test, which a tenth of them must.
fn for_many_cases(seed: u8, test: impl Fn(&Case) -> Result<bool, TestCaseError>) {
    let count = Config::default().cases * 3;
    let config = Config { cases: count, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let telling = Cell::new(0);
    let outcome = runner.run(&cases(), |case| {
        telling.set(telling.get() + u32::from(test(&case)?));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(telling.get() >= count / 10, "only {} of {count} cases tested anything", telling.get());
}

#[test]
fn no_answer_breaks_a_rule() {
    for_many_cases(1, |case| {
        let answer = case.answer();
        check(case, &answer).map(|()| !answer.items.is_empty())
    });
}

#[test]
fn every_relaxation_finds_its_candidates() {
    for_many_cases(2, |case| {
        let answer = case.answer();
        prop_assert!(answer.items.is_empty() || answer.relaxations.is_empty());
        for relaxation in &answer.relaxations {
            let found = case.relaxed(relaxation).answer();
            prop_assert!(!found.items.is_empty(), "{:?} finds nothing", relaxation);
            prop_assert_eq!(found.total_candidates, relaxation.candidates, "{:?}", relaxation);
        }
        Ok(!answer.relaxations.is_empty())
    });
}

#[test]
fn no_campaign_breaks_a_rule() {
    let all: Vec<_> = SAMPLE.snapshot.products().map(|at| SAMPLE.snapshot.gift(at).unwrap().id).collect();
    for_many_cases(3, |case| {
        let (request, plain) = (&case.request, case.answer());
        let gift_ids = all.iter().skip(request.limit.unwrap() % 5).step_by(5).cloned().collect();
        let (interest, occasion) = (request.segments.first().cloned(), plain.occasion.clone());
        let boost = (case.max.amount.mantissa() % 3 == 0).then_some(2.0);
        let answer = case.answer_of(&SAMPLE.running(Campaign { gift_ids, interest, occasion, boost, ..campaign(&[]) }));
        prop_assert!(answer.items.is_sorted_by(|one, next| one.score >= next.score), "a score rises");
        prop_assert!(Some(answer.items.len()) <= request.limit && answer.items.len() as u64 <= answer.total_candidates);
        prop_assert_eq!(ids(&answer).into_iter().collect::<HashSet<_>>().len(), answer.items.len());
        for item in &answer.items {
            let Entry { gift, tags } = SAMPLE.entry(&item.id.0);
            check_buyable(case, item, &gift)?;
            check_person(request, &gift, &tags)?;
            if boost.is_some() {
                check_wanted(request, item, &tags)?;
            }
        }
        Ok(ids(&answer) != ids(&plain))
    });
}
