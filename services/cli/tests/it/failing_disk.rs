//! Writes and syncs fail at random points, and nothing that was acknowledged is lost.

use std::collections::BTreeMap;
use std::process::Command;

use giftgenius_proto::v1;

use crate::support::grpc::{gift, order_of};
use crate::support::{Run, Shop, assert_omits, uniform_catalog};

const WRITES: u32 = 12;

/// Makes the command fail about one write or sync in so many, while the shop has a file named `failing`.
fn on_failing_disk<'c>(command: &'c mut Command, shop: &Shop, seed: u32, one_in: u32) -> &'c mut Command {
    command
        .env("LD_PRELOAD", shop.path("failing_disk.so"))
        .env("FAIL_UNDER", shop.path("").canonicalize().unwrap())
        .env("FAIL_WHILE", shop.path("failing"))
        .env("FAIL_SEED", (u64::from(seed) << 32).to_string())
        .env("FAIL_ONE_IN", one_in.to_string())
}

/// Set `GIFTGENIUS_TEST_ROUNDS` for a longer run.
#[test]
fn failed_writes_lose_no_order_update_or_generation() {
    let rounds: u32 = std::env::var("GIFTGENIUS_TEST_ROUNDS").map_or(3, |count| count.parse().unwrap());
    let shop = Shop::new("[orders]");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/failing_disk.c");
    Command::new("cc").args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(shop.path("failing_disk.so")).succeeds();
    shop.publish(&uniform_catalog(5, 1));
    let (mut orders, mut prices, mut failures) = (Vec::new(), BTreeMap::<String, u32>::new(), [0; 3]);
    let mut published = 1;
    for round in 1..=rounds + 1 {
        let server = on_failing_disk(&mut shop.serve_command(), &shop, round, 12).serving();
        let client = server.client();
        assert_omits(&server.process.log(), &["damaged", "rebuilding"]);
        for order_id in orders.drain(..) {
            client.get_order(v1::GetOrderRequest { order_id }).unwrap_or_else(|lost| panic!("round {round}: {lost}"));
        }
        // Prices only rise, and a change that was refused may have been stored all the same.
        for (id, price) in prices.iter().map(|(id, price)| (id.as_str(), price)).chain([("gift-4", &published)]) {
            assert!(client.price_of(id) >= Some(f64::from(*price)), "round {round}: {id} lost its price of {price}");
        }
        if round > rounds {
            break;
        }

        shop.write("failing", "");
        for step in 0..=WRITES {
            if step == WRITES {
                shop.write("catalog.csv", uniform_catalog(5, round + 1));
                let mut reindex = shop.command("reindex catalog.csv");
                match on_failing_disk(&mut reindex, &shop, round, 50).output().unwrap().status.code() {
                    Some(0) => published = round + 1,
                    Some(1) => failures[2] += 1,
                    other => panic!("round {round}: reindex ended with {other:?}"),
                }
                std::fs::remove_file(shop.path("failing")).unwrap();
            }
            let (id, price) = (format!("live-{}", step % 4), round * 100 + step);
            let (ordered, upserted) =
                (client.create_gift_order(order_of("gift-0", 1)), client.upsert(gift(&id, "Kite", price)));
            assert!(step < WRITES || (ordered.is_ok() && upserted.is_ok()), "round {round}: {ordered:?} {upserted:?}");
            failures[0] += u32::from(ordered.is_err());
            failures[1] += u32::from(upserted.is_err());
            orders.extend(ordered.map(|answer| answer.order.unwrap().id));
            prices.extend(upserted.map(|()| (id, price)));
        }
    }
    shop.command("reindex catalog.csv").succeeds();
    assert!(failures.iter().all(|count| *count > 0), "too little failed: {failures:?}");
    println!("failed orders, updates and publishings: {failures:?}");
}
