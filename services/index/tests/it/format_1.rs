//! `format-1/` is a directory that the first release wrote, without its derived files. Every later release must open
//! it whole, so it is never written again.

use std::fs;
use std::path::Path;

use giftgenius_catalog::Language;
use giftgenius_index::{Matcher, Query};
use serde_json::Value;

use crate::support::{Shop, apply, files_under, hour, on_offer, rates, reprice};

fn shop() -> Shop {
    let (shop, fixture) = (Shop::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/format-1"));
    for file in files_under(&fixture) {
        let copy = shop.directory.root().join(file.strip_prefix(&fixture).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(&file, &copy).unwrap();
    }
    shop
}

/// Whether all that was written is still there. Fields may have been added since.
fn keeps(read: &Value, written: &Value) -> bool {
    match (read, written) {
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(name, field)| keeps(&read[name], field)),
        (Value::Array(read), Value::Array(written)) => {
            read.len() == written.len() && read.iter().zip(written).all(|(read, written)| keeps(read, written))
        }
        _ => read == written,
    }
}

#[test]
fn every_field_of_its_catalog_is_read() {
    let shop = shop();
    fs::remove_file(shop.path("journal")).unwrap();
    let snapshot = shop.open().snapshot();
    let recipe = &snapshot.manifest().recipe;
    assert_eq!((recipe.as_of, &recipe.rates, snapshot.product_count()), (hour(0), &rates(80), 6));
    assert_eq!(recipe.feeds, ["feed.jsonl"]);
    for line in fs::read_to_string(shop.path("generations/000001/catalog.jsonl")).unwrap().lines() {
        let written: Value = serde_json::from_str(line).unwrap();
        let gift = snapshot.gift(snapshot.locate(written["id"].as_str().unwrap()).unwrap()).unwrap();
        let read = serde_json::to_string(&gift).unwrap();
        assert!(keeps(&serde_json::from_str::<Value>(&read).unwrap(), &written), "{line} became {read}");
    }
}

#[test]
fn every_kind_of_update_in_its_journal_is_applied() {
    let shop = shop();
    let index = shop.open();
    let snapshot = index.snapshot();
    assert_eq!(on_offer(&snapshot), ["ball 20", "course 40", "kite 18", "mug 14", "scarf 30", "teapot 22.5"]);
    let kite = index.latest("kite-red").unwrap().unwrap();
    assert_eq!((kite.title(Language::of_code("az").unwrap()), kite.variants[0].stock), ("Çərpələng", Some(6)));
    assert_eq!(index.latest("teapot").unwrap().unwrap().variants[0].list_price, Some(32.into()));
    let asks = vec![Matcher::Interest(snapshot.taxonomy().interest_by_id("chess").unwrap())];
    assert_eq!(snapshot.search(&Query { asks, ..Query::default() }).unwrap().total, 1, "it is tagged again");
}

#[test]
fn it_takes_further_updates_and_feeds() {
    let shop = shop();
    apply(&shop.open(), vec![reprice(100, "course", 35)]);
    assert_eq!(shop.on_offer(), ["ball 20", "course 35", "kite 18", "mug 14", "scarf 30", "teapot 22.5"]);
    assert_eq!(shop.publish(1, Vec::new()), 2);
    assert_eq!(shop.on_offer(), ["kite 18"]);
}
