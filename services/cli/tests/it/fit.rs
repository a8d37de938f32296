//! `fit`, on two small labelled shops.

use serde_json::json;

use crate::support::{Run, Shop, assert_mentions};

/// Shops whose labels say that mugs suit coffee lovers, and grinders do not.
fn labelled_shops() -> Shop {
    let shop = Shop::new("");
    for folder in ["one", "two"] {
        std::fs::create_dir(shop.path(folder)).unwrap();
        let (mut catalog, mut labels) = (String::new(), String::new());
        for id in 0..60 {
            let (title, grade) = [("Coffee Grinder", 0), ("Coffee Mug", 2), ("Chess Set", 0)][id % 3];
            let (id, ages) = (id.to_string(), [16, 99]);
            catalog += &format!("{}\n", json!({ "id": id, "title": title, "price": 9, "currency": "USD" }));
            labels += &format!("{}\n", json!({ "id": id, "gift": 2, "ages": ages, "interests": { "coffee": grade } }));
        }
        shop.write(&format!("{folder}/catalog.jsonl"), catalog);
        shop.write(&format!("{folder}/labels.jsonl"), labels);
    }
    shop
}

#[test]
fn fitted_weights_follow_the_labels_and_serve_as_a_shops_taxonomy() {
    let shop = labelled_shops();
    let report = shop.command("fit one two --out weights.toml").succeeds();
    let all = report.lines().find(|line| line.trim_start().starts_with("all")).unwrap();
    assert_eq!(all.split_whitespace().skip(2).take(2).collect::<Vec<_>>(), ["1.000", "1.000"], "{report}");

    let suits_coffee = |id: &str| {
        shop.command("reindex one/catalog.jsonl").succeeds();
        let told = shop.command(&format!("explain {id}")).json();
        told["segments"].as_array().unwrap().iter().any(|segment| segment[0] == "coffee")
    };
    assert!(suits_coffee("0"));
    shop.write("giftgenius.toml", "[catalog]\ntaxonomy = \"weights.toml\"");
    assert_eq!((suits_coffee("0"), suits_coffee("1")), (false, true));
}

#[test]
fn a_bad_label_is_named_with_its_line() {
    let shop = labelled_shops();
    assert_mentions(&shop.command("fit one").fails(), &["two shops"]);
    shop.write("two/labels.jsonl", "\n{\"id\": \"1\", \"gift\": 3, \"ages\": [1, 2]}");
    assert_mentions(&shop.command("fit one two").fails(), &["labels.jsonl, line 2", "0, 1 or 2"]);
}
