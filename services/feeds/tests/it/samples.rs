//! A small sample of each format gives the gifts in the `.expected` file beside it.

use std::path::Path;

use giftgenius_catalog::Gift;

use crate::support::{Shop, read};

/// Each sample with its format, and the products and variants that it holds, skipped ones too.
pub(crate) const SAMPLES: [(&str, &str, u64, u64); 15] = [
    ("acp.jsonl", "Agentic Commerce Protocol", 3, 4),
    ("google-atom.xml", "Google Merchant XML", 3, 4),
    ("google-rss.xml", "Google Merchant XML", 3, 4),
    ("google.tsv", "Google Merchant table", 3, 4),
    ("meta.csv", "Meta catalog", 4, 5),
    ("native.csv", "table", 4, 5),
    ("native.jsonl", "JSON", 4, 5),
    ("shopify-new.csv", "Shopify CSV", 4, 5),
    ("shopify.csv", "Shopify CSV", 4, 5),
    ("shopify.json", "Shopify JSON", 4, 5),
    ("table-az.csv", "table", 3, 3),
    ("table-uk.csv", "table", 3, 3),
    ("table.xlsx", "table", 3, 4),
    ("woocommerce.csv", "WooCommerce CSV", 4, 5),
    ("yml.xml", "YML", 3, 4),
];

/// The samples whose names end in one of these ways.
pub(crate) fn names(endings: &[&str]) -> Vec<&'static str> {
    SAMPLES.iter().map(|sample| sample.0).filter(|name| endings.iter().any(|end| name.ends_with(*end))).collect()
}

pub(crate) fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/samples").join(name)).unwrap()
}

pub(crate) fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

pub(crate) fn expected(name: &str) -> Vec<Gift> {
    text(&format!("{name}.expected")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Checks that a sample, written in another way, still gives its gifts.
#[track_caller]
pub(crate) fn assert_same_catalog(name: &str, way: &str, bytes: impl AsRef<[u8]>) {
    assert_eq!(Shop::default().read(bytes).map(|catalog| catalog.gifts), Ok(expected(name)), "{name}, {way}");
}

#[test]
fn each_sample_gives_its_gifts() {
    for (name, ..) in SAMPLES {
        assert_same_catalog(name, "as it is", bytes(name));
    }
}

#[test]
fn each_sample_is_recognised_and_counted() {
    for (name, format, products, variants) in SAMPLES {
        let report = read(bytes(name)).report;
        assert_eq!((report.feeds[0].format, report.products, report.variants), (format, products, variants), "{name}");
        assert_eq!(report.indexed + report.skipped, products, "{name}");
        assert_eq!(report.problems.len() as u64, report.skipped, "{name}: {:?}", report.problems);
        assert!(report.warnings.is_empty(), "{name}: {:?}", report.warnings);
    }
}
