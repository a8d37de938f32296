//! No input makes a reader panic, and whatever is read makes sense.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::samples;
use crate::support::Shop;

/// Pieces that mean something to some reader, separated by spaces.
const PIECES: &str = "\" , ; \t \n \r | < > </ /> & &# &amp; <![CDATA[ ]]> <!-- <p> { } [ ] : null \\ - + . / 0 1 13 \
    1,299 1e999 99999999999999999999999999999999 9999-12-31 2030-02-30 T25:00 $ € USD İ ї \u{a0} \u{feff} \0 months";

fn piece(choice: usize) -> &'static str {
    PIECES.split(' ').nth(choice % PIECES.split(' ').count()).unwrap()
}

fn check<S: Strategy>(cases: u32, strategy: S, feed: impl Fn(S::Value) -> Vec<u8>) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |value| {
        let Ok(catalog) = Shop::default().read(feed(value)) else { return Ok(()) };
        assert_eq!(catalog.report.indexed, catalog.gifts.len() as u64);
        assert!(catalog.report.skipped == 0 || !catalog.report.problems.is_empty());
        for gift in &catalog.gifts {
            assert!(!gift.id.0.is_empty() && !gift.variants.is_empty());
            assert!(gift.texts.iter().any(|text| !text.title.is_empty()));
            assert!(gift.variants.iter().all(|variant| variant.price.amount > rust_decimal::Decimal::ZERO));
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn random_bytes_after_each_formats_opening() {
    let openings: [&[u8]; 8] = [
        b"",
        b"\x1f\x8b\x08",
        b"PK\x03\x04",
        b"\xff\xfe",
        b"<rss><item>",
        b"<yml_catalog>",
        b"[{",
        b"id,title,price\n",
    ];
    for opening in openings {
        check(48, vec(any::<u8>(), 0..200), |bytes| [opening, bytes.as_slice()].concat());
    }
}

#[test]
fn mutated_samples() {
    for (name, ..) in samples::SAMPLES {
        let sample = samples::bytes(name);
        check(96, vec((any::<usize>(), 0..12_usize, any::<usize>()), 1..5), |edits| {
            let mut bytes = sample.clone();
            for (place, removed, choice) in edits {
                let start = place % bytes.len();
                let end = bytes.len().min(start + removed);
                bytes = [&bytes[..start], piece(choice).as_bytes(), &bytes[end..]].concat();
            }
            bytes
        });
    }
}

#[test]
fn odd_values_in_each_field() {
    let fields = "title description price list_price sale_price sale_starts sale_ends sale_period currency category \
        url image options in_stock stock lead_days min_age max_age ages gender boost";
    for field in fields.split(' ') {
        check(48, vec(any::<usize>(), 1..6), |choices| {
            let mut product = serde_json::json!({ "id": "1", "title": "Mug", "price": "10.50", "sale_price": "8" });
            product[field] = choices.into_iter().map(piece).collect::<String>().into();
            product.to_string().into_bytes()
        });
    }
}
