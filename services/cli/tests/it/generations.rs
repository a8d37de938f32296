//! Publishing, following and rolling back generations.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use giftgenius_index::IndexDirectory;
use giftgenius_proto::ErrorCode;

use crate::support::grpc::{amount, gift, refusal, request};
use crate::support::{CATALOG, Run, Shop, assert_mentions, at_once, eventually, uniform_catalog};

/// Each kept generation's number, and whether it is current.
fn kept(shop: &Shop) -> Vec<(u64, bool)> {
    let listing = shop.command("generations").json();
    let generations = listing["generations"].as_array().unwrap();
    generations.iter().map(|one| (one["generation"].as_u64().unwrap(), one["current"] == true)).collect()
}

#[test]
fn a_server_follows_a_rollback_and_keeps_its_live_updates() {
    let shop = Shop::new("");
    shop.publish(&uniform_catalog(4, 10));
    assert_mentions(&shop.command("rollback").fails(), &["no earlier generation"]);
    shop.publish(&uniform_catalog(4, 20));
    let server = shop.serve();
    let client = server.client();
    client.upsert(gift("kite", "Stunt Kite", 35)).unwrap();

    assert_mentions(&shop.command("rollback 9").fails(), &["no generation 9"]);
    assert_eq!(shop.command("rollback").json()["generation"], 1);
    assert_eq!(kept(&shop), [(1, true), (2, false)]);
    eventually("the first generation is served", || client.shop().generation == 1);
    assert_eq!((client.price_of("gift-0"), client.price_of("kite")), (Some(10.0), Some(35.0)));
}

#[test]
fn twenty_swaps_under_load_fail_no_request_and_mix_no_answer() {
    const LAST: u32 = 21;
    let shop = Shop::new("");
    // Every price is the number of its generation.
    shop.publish(&uniform_catalog(4, 1));
    let server = shop.serve();
    let client = server.client();
    let ask = || {
        let answer = client.recommend_gifts(request(&["coffee", "chess", "yoga"], 100)).unwrap();
        let generation = answer.meta.as_ref().unwrap().generation;
        assert_eq!(answer.items.len(), 4, "{answer:?}");
        assert!(answer.items.iter().all(|item| amount(&item.price) == generation as f64), "{answer:?}");
        generation
    };
    let answered = thread::scope(|scope| {
        let publisher = scope.spawn(|| {
            for generation in 2..=LAST {
                shop.publish(&uniform_catalog(4, generation));
                eventually("the new generation is served", || ask() == i64::from(generation));
            }
        });
        at_once(3, |_| {
            let mut generations = Vec::new();
            while !publisher.is_finished() {
                generations.push(ask());
                thread::sleep(Duration::from_millis(10));
            }
            generations
        })
    });
    assert!(answered.iter().all(|generations| generations.is_sorted()), "an answer came from an older generation");
    assert!(answered.concat().into_iter().collect::<BTreeSet<_>>().len() > 10, "the load missed most swaps");
    assert_eq!(kept(&shop), [(19, false), (20, false), (21, true)]);
}

#[test]
fn a_damaged_new_generation_leaves_the_old_one_served() {
    let shop = Shop::new("");
    shop.publish(&uniform_catalog(4, 10));
    shop.publish(&uniform_catalog(4, 20));
    // The second is held back and damaged, so that the server meets it only in that state.
    let pointer = std::fs::read(shop.path("index/CURRENT")).unwrap();
    shop.command("rollback").succeeds();
    let stored = "index/generations/000002/catalog.packed";
    shop.write(stored, Vec::from_iter(std::fs::read(shop.path(stored)).unwrap().into_iter().rev()));
    let server = shop.serve();
    shop.write("index/CURRENT", pointer);

    assert_mentions(&server.process.wait_for_event("level", "ERROR").to_string(), &["catalog.packed", "damaged"]);
    assert_eq!(server.client().price_of("gift-0"), Some(10.0));
    let listing = shop.command("generations").json();
    assert!(listing["generations"][0]["damage"].is_null());
    assert_mentions(listing["generations"][1]["damage"].as_str().unwrap(), &["checksum"]);

    drop(server);
    let restarted = shop.serve();
    let client = restarted.client();
    assert_eq!(client.price_of("gift-0"), Some(10.0));
    shop.publish(&uniform_catalog(4, 30));
    eventually("a whole generation is followed again", || client.price_of("gift-0") == Some(30.0));
}

#[test]
fn a_second_writer_is_refused_until_the_first_is_done() {
    let shop = Shop::indexed("");
    let writer = IndexDirectory::new(shop.path("index")).lock().unwrap();
    for command in ["reindex catalog.csv", "rollback 1"] {
        assert_mentions(&shop.command(command).fails(), &["another reindex"]);
    }
    drop(writer);
    assert_eq!(kept(&shop), [(1, true)]);
    shop.publish(CATALOG);
}

#[test]
fn a_second_server_follows_the_first_and_refuses_changes() {
    let shop = Shop::indexed("");
    let (first, second) = (shop.serve(), shop.serve());
    let follower = second.client();
    assert_eq!(refusal(follower.upsert(gift("kite", "Stunt Kite", 1))).code, ErrorCode::ReadOnly);
    first.client().upsert(gift("kite", "Stunt Kite", 35)).unwrap();
    eventually("the follower has the update", || follower.price_of("kite") == Some(35.0));
}

#[test]
fn a_server_refreshes_its_feed_on_a_schedule_and_outlives_a_bad_one() {
    let shop = Shop::new("[refresh]\nfeeds = ['catalog.csv']\nevery_minutes = 0.01");
    let server = shop.serve();
    let client = server.client();
    assert_eq!(client.price_of("chess"), Some(45.0));

    shop.write("catalog.csv", "");
    assert_mentions(&server.process.wait_for_event("level", "ERROR").to_string(), &["refresh failed", "catalog.csv"]);
    assert_eq!(client.price_of("chess"), Some(45.0));

    shop.write("catalog.csv", CATALOG.replace("Chess Set,45", "Chess Set,39"));
    eventually("the new price is served", || client.price_of("chess") == Some(39.0));
}
