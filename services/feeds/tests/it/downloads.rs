//! Retries, credentials, `ETag` and paging.

use std::sync::mpsc::channel;
use std::time::Instant;

use giftgenius_feeds::KeptDownloads;
use giftgenius_http::Credential;

use crate::support::{Shop, assert_says, response, response_with, serve, serve_with_headers};

const FEED: &str = "id,title,price\n1,Mug,10\n";

fn page(handles: &[String]) -> String {
    let product = |handle| serde_json::json!({ "handle": handle, "title": "Gift", "variants": [{ "id": handle, "price": "10.00" }] });
    serde_json::json!({ "products": handles.iter().map(product).collect::<Vec<_>>() }).to_string()
}

#[test]
fn a_failure_that_may_pass_is_tried_again_no_sooner_than_the_server_asks() {
    let (sender, times) = channel();
    let cut_short = b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\nid,title,price\n".to_vec();
    let mut answers =
        [response_with(429, "Retry-After: 1.0", ""), response(503, ""), cut_short, response(200, FEED)].into_iter();
    let server = serve_with_headers(move |_, _| {
        sender.send(Instant::now()).unwrap();
        answers.next().unwrap()
    });
    assert_eq!(Shop::default().import(&[server]).unwrap().offers(), ["1: 10.00 USD"]);
    let times: Vec<Instant> = times.try_iter().collect();
    assert!((times[1] - times[0]).as_secs() >= 1);
}

#[test]
fn a_credential_goes_to_its_own_origin_and_to_no_other() {
    let elsewhere = serve_with_headers(|_, headers| response(if headers.contains("secret") { 400 } else { 200 }, FEED));
    let server = serve_with_headers(move |_, headers| match headers.contains("x-token: secret") {
        true => response_with(302, &format!("Location: {elsewhere}/file"), ""),
        false => response(401, ""),
    });
    let feeds = [server];
    assert_says(&Shop::default().import(&feeds).unwrap_err(), "HTTP 401; give its credential in feed.headers");
    let shop = Shop::with(|shop| shop.options.credentials.extend(Credential::new(&feeds[0], "X-Token: secret")));
    assert_eq!(shop.import(&feeds).unwrap().offers(), ["1: 10.00 USD"]);
    assert!(!format!("{:?}", shop.options).contains("secret"));
}

#[test]
fn an_unchanged_feed_is_not_sent_again() {
    let (sender, sent) = channel();
    let feeds = [serve_with_headers(move |_, headers| match headers.contains("if-none-match: \"7\"") {
        true => response(304, ""),
        false => sender.send(()).map(|()| response_with(200, "ETag: \"7\"", FEED)).unwrap(),
    })];
    let folder = tempfile::tempdir().unwrap();
    let kept = KeptDownloads(folder.path().join("downloads"));
    let shop = Shop::with(|shop| shop.options.downloads = Some(kept.clone()));
    for (wanted, downloads) in [(&feeds[..], 1), (&feeds[..], 0), (&[], 1)] {
        kept.keep_only(wanted);
        assert_eq!(shop.import(&feeds).unwrap().offers(), ["1: 10.00 USD"]);
        assert_eq!(sent.try_iter().count(), downloads);
    }
}

#[test]
fn shopifys_admin_api_is_paged_by_its_links() {
    let server = serve(|target| match target.split_once('?').unwrap().1 {
        "limit=250" => {
            let links = "Link: <?page_info=z>; rel=\"previous\", <?fields=a,b&page_info=y>; rel=\"next\"";
            response_with(200, links, page(&["mug".into()]))
        }
        "fields=a,b&page_info=y" => response(200, page(&["jug".into()])),
        _ => response(400, ""),
    });
    let catalog = Shop::default().import(&[format!("{server}/admin/api/2026-01/products.json")]).unwrap();
    assert_eq!(catalog.offers(), ["mug: 10.00 USD", "jug: 10.00 USD"]);
}

#[test]
fn a_storefront_that_stops_at_its_limit_is_no_smaller_catalog() {
    let storefront = |on_last_page: usize, after_it: u16| {
        let server = serve(move |target| match target.rsplit('=').next().unwrap().parse().unwrap() {
            101 => response(after_it, page(&[])),
            number => {
                let handles = ["a", "b"].map(|letter| format!("{letter}{number}"));
                response(200, page(&handles[..if number == 100 { on_last_page } else { 2 }]))
            }
        });
        Shop::default().import(&[format!("{server}/products.json")])
    };
    assert_says(&storefront(2, 400).unwrap_err(), "only its first 25,000 products");
    assert_says(&storefront(2, 200).unwrap_err(), "only its first 25,000 products");
    assert_eq!(storefront(1, 400).unwrap().gifts.len(), 199);
}
