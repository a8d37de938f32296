//! Several feeds in one import, and feeds behind URLs.

use giftgenius_feeds::Cause;

use crate::samples;
use crate::support::{Shop, assert_says, file, gzip, path_of, response, serve};

fn page(handle: &str) -> Vec<u8> {
    let variant = serde_json::json!({ "id": format!("{handle}-1"), "price": "10.00" });
    let product = serde_json::json!({ "handle": handle, "title": "Gift", "variants": [variant] });
    response(200, serde_json::json!({ "products": [product] }).to_string())
}

#[test]
fn several_feeds_are_one_catalog_in_which_the_first_id_wins() {
    let table = file("id,title,price\nkite,Kite,5\n");
    let xml = file(samples::bytes("google-rss.xml"));
    let catalog = Shop::default().import(&[path_of(&table), path_of(&xml)]).unwrap();
    let ids: Vec<&str> = catalog.gifts.iter().map(|gift| gift.id.0.as_str()).collect();
    assert_eq!(ids, ["kite", "boots", "0450"]);
    assert_eq!(catalog.offers()[0], "kite: 5.00 USD");
    assert_eq!(catalog.problems(), [(42, Cause::DuplicateId)]);
    assert_eq!(catalog.report.problems[0].file, path_of(&xml));
}

#[test]
fn each_feed_has_its_own_decimal_mark() {
    let commas = file("id;title;price\n1;Mug;1.299\n2;Jug;2,50\n");
    let points = file("id;title;price\n3;Cup;1,299\n4;Pot;2.50\n");
    let catalog = Shop::default().import(&[path_of(&commas), path_of(&points)]).unwrap();
    assert_eq!(catalog.offers(), ["1: 1299.00 USD", "2: 2.50 USD", "3: 1299.00 USD", "4: 2.50 USD"]);
}

#[test]
fn one_useless_feed_stops_the_import() {
    let (good, bad) = (file("id,title,price\n1,Mug,10\n"), file("id,title,price\n2,Jug,0\n"));
    let message = Shop::default().import(&[path_of(&good), path_of(&bad)]).unwrap_err();
    assert_says(&message, &format!("{}: it holds no usable product", path_of(&bad)));
}

#[test]
fn a_url_is_read_like_a_file_and_reported_without_its_token() {
    let server = serve(|target| match target {
        "/feed?token=secret" => b"HTTP/1.1 302 Found\r\nLocation: /feed.gz\r\nContent-Length: 0\r\n\
            Connection: close\r\n\r\n"
            .to_vec(),
        _ => response(200, gzip(samples::bytes("yml.xml"))),
    });
    let catalog = Shop::default().import(&[format!("{server}/feed?token=secret")]).unwrap();
    assert_eq!(catalog.gifts, samples::expected("yml.xml"));
    assert_eq!(catalog.report.feeds[0].file, format!("{server}/feed"));
}

#[test]
fn a_failed_download_is_named() {
    let server = serve(|target| match target {
        "/cut" => b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\nid,title,price\n1,Mug,10\n".to_vec(),
        "/huge" => b"HTTP/1.1 200 OK\r\nContent-Length: 9000000000\r\n\r\n".to_vec(),
        "/password" => response(200, "<!doctype html><p>Opening soon</p>"),
        _ => response(503, "id,title,price\n1,Mug,10\n"),
    });
    for (path, words) in
        [("/cut", "cut short"), ("/huge", "limit of 4 GB"), ("/password", "a web page"), ("/down", "HTTP 503")]
    {
        assert_says(&Shop::default().import(&[format!("{server}{path}")]).unwrap_err(), words);
    }
}

#[test]
fn a_shopify_shop_is_read_page_by_page() {
    let server = serve(|target| match target {
        "/products.json?limit=250&page=1" => page("mug"),
        "/products.json?limit=250&page=2" => page("jug"),
        "/products.json?limit=250&page=3" => response(200, "{\"products\":[]}"),
        _ => response(404, ""),
    });
    let catalog = Shop::default().import(&[format!("{server}/products.json?limit=5")]).unwrap();
    assert_eq!(catalog.offers(), ["mug-1: 10.00 USD", "jug-1: 10.00 USD"]);
    assert_eq!(catalog.gifts[1].url, Some(format!("{server}/products/jug")));
}

#[test]
fn a_failed_page_fails_the_whole_feed() {
    let server = serve(|target| if target.ends_with("page=1") { page("mug") } else { response(429, "") });
    assert_says(&Shop::default().import(&[format!("{server}/products.json")]).unwrap_err(), "HTTP 429");
}

#[test]
fn a_plain_file_named_products_json_is_read_once() {
    let server = serve(|_| page("mug"));
    let catalog = Shop::default().import(&[format!("{server}/products.json")]).unwrap();
    assert_eq!((catalog.report.variants, catalog.report.problems.len()), (1, 0));
}
