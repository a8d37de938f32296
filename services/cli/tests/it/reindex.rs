//! What `reindex` reports, and what it refuses.

use serde_json::Value;

use crate::support::{CATALOG, Run, Shop, assert_mentions, item_ids, uniform_catalog};

fn generation_count(shop: &Shop) -> usize {
    shop.command("generations").json()["generations"].as_array().unwrap().len()
}

#[test]
fn bad_rows_are_skipped_and_reported_with_file_line_and_cause() {
    let shop = Shop::new("");
    shop.write("catalog.csv", format!("{CATALOG}free,,Sticker,0,USD,,,,\nnameless,,,9,USD,,,,\n"));
    let report = shop.command("reindex catalog.csv").json();
    assert_eq!(
        ["products", "variants", "indexed", "skipped"].map(|count| report[count].as_u64().unwrap()),
        [9, 11, 7, 2]
    );
    let problems: &[Value] = report["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 2, "{report}");
    for (id, line, cause) in [("free", 11, "price"), ("nameless", 12, "title")] {
        let problem = problems.iter().find(|problem| problem["id"] == id).unwrap();
        assert_eq!(problem["file"], "catalog.csv");
        assert_eq!(problem["line"], line);
        assert_mentions(problem["message"].as_str().unwrap(), &[cause]);
    }

    let text = shop.command("reindex catalog.csv").succeeds();
    assert_mentions(&text, &["7 indexed", "2 skipped", "catalog.csv, line 11, free", "Published generation 2"]);
}

#[test]
fn a_refused_feed_is_named_and_leaves_the_index_as_it_was() {
    let shop = Shop::indexed("");
    let feeds: [(&str, &[u8], &str); 4] = [
        ("empty.csv", b"", "empty"),
        ("unpriced.csv", b"id,title,price,currency\na,Mug,0,USD\n", "price"),
        ("bare.csv", b"id,title,price\na,Mug,5\n", "--currency"),
        ("legacy.csv", b"id,title,price,currency\na,\xd7\xe0\xf8\xea\xe0,5,USD\n", "--encoding"),
    ];
    for (file, content, cause) in feeds {
        shop.write(file, content);
        assert_mentions(&shop.command("reindex --force").arg(file).fails(), &[file, cause]);
    }
    assert_mentions(&shop.command("reindex catalog.csv absent.csv").fails(), &["absent.csv"]);
    assert_mentions(&shop.command("reindex catalog.csv --as-of 2999-01-01").fails(), &["--as-of", "future"]);

    assert_eq!(generation_count(&shop), 1);
    assert_eq!(item_ids(&shop.command("recommend --segment chess").json()), ["chess"]);
}

#[test]
fn a_catalog_that_shrinks_by_more_than_half_needs_force() {
    let shop = Shop::indexed("");
    shop.write("few.csv", uniform_catalog(3, 10));
    assert_mentions(&shop.command("reindex few.csv").fails(), &["few.csv", "3 products", "--force"]);
    assert_eq!(generation_count(&shop), 1);
    assert_eq!(shop.command("reindex few.csv --force").json()["generation"], 2);
}

#[test]
fn a_dry_run_shows_products_as_understood_and_writes_nothing() {
    let shop = Shop::new("");
    shop.write("own.csv", "Code,Label,Asking\nk1,Wooden Chess Set,45\n");
    let flags = "--dry-run --currency EUR --map id=Code --map title=Label --map price=Asking";
    let text = shop.command(&format!("reindex own.csv {flags}")).succeeds();
    assert_mentions(&text, &["k1  Wooden Chess Set", "segments ", "chess", "EUR", "nothing was published"]);
    assert!(!shop.path("index").exists());
}
