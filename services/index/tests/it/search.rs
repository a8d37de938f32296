//! Holds the tuned search to the plain one. `PROPTEST_CASES=5000` makes a longer run.

use std::cell::Cell;
use std::collections::HashSet;

use giftgenius_catalog::PriceKey;
use giftgenius_index::{Facts, FitKey, Matcher, ProductRef, Query};
use giftgenius_learning::Key;
use giftgenius_taxonomy::{OccasionId, Tags, Taxonomy, Trait};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::catalogs::{Catalog, LARGE, SMALL, TOP_PRICE};
use crate::plain::{self, Seen};
use crate::support::{dollars, rates};

const FACTORS: &[f32] = &[1.0, 0.98, 0.88, 0.55, 0.05];
const FITS: [fn(&Facts) -> f32; 5] = [
    |_| 1.0,
    |_| 0.76,
    |facts| if facts.audience.traits.has(Trait::Children) { 1.0 } else { 0.05 },
    |facts| if facts.ships { 0.0 } else { 1.0 },
    |facts| if facts.audience.gender.is_some() { 0.0 } else { 1.0 / f32::from(1 + facts.audience.ages.min_months % 7) },
];

#[derive(Clone, Debug, Default)]
struct Case {
    asks: Vec<Matcher>,
    require: Vec<Matcher>,
    avoid: Vec<Matcher>,
    /// How many of the best hits to exclude, since others would hardly be missed.
    excluded: usize,
    /// In dollars, as are the bands.
    prices: (Option<i64>, Option<i64>),
    bands: Vec<(i64, f32)>,
    supply: (Option<u32>, Option<u16>),
    occasion: Option<(OccasionId, f32)>,
    /// A place in [`FITS`].
    fit: usize,
    keep: usize,
    is_shared: bool,
}

/// The tags and words of some products, each as often as it occurs, and two that no product has.
fn terms(catalog: &Catalog) -> Vec<Matcher> {
    let mut terms = vec![Matcher::Word("nowhere".into(), 0), Matcher::Trait(Trait::Drug)];
    for product in catalog.products.iter().take(300) {
        let tags = &product.tagged.tags;
        terms.extend(tags.interests.iter().map(|affinity| Matcher::Interest(affinity.interest)));
        terms.extend(tags.kind.map(Matcher::Kind));
        terms.extend(tags.audience.traits.iter().map(Matcher::Trait));
        for (stem, _) in &product.tagged.words {
            let leasts = [0, 0, Tags::WORD_IN_DESCRIPTION + 1, Tags::WORD_IN_LABEL, Tags::WORD_IN_TITLE];
            terms.push(Matcher::Word(stem.clone(), leasts[terms.len() % leasts.len()]));
        }
    }
    terms
}

fn matchers(catalog: &Catalog) -> BoxedStrategy<Matcher> {
    let term = select(terms(catalog)).boxed();
    let nested = term.clone().prop_recursive(3, 10, 3, |part| {
        prop_oneof![
            vec(part.clone(), 0..4).prop_map(Matcher::All),
            vec(part.clone(), 0..4).prop_map(Matcher::Any),
            vec(part.clone(), 0..5).prop_map(Matcher::Sum),
            (part, 0.0_f32..1.1).prop_map(|(part, share)| part.scaled(share)),
        ]
    });
    prop_oneof![term, nested].boxed()
}

fn occasion(id: &str) -> OccasionId {
    Taxonomy::built_in().occasion_by_id(id).unwrap()
}

fn cases(catalog: &Catalog) -> BoxedStrategy<Case> {
    let matcher = matchers(catalog);
    let wishes = (
        prop_oneof![vec(matcher.clone(), 0..2), vec(matcher.clone(), 0..6)],
        weighted(0.2, vec(matcher.clone(), 1..3)),
        weighted(0.4, vec(matcher, 1..4)),
        weighted(0.3, 1_usize..12),
    );
    let occasions = ["birthday", "christmas", "wedding", "baby_shower"].map(occasion).to_vec();
    let rest = (
        (weighted(0.4, 0_i64..60), weighted(0.7, 0..TOP_PRICE)),
        vec((0..TOP_PRICE, select(FACTORS.to_vec())), 0..5),
        (weighted(0.3, 2_u32..7), weighted(0.3, 0_u16..6)),
        weighted(0.5, (select(occasions), select(FACTORS.to_vec()))),
        0..FITS.len(),
        prop_oneof![2_usize..12, 2_usize..53],
    );
    let cases = (wishes, rest).prop_map(|(wishes, rest)| {
        let (asks, require, avoid, excluded) = wishes;
        let (prices, mut bands, supply, occasion, fit, keep) = rest;
        bands.sort_by_key(|(highest, _)| *highest);
        let (require, avoid, excluded) =
            (require.unwrap_or_default(), avoid.unwrap_or_default(), excluded.unwrap_or(0));
        Case { asks, require, avoid, excluded, prices, bands, supply, occasion, fit, keep, is_shared: keep % 2 == 0 }
    });
    cases.boxed()
}

/// Returns how many products the case finds.
fn check(catalog: &Catalog, case: &Case) -> Result<u64, TestCaseError> {
    let (snapshot, fit, rates) = (&*catalog.snapshot, FITS[case.fit], rates(80));
    let key = |amount: i64| rates.key(dollars(amount)).unwrap();
    let mut query = Query {
        asks: case.asks.clone(),
        require: case.require.clone(),
        avoid: case.avoid.clone(),
        prices: case.prices.0.map_or(PriceKey(0), key)..=case.prices.1.map_or(PriceKey::MAX, key),
        bands: case.bands.iter().map(|(highest, factor)| (key(*highest), *factor)).collect(),
        quantity: case.supply.0.unwrap_or(1),
        max_lead_days: case.supply.1,
        occasion: case.occasion,
        fit: &fit,
        fit_key: case.is_shared.then(|| FitKey::of(&case.fit)),
        beside: case.keep.is_multiple_of(3).then(|| Key::of(&format!("p{}", case.keep))),
        keep: case.keep,
        shared_from: if case.is_shared { 0 } else { usize::MAX },
        ..Query::default()
    };
    let best = snapshot.search(&query).unwrap().lists.concat();
    query.exclude = best.iter().step_by(2).take(case.excluded).map(|hit| hit.product).collect();
    let expected = plain::search(&catalog.products, &query, snapshot);
    // The shorter a list, the more a search may skip.
    for keep in [case.keep, 1, 0] {
        query.keep = keep;
        let (found, lists) = (snapshot.search(&query).unwrap(), expected.lists(keep));
        prop_assert_eq!(found.total, expected.total, "the count, keeping {}", keep);
        prop_assert_eq!(found.lists.len(), lists.len());
        for (ask, (hits, list)) in found.lists.iter().zip(&lists).enumerate() {
            for place in 0..hits.len().max(list.len()) {
                let seen = hits.get(place).map(|hit| Seen::of(hit, snapshot));
                prop_assert_eq!(seen, list.get(place).copied(), "hit {} of ask {}, keeping {}", place, ask, keep);
            }
        }
    }
    query.spans_prices = true;
    prop_assert_eq!(snapshot.search(&query).unwrap().price_span, expected.price_span);
    Ok(expected.total)
}

/// Tries a share, in eighths, of proptest's usual number of cases.
fn agrees_with_the_plain_search(catalog: &Catalog, eighths: u32, seed: u8) {
    let count = Config::default().cases * eighths / 8;
    let config = Config { cases: count, max_shrink_iters: 200, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let answered = Cell::new(0);
    let outcome = runner.run(&cases(catalog), |case| {
        answered.set(answered.get() + u32::from(check(catalog, &case)? > 0));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(answered.get() >= count / 4, "only {} of {count} cases found anything", answered.get());
}

#[test]
fn a_small_catalog_is_searched_exactly() {
    agrees_with_the_plain_search(&SMALL.fed, 16, 1);
}

#[test]
fn a_small_catalog_with_live_updates_is_searched_exactly() {
    agrees_with_the_plain_search(&SMALL.updated, 16, 2);
}

#[test]
fn a_large_catalog_is_searched_exactly() {
    agrees_with_the_plain_search(&LARGE.fed, 3, 3);
}

#[test]
fn a_large_catalog_with_live_updates_is_searched_exactly() {
    agrees_with_the_plain_search(&LARGE.updated, 2, 4);
}

#[test]
fn a_small_catalog_with_sales_clicks_and_corrections_is_searched_exactly() {
    let learnt = SMALL.taught.snapshot.learnt();
    assert!(learnt.has_sales() && !learnt.favours.is_empty() && !learnt.companions(Key::of("p3")).is_empty());
    agrees_with_the_plain_search(&SMALL.taught, 16, 5);
}

#[test]
fn a_large_catalog_with_sales_clicks_and_corrections_is_searched_exactly() {
    agrees_with_the_plain_search(&LARGE.taught, 3, 6);
}

#[test]
fn broad_searches_shared_between_threads_are_exact() {
    let catalog = &LARGE.updated;
    let word = |stem: &str| Matcher::Word(stem.into(), 0);
    let interest = |id: &str| Matcher::Interest(catalog.snapshot.taxonomy().interest_by_id(id).unwrap());
    let common =
        vec![word("red"), word("blue"), word("oak"), interest("coffee"), interest("sports"), interest("games")];
    let sum = Matcher::Sum(common.iter().map(|part| part.clone().scaled(0.4)).collect());
    let asks = vec![Matcher::Any(common), sum, word("red"), interest("hot_drinks"), interest("astronomy")];
    let plain = Case { asks, keep: 9, is_shared: true, ..Case::default() };
    let weighed = Case { fit: 4, occasion: Some((occasion("wedding"), 0.55)), excluded: 5, ..plain.clone() };
    for case in [plain, weighed] {
        assert!(check(catalog, &case).unwrap() > 10_000);
    }
}

#[test]
fn a_budget_of_one_price_includes_it() {
    for price in [1, 3, 50, 97, 99] {
        let case = Case { prices: (Some(price), Some(price)), bands: vec![(price, 0.5)], keep: 9, ..Case::default() };
        assert!(check(&LARGE.fed, &case).unwrap() > 0);
    }
}

#[test]
fn stored_products_and_tags_are_those_of_the_latest_text() {
    for catalog in [&SMALL.fed, &SMALL.updated] {
        let mut tagger = SMALL.fed.snapshot.tagger();
        let listed: HashSet<ProductRef> = catalog.snapshot.products().collect();
        assert_eq!(listed, catalog.products.iter().map(|product| product.at).collect::<HashSet<_>>());
        for product in &catalog.products {
            assert_eq!(catalog.snapshot.gift(product.at).unwrap(), product.gift);
            let fresh = tagger.tag(&product.gift);
            assert_eq!((&product.tagged.tags, &product.tagged.words), (&fresh.tags, &fresh.words));
            for variant in &product.gift.variants {
                assert_eq!(catalog.snapshot.locate(&variant.id.0), Some(product.at));
            }
        }
    }
}

#[test]
fn a_matcher_is_known_if_a_product_in_stock_has_it() {
    let catalog = &SMALL.updated;
    let in_stock = catalog.products.iter().filter(|one| one.gift.variants.iter().any(|variant| variant.has_stock(1)));
    let in_stock: Vec<_> = in_stock.collect();
    for pair in terms(catalog).chunks(2).take(300) {
        let both = Matcher::All(pair.to_vec());
        let is_known = in_stock.iter().any(|product| both.strength(&product.tagged) > 0);
        assert_eq!(catalog.snapshot.knows(&both).unwrap(), is_known, "{both:?}");
    }
}
