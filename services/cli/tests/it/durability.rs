//! Nothing that was acknowledged is lost to a crash or a full disk.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::grpc::{gift, new_price, pricing};
use crate::support::{Client, Process, Run, Shop, assert_omits, uniform_catalog};

const PRODUCTS: usize = 100;
/// How many products are upserted, and how many of the feed's are repriced.
const CHANGED: u32 = 10;
/// The feed is older than every update.
const REINDEX: &str = "reindex catalog.csv --as-of 2020-01-01T00:00:00Z";

/// Sends updates whose prices only rise, so that a lost one shows as a price that is too low.
#[derive(Default)]
struct Updater {
    sent: u32,
    acknowledged: BTreeMap<String, u32>,
}

impl Updater {
    fn send(&mut self, client: &Client) -> Result<(), tonic::Status> {
        self.sent += 1;
        let (price, number, is_upsert) = (100 + self.sent, self.sent / 2 % CHANGED, self.sent.is_multiple_of(2));
        let id = format!("{}-{number}", if is_upsert { "live" } else { "gift" });
        if is_upsert {
            client.upsert(gift(&id, "Stunt Kite", price))?;
        } else {
            client.update(new_price(&id, pricing(price)))?;
        }
        self.acknowledged.insert(id, price);
        Ok(())
    }

    fn assert_nothing_lost(&self, client: &Client, kills: u32) {
        for (id, price) in &self.acknowledged {
            let served = client.price_of(id);
            assert!(served >= Some(f64::from(*price)), "after {kills} kills, {id} costs {served:?} and not {price}");
        }
    }
}

/// Set `GIFTGENIUS_TEST_KILLS` for a longer run.
#[test]
fn kills_during_reindex_and_live_updates_lose_nothing() {
    let kills: u32 = std::env::var("GIFTGENIUS_TEST_KILLS").map_or(6, |count| count.parse().unwrap());
    let (shop, mut random, mut updater) = (Shop::new(""), ChaCha8Rng::seed_from_u64(6), Updater::default());
    shop.write("catalog.csv", uniform_catalog(PRODUCTS, 10));
    let started = Instant::now();
    shop.command(REINDEX).succeeds();
    let reindex_time = started.elapsed();

    for round in 0..=kills {
        let server = shop.serve();
        let client = server.client();
        // A server that falls back to an earlier generation, or repairs one, says so.
        assert_omits(&server.process.log(), &["damaged", "rebuilding"]);
        assert!(client.price_of(&format!("gift-{}", PRODUCTS - 1)).is_some());
        updater.assert_nothing_lost(&client, round);
        if round == kills {
            break;
        }
        updater.send(&client).unwrap();
        let reindex = Process::start(&mut shop.command(REINDEX));
        thread::scope(|scope| {
            scope.spawn(|| {
                while updater.send(&client).is_ok() {
                    thread::sleep(Duration::from_millis(2));
                }
            });
            // Beside a busy server it takes longer, and some kills should come as it publishes or just after.
            thread::sleep(reindex_time.mul_f64(random.random_range(0.2..1.6)));
            drop(reindex);
            thread::sleep(Duration::from_millis(random.random_range(0..300)));
            drop(server);
        });
    }
    shop.command(REINDEX).succeeds();
}

#[cfg(unix)]
#[test]
fn a_full_disk_fails_the_write_while_reads_go_on() {
    use giftgenius_proto::{ErrorCode, v1};

    use crate::support::grpc::refusal;
    use crate::support::{assert_mentions, eventually};

    let shop = Shop::indexed("");
    let server = shop.serve_with_little_room();
    let client = server.client();
    client.upsert(gift("before", "Stunt Kite", 35)).unwrap();
    let mut large = gift("large", "Chess Clock", 25);
    large.texts[0].description = "word ".repeat(1_900);
    let failure = refusal(client.upsert_gifts(v1::UpsertGiftsRequest { gifts: vec![large; 4], update_time: None }));
    assert_eq!(failure.code, ErrorCode::ServiceUnavailable);
    assert_mentions(&failure.message, &["nothing was changed", "journal"]);

    client.upsert(gift("after", "Box Kite", 15)).unwrap();
    eventually("a change that fits still shows", || client.price_of("after").is_some());
    assert_eq!(client.gifts_for("chess", 100), ["chess"]);

    drop(server);
    let restarted = shop.serve();
    let client = restarted.client();
    assert_eq!(["before", "large", "after"].map(|id| client.price_of(id)), [Some(35.0), None, Some(15.0)]);
}
