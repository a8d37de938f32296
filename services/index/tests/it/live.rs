//! Live updates: how they show, and how they are ordered against feeds and each other.

use std::sync::Arc;
use std::time::Duration;

use giftgenius_catalog::{Gift, Sale, Variant};
use giftgenius_index::{IndexError, LiveIndex, Matcher, Query, Role};
use giftgenius_taxonomy::Taxonomy;
use jiff::{SignedDuration, Timestamp};

use crate::support::{
    Shop, THREE_OFFERS, apply, delete, dollars, gift, on_offer, reprice, restock, three_gifts, upsert,
};

#[test]
fn each_kind_of_update_shows_and_outlasts_a_restart() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    let before = index.snapshot();
    let kite = gift("kite", "Kite", 15);
    apply(&index, vec![upsert(1, kite), delete(1, "ball"), restock(1, "chess", 0), reprice(1, "mug", 12)]);

    assert_eq!(on_offer(&index.snapshot()), ["kite 15", "mug 12"]);
    assert!(index.snapshot().locate("chess").is_some(), "a sold-out product is still known");
    assert!(index.snapshot().locate("ball").is_none());
    assert_eq!(on_offer(&before), THREE_OFFERS, "a snapshot never changes");
    drop(index);
    assert_eq!(shop.on_offer(), ["kite 15", "mug 12"]);
}

#[test]
fn an_upsert_is_tagged_by_its_new_text() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    let count = |id: &str| {
        let asks = vec![Matcher::Interest(Taxonomy::built_in().interest_by_id(id).unwrap())];
        index.snapshot().search(&Query { asks, ..Query::default() }).unwrap().total
    };
    assert_eq!((count("coffee"), count("chess")), (1, 1));
    apply(&index, vec![upsert(1, gift("chess", "Espresso machine", 30))]);
    assert_eq!((count("coffee"), count("chess")), (2, 0));
}

#[test]
fn an_acknowledged_update_can_be_read_before_searches_show_it() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    let kite = Gift { variants: vec![Variant::new("kite-red", dollars(15))], ..gift("kite", "Kite", 15) };
    index.submit(vec![upsert(1, kite.clone()), delete(1, "ball")]).unwrap();
    for _ in 0..2 {
        assert_eq!(index.latest("kite").unwrap().as_ref(), Some(&kite));
        assert_eq!(index.latest("kite-red").unwrap().as_ref(), Some(&kite));
        assert_eq!(index.latest("ball").unwrap(), None);
        index.show_updates().unwrap();
    }
}

#[test]
fn a_products_id_wins_over_a_variants() {
    let boxed = Gift { variants: vec![Variant::new("mug", dollars(5))], ..gift("box", "Box", 5) };
    let shop = Shop::of([vec![boxed], three_gifts()].concat());
    let index = shop.open();
    let owner = || index.snapshot().gift(index.snapshot().locate("mug").unwrap()).unwrap().id.0;
    assert_eq!(owner(), "mug");
    apply(&index, vec![reprice(1, "mug", 11)]);
    assert_eq!(owner(), "mug");
    apply(&index, vec![delete(2, "mug")]);
    assert_eq!(owner(), "box");
}

#[test]
fn a_shop_can_start_with_no_products() {
    let shop = Shop::of(Vec::new());
    let index = shop.open();
    assert!(on_offer(&index.snapshot()).is_empty());
    apply(&index, three_gifts().into_iter().map(|gift| upsert(1, gift)).collect());
    assert_eq!(on_offer(&index.snapshot()), THREE_OFFERS);
}

#[test]
fn updates_count_in_order_of_their_time_and_not_of_their_arrival() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    apply(&index, vec![reprice(5, "mug", 15), delete(5, "ball"), reprice(5, "kite", 8)]);
    let (ball, kite) = (gift("ball", "Soccer ball", 21), gift("kite", "Kite", 9));
    apply(&index, vec![reprice(3, "mug", 13), upsert(3, ball), upsert(3, kite)]);
    apply(&index, vec![reprice(4, "chess", 31), reprice(4, "chess", 32)]);

    assert_eq!(on_offer(&index.snapshot()), ["chess 32", "kite 8", "mug 15"]);
    drop(index);
    assert_eq!(shop.on_offer(), ["chess 32", "kite 8", "mug 15"]);
}

#[test]
fn a_new_feed_replaces_only_the_updates_that_are_older_than_it() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    apply(&index, vec![reprice(1, "mug", 11), upsert(1, gift("kite", "Kite", 15))]);
    apply(&index, vec![delete(3, "ball"), reprice(3, "chess", 33)]);

    shop.publish(2, three_gifts());
    index.maintain().unwrap();
    assert_eq!(index.snapshot().generation(), 2);
    assert_eq!(on_offer(&index.snapshot()), ["chess 33", "mug 10"]);

    apply(&index, vec![delete(1, "mug")]);
    assert_eq!(on_offer(&index.snapshot()), ["chess 33", "mug 10"], "the feed is newer than that deletion");

    shop.publish(4, three_gifts());
    index.maintain().unwrap();
    assert_eq!(on_offer(&index.snapshot()), THREE_OFFERS);
}

#[test]
fn a_rollback_brings_back_the_updates_that_are_newer_than_its_feed() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    apply(&index, vec![reprice(1, "mug", 11), delete(1, "ball")]);
    shop.publish(2, vec![gift("mug", "Coffee mug", 99), gift("chess", "Chess set", 99)]);
    index.maintain().unwrap();
    apply(&index, vec![reprice(3, "chess", 33)]);
    assert_eq!(on_offer(&index.snapshot()), ["chess 33", "mug 99"]);

    assert_eq!(shop.directory.lock().unwrap().roll_back(None).unwrap(), 1);
    index.maintain().unwrap();
    assert_eq!(on_offer(&index.snapshot()), ["chess 33", "mug 11"]);
    drop(index);
    assert_eq!(shop.on_offer(), ["chess 33", "mug 11"]);
}

#[test]
fn folding_the_overlay_changes_no_answer() {
    let shop = Shop::of(three_gifts());
    let index = shop.open();
    let mut folds = 0;
    for round in 1..=12 {
        let kite = gift(&format!("kite-{}", round % 5), "Kite", round);
        apply(&index, vec![upsert(round, kite), reprice(round, "mug", round), delete(round, "kite-3")]);
        let before = index.snapshot();
        index.maintain().unwrap();
        folds += usize::from(!Arc::ptr_eq(&before, &index.snapshot()));
        assert_eq!(on_offer(&index.snapshot()), on_offer(&before));
    }
    assert!(folds > 0);
    let last = ["ball 20", "chess 30", "kite-0 10", "kite-1 11", "kite-2 12", "kite-4 9", "mug 12"];
    assert_eq!(on_offer(&index.snapshot()), last);
}

#[test]
fn sales_start_and_end_in_a_running_index() {
    let shop = Shop::of(three_gifts());
    let turn = Timestamp::now() + SignedDuration::from_secs(2);
    let on_sale = |id: &str, starts: Option<Timestamp>, ends: Option<Timestamp>| {
        let mut kite = gift(id, "Kite", 20);
        kite.variants[0].sale = Some(Sale { price: dollars(5).amount, starts, ends });
        kite
    };
    shop.publish(1, vec![on_sale("fed-ends", None, Some(turn)), on_sale("fed-starts", Some(turn), None)]);
    let index = shop.open();
    let live = [on_sale("live-ends", None, Some(turn)), on_sale("live-starts", Some(turn), None)];
    apply(&index, live.map(|gift| upsert(2, gift)).into());
    // A slow machine may be past the turn already.
    if index.snapshot().priced_at() < turn {
        assert_eq!(on_offer(&index.snapshot()), ["fed-ends 5", "fed-starts 20", "live-ends 5", "live-starts 20"]);
    }

    while Timestamp::now() < turn + SignedDuration::from_millis(1) {
        std::thread::sleep(Duration::from_millis(20));
    }
    index.show_updates().unwrap();
    let after = ["fed-ends 20", "fed-starts 5", "live-ends 20", "live-starts 5"];
    assert_eq!(on_offer(&index.snapshot()), after);
    drop(index);
    assert_eq!(shop.on_offer(), after);
}

#[test]
fn a_second_server_follows_the_owner_and_refuses_updates() {
    let shop = Shop::of(three_gifts());
    let (owner, second) = (shop.open(), shop.open());
    assert_eq!((owner.role(), second.role()), (Role::Owner, Role::Follower));
    assert!(matches!(second.submit(vec![delete(1, "mug")]), Err(IndexError::ReadOnly)));

    owner.submit(vec![delete(1, "ball")]).unwrap();
    second.show_updates().unwrap();
    assert_eq!(on_offer(&second.snapshot()), ["chess 30", "mug 10"]);
    drop(owner);
    assert_eq!(LiveIndex::open(shop.directory.clone(), Role::Follower).unwrap().role(), Role::Follower);
    assert_eq!(shop.open().role(), Role::Owner);
}

#[test]
fn an_index_that_is_kept_fresh_shows_updates_and_generations_by_itself() {
    let shop = Shop::of(three_gifts());
    let index = Arc::new(shop.open());
    index.keep_fresh();
    index.submit(vec![reprice(2, "mug", 12)]).unwrap();
    shop.publish(1, vec![gift("mug", "Coffee mug", 10), gift("kite", "Kite", 15)]);
    let shows_both = (0..3_000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        on_offer(&index.snapshot()) == ["kite 15", "mug 12"]
    });
    assert!(shows_both, "{:?}", on_offer(&index.snapshot()));
}
