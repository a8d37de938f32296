//! Publishing, pruning and rolling back.

use giftgenius_catalog::{Currency, Silent};
use giftgenius_index::{IndexError, Recipe};

use crate::support::{Shop, THREE_OFFERS, apply, gift, hour, on_offer, rates, reprice, three_gifts};

#[test]
fn a_directory_with_no_generation_says_how_to_make_one() {
    let Err(error @ IndexError::Missing(_)) = Shop::empty().try_open() else { panic!("it was not refused") };
    assert!(error.to_string().contains("giftgenius reindex"), "{error}");
}

#[test]
fn there_is_one_writer_at_a_time() {
    let shop = Shop::of(three_gifts());
    let writer = shop.directory.lock().unwrap();
    std::fs::write(writer.scratch().join("work"), "").unwrap();
    assert!(matches!(shop.directory.lock(), Err(IndexError::Busy(_))));
    assert!(writer.scratch().join("work").exists(), "a refused writer leaves the other's files alone");
    assert_eq!(shop.on_offer(), THREE_OFFERS, "readers need no lock");
    drop(writer);
    assert_eq!(shop.publish(1, three_gifts()), 2);
}

#[test]
fn an_abandoned_build_leaves_nothing() {
    let shop = Shop::of(three_gifts());
    let writer = shop.directory.lock().unwrap();
    let scratch = writer.scratch().to_owned();
    let mut build = writer.begin(Recipe::new(hour(1), rates(80))).unwrap();
    build.add(vec![gift("kite", "Kite", 15)]).unwrap();
    drop(build);
    drop(writer);
    assert!(!scratch.exists());
    assert_eq!(shop.directory.generations().unwrap(), [1]);
    assert_eq!(shop.on_offer(), THREE_OFFERS);
}

#[test]
fn a_feed_that_halves_the_catalog_needs_force() {
    let shop = Shop::of(three_gifts());
    let kite = || vec![gift("kite", "Kite", 15)];
    assert!(matches!(shop.try_publish(1, kite(), false), Err(IndexError::Shrinks { old: 3, new: 1 })));
    assert_eq!(shop.on_offer(), THREE_OFFERS);
    assert_eq!(shop.try_publish(1, kite(), true).unwrap(), 2);
    assert_eq!(shop.on_offer(), ["kite 15"]);
}

#[test]
fn a_price_with_no_rate_is_refused() {
    let mut kite = gift("kite", "Kite", 600);
    kite.variants[0].price.currency = Currency::UAH;
    let refusal = Shop::empty().try_publish(0, vec![kite], false);
    assert!(matches!(&refusal, Err(IndexError::Unpriced { id, .. }) if id == "kite"), "{refusal:?}");
}

#[test]
fn old_generations_are_pruned_while_their_snapshots_still_answer() {
    let shop = Shop::of(three_gifts());
    let first = shop.open().snapshot();
    for number in 2..=5 {
        shop.publish(number, vec![gift("kite", "Kite", number)]);
    }
    assert_eq!(shop.directory.generations().unwrap(), [3, 4, 5]);
    assert_eq!(on_offer(&first), THREE_OFFERS);
}

#[test]
fn the_generation_that_was_rolled_back_to_is_not_pruned_by_the_next() {
    let shop = Shop::empty();
    for number in 1..=3 {
        shop.publish(number, vec![gift("kite", "Kite", number)]);
    }
    assert_eq!(shop.directory.lock().unwrap().roll_back(Some(1)).unwrap(), 1);
    assert_eq!(shop.on_offer(), ["kite 1"]);
    assert_eq!(shop.publish(4, three_gifts()), 4, "a number is never used twice");
    assert!(shop.directory.generations().unwrap().contains(&1));
}

#[test]
fn a_rollback_needs_a_generation_to_go_to() {
    let shop = Shop::of(three_gifts());
    let writer = shop.directory.lock().unwrap();
    for number in [None, Some(7)] {
        assert!(matches!(writer.roll_back(number), Err(IndexError::NoGeneration(_))), "{number:?}");
    }
    assert_eq!(shop.directory.current().unwrap(), Some(1));
}

#[test]
fn new_rates_make_a_generation_that_keeps_live_updates() {
    let mut kite = gift("kite", "Kite", 40);
    kite.variants[0].price.currency = Currency::EUR;
    let shop = Shop::of(vec![kite, gift("mug", "Coffee mug", 10)]);
    let index = shop.open();
    apply(&index, vec![reprice(1, "mug", 11)]);
    assert_eq!(on_offer(&index.snapshot()), ["kite 50", "mug 11"]);

    let writer = shop.directory.lock().unwrap();
    assert_eq!(writer.change_rates(rates(80), &Silent).unwrap(), None);
    assert_eq!(writer.change_rates(rates(50), &Silent).unwrap(), Some(2));
    index.maintain().unwrap();
    assert_eq!(on_offer(&index.snapshot()), ["kite 80", "mug 11"]);
}
