//! An index in S3, with one owner and several replicas.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use giftgenius_proto::{ErrorCode, v1};
use object_store::aws::AmazonS3Builder;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt};
use rand::SeedableRng;
use rand::distr::{Alphanumeric, SampleString};
use rand_chacha::ChaCha8Rng;
use sqlx::{AnyConnection, Connection, Executor};

use crate::orders::assert_a_hundred_make_one;
use crate::support::grpc::{amount, block_on, gift, hidden, new_stock, order_of, refusal, request};
use crate::support::model::{Model, OBSCURE};
use crate::support::{
    Client, Process, Proxy, Receiver, Run, Server, Shop, assert_mentions, assert_omits, eventually, uniform_catalog,
};

const LAG: &str = "giftgenius_replica_lag_seconds";

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set; see .ci/services"))
}

/// Not seeded, since the services outlive a run of the tests.
fn unique_name() -> String {
    format!("test-{:016x}", rand::random::<u64>())
}

fn execute(database: &str, statements: &str) {
    sqlx::any::install_default_drivers();
    block_on(async { AnyConnection::connect(database).await?.execute(statements).await }).unwrap();
}

/// The URL and the name of an empty PostgreSQL database.
fn new_database() -> (String, String) {
    let (shared, name) = (variable("GIFTGENIUS_TEST_POSTGRES"), unique_name().replace('-', "_"));
    execute(&shared, &format!("CREATE DATABASE {name}"));
    (format!("{}/{name}", shared.rsplit_once('/').unwrap().0), name)
}

/// A shop whose index has a prefix of its own in the bucket.
struct Fleet {
    shop: Shop,
    index: String,
}

impl Fleet {
    fn new(settings: &str) -> Self {
        // Without these, the S3 client would look for a real cloud and its credentials.
        for name in ["AWS_ENDPOINT", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"] {
            variable(name);
        }
        Self { shop: Shop::new(settings), index: format!("{}/{}", variable("GIFTGENIUS_TEST_S3"), unique_name()) }
    }

    fn indexed(settings: &str) -> Self {
        let fleet = Self::new(settings);
        fleet.command("reindex catalog.csv").succeeds();
        fleet
    }

    /// Each process starts with an empty disk, as on a machine of its own.
    fn on_new_machine(&self, mut command: Command) -> Command {
        command.arg("--index").arg(&self.index).env("GIFTGENIUS_STORAGE_CACHE", self.shop.path(&unique_name()));
        command
    }

    /// The objects under the index's prefix.
    fn objects(&self) -> impl ObjectStore {
        let bucket = AmazonS3Builder::from_env().with_url(variable("GIFTGENIUS_TEST_S3")).build().unwrap();
        PrefixStore::new(bucket, self.index.rsplit('/').next().unwrap())
    }

    fn command(&self, arguments: &str) -> Command {
        self.on_new_machine(self.shop.command(arguments))
    }

    fn owner(&self) -> Command {
        self.on_new_machine(self.shop.serve_command())
    }

    fn replica(&self) -> Command {
        let mut command = self.owner();
        command.arg("--replica");
        command
    }
}

fn answer(client: &Client) -> v1::RecommendGiftsResponse {
    let mut answer = client.recommend_gifts(request(&["coffee", "chess", "yoga"], 100)).unwrap();
    answer.meta.as_mut().unwrap().answer_id.clear();
    answer
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn replicas_answer_alike_follow_updates_and_refuse_their_own() {
    let fleet = Fleet::indexed("");
    let servers = [fleet.owner().serving(), fleet.replica().serving(), fleet.replica().serving()];
    let [owner, replicas @ ..] = servers.each_ref().map(Server::client);
    for replica in &replicas {
        assert_eq!(answer(replica), answer(&owner));
        assert_eq!(replica.update(new_stock("press", 0)).unwrap_err().code(), tonic::Code::FailedPrecondition);
    }

    owner.update(new_stock("grinder", 0)).unwrap();
    let acknowledged = Instant::now();
    eventually("the replicas follow", || replicas.iter().all(|one| one.gifts_for("coffee", 100) == ["press"]));
    assert!(acknowledged.elapsed() < Duration::from_secs(5), "following took {:?}", acknowledged.elapsed());
    assert_eq!(answer(&replicas[0]), answer(&replicas[1]));

    let newcomer = fleet.replica().serving();
    assert_eq!(answer(&newcomer.client()), answer(&replicas[0]));
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn a_replica_follows_a_new_generation_and_a_rollback() {
    let fleet = Fleet::indexed("");
    let replica = fleet.replica().serving();
    let client = replica.client();
    fleet.shop.write("next.csv", uniform_catalog(8, 20));
    assert_eq!(fleet.command("reindex next.csv").json()["generation"], 2);
    eventually("the new generation is served", || client.price_of("gift-0") == Some(20.0));

    assert_eq!(fleet.command("rollback").json()["generation"], 1);
    eventually("the first generation is served", || client.price_of("chess") == Some(45.0));
    let listing = fleet.command("generations").json();
    let generations = listing["generations"].as_array().unwrap();
    let kept: Vec<_> = generations.iter().map(|one| (one["products"].as_u64(), one["current"] == true)).collect();
    assert_eq!(kept, [(Some(7), true), (Some(8), false)]);
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn replicas_serve_through_a_storage_outage_and_catch_up() {
    let fleet = Fleet::indexed("");
    let (owner, proxy) = (fleet.owner().serving(), Proxy::to(&variable("AWS_ENDPOINT")));
    let replicas = [(); 2].map(|()| fleet.replica().env("AWS_ENDPOINT", &proxy.url).serving());
    let before = answer(&owner.client());

    proxy.cut();
    owner.client().upsert(gift("clock", "Chess Clock", 25)).unwrap();
    for replica in &replicas {
        let (client, operations) = (replica.client(), replica.operations());
        eventually("the replica reports its lag", || {
            assert_eq!(answer(&client), before);
            operations.metric(LAG) >= 4.0
        });
        assert_eq!(operations.status_of("/readyz"), 200);
    }

    proxy.lead_to(&variable("AWS_ENDPOINT"));
    for replica in &replicas {
        let (client, operations) = (replica.client(), replica.operations());
        eventually("the replica catches up", || client.price_of("clock") == Some(25.0) && operations.metric(LAG) < 4.0);
    }
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn an_update_is_acknowledged_only_once_it_is_in_the_bucket() {
    let fleet = Fleet::indexed("");
    let proxy = Proxy::to(&variable("AWS_ENDPOINT"));
    let owner = fleet.owner().env("AWS_ENDPOINT", &proxy.url).serving();
    let client = owner.client();
    client.upsert(gift("stored", "Stunt Kite", 35)).unwrap();
    proxy.cut();
    assert_eq!(refusal(client.upsert(gift("unstored", "Box Kite", 15))).code, ErrorCode::ServiceUnavailable);
    assert_eq!(client.price_of("unstored"), None);
    drop(owner);

    let successor = fleet.owner().serving();
    let client = successor.client();
    assert_eq!((client.price_of("stored"), client.price_of("unstored")), (Some(35.0), None));
    eventually("the new owner takes updates", || client.update(new_stock("stored", 1)).is_ok());
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn two_reindex_runs_at_once_leave_one_whole_generation_current() {
    let fleet = Fleet::indexed("");
    // Each feed has as many products as they cost dollars.
    let runs = [20u32, 30].map(|size| {
        fleet.shop.write(&format!("{size}.csv"), uniform_catalog(size as usize, size));
        (i64::from(size), Process::start(&mut fleet.command(&format!("reindex {size}.csv"))))
    });
    let mut published = Vec::new();
    for (size, mut run) in runs {
        if run.finish().success() {
            published.push(size);
        } else {
            assert_mentions(&run.log(), &["another reindex"]);
        }
    }

    let replica = fleet.replica().serving();
    let (size, items) = (replica.client().shop().product_count, answer(&replica.client()).items);
    assert!(published.contains(&size), "{size} products are served, and {published:?} were published");
    assert!(!items.is_empty() && items.iter().all(|item| amount(&item.price) == size as f64), "{items:?}");
    assert_omits(&replica.process.log(), &["damaged", "rebuilding"]);
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn wrong_credentials_and_a_missing_bucket_are_named_without_a_secret() {
    let (fleet, wrong_secret) = (Fleet::new(""), "a-secret-that-is-wrong");
    for arguments in ["reindex catalog.csv", "generations"] {
        let message = fleet.command(arguments).env("AWS_SECRET_ACCESS_KEY", wrong_secret).fails();
        assert_mentions(&message, &["credentials"]);
        assert_omits(&message, &[wrong_secret, "Signature="]);
    }

    let name = unique_name();
    // A command that only reads, since some stores make a bucket at its first write.
    let message = Fleet { index: format!("s3://{name}/index"), ..fleet }.command("generations").fails();
    assert_mentions(&message, &["bucket", name.as_str()]);
    assert_omits(&message, &[variable("AWS_SECRET_ACCESS_KEY").as_str(), "Signature="]);
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn a_hundred_identical_orders_over_two_replicas_make_one() {
    let receiver = Receiver::start();
    let fleet = Fleet::indexed(&receiver.settings());
    let (database, _) = new_database();
    let replicas = [(); 2].map(|()| fleet.replica().env("GIFTGENIUS_ORDERS_DATABASE", &database).serving());
    let request =
        v1::CreateGiftOrderRequest { idempotency_key: unique_name(), message: unique_name(), ..order_of("chess", 1) };
    assert_a_hundred_make_one(&replicas.each_ref().map(Server::client), &receiver, &request);
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn orders_live_beside_the_shops_own_table_under_a_role_that_cannot_create() {
    let (shop, (database, name)) = (Shop::indexed(""), new_database());
    execute(&database, "CREATE TABLE orders (number INT); INSERT INTO orders VALUES (7)");
    let order_in = |database: &str| {
        let server = shop.serve_command().env("GIFTGENIUS_ORDERS_DATABASE", database).serving();
        server.client().order(order_of("chess", 1));
    };
    order_in(&database);
    let rights = "SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public";
    execute(&database, &format!("CREATE ROLE {name} LOGIN; GRANT {rights} TO {name}"));
    order_in(&format!("postgres://{name}@{}", database.split_once('@').unwrap().1));
    let counts = "(SELECT SUM(number) FROM orders) = 7 AND (SELECT COUNT(*) FROM giftgenius_orders) = 2";
    execute(&database, &format!("DO $$ BEGIN ASSERT {counts}; END $$"));
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn a_server_with_a_whole_cache_starts_while_the_bucket_is_down() {
    let (fleet, proxy) = (Fleet::indexed(""), Proxy::to(&variable("AWS_ENDPOINT")));
    let start = || fleet.owner().env("AWS_ENDPOINT", &proxy.url).env("GIFTGENIUS_STORAGE_CACHE", "cache").serving();
    start().client().upsert(gift("kite", "Stunt Kite", 35)).unwrap();
    proxy.cut();
    let server = start();
    let client = server.client();
    assert_eq!((client.price_of("chess"), client.price_of("kite")), (Some(45.0), Some(35.0)));
    proxy.lead_to(&variable("AWS_ENDPOINT"));
    eventually("it takes updates again", || client.update(new_stock("kite", 1)).is_ok());
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn a_multipart_upload_that_fails_is_aborted() {
    let (fleet, proxy) = (Fleet::new(""), Proxy::to(&variable("AWS_ENDPOINT")));
    // Its stored catalog is more than one part, even when packed.
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut noise = || Alphanumeric.sample_string(&mut random, 9_000);
    let rows = (0..1_400).map(|number| format!("{number},Chess Set,9,USD,{}\n", noise()));
    fleet.shop.write("large.csv", format!("id,title,price,currency,description\n{}", rows.collect::<String>()));
    proxy.refuse("partNumber=");
    fleet.command("reindex large.csv").env("AWS_ENDPOINT", &proxy.url).fails();
    let requests = proxy.requests();
    assert!(requests.iter().any(|line| line.starts_with("DELETE ") && line.contains("uploadId=")), "{requests:?}");
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn a_replica_keeps_its_generation_while_an_object_is_damaged() {
    let fleet = Fleet::indexed("");
    let store = fleet.objects();
    let proxy = Proxy::to(&variable("AWS_ENDPOINT"));
    let replica = fleet.replica().env("AWS_ENDPOINT", &proxy.url).serving();
    proxy.cut();
    fleet.shop.write("next.csv", uniform_catalog(8, 20));
    fleet.command("reindex next.csv").succeeds();
    let listing = block_on(async { store.get(&"CURRENT".into()).await?.bytes().await }).unwrap();
    let catalog = &serde_json::from_slice::<serde_json::Value>(&listing).unwrap()["generations"]["2"]["catalog.packed"];
    let object = format!("files/{}", catalog["xxh3"].as_str().unwrap());
    block_on(store.put(&object.as_str().into(), vec![b'x'; catalog["bytes"].as_u64().unwrap() as usize].into()))
        .unwrap();

    proxy.lead_to(&variable("AWS_ENDPOINT"));
    eventually("the damage is named", || replica.process.log().contains(&format!("{object} is damaged")));
    assert_eq!(replica.client().price_of("chess"), Some(45.0));
    fleet.command("reindex next.csv").succeeds();
    eventually("a reindex mends it", || replica.client().price_of("gift-0") == Some(20.0));
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn two_owners_and_a_checkpoint_lose_no_update() {
    let fleet = Fleet::indexed("");
    let owners = [fleet.owner().serving(), fleet.owner().serving()];
    let clients = owners.each_ref().map(Server::client);
    // More than it takes for a checkpoint.
    for number in 0..520 {
        clients[number / 40 % 2].upsert(gift(&format!("kite-{number}"), "Stunt Kite", 35)).unwrap();
    }
    for client in &clients {
        eventually("each owner has the other's updates", || client.shop().product_count == 527);
    }
    assert_eq!(fleet.replica().serving().client().shop().product_count, 527);
}

/// `bucket-format-1/` is what the first release wrote, without its derived files, so it is never written again.
#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn a_bucket_of_format_1_is_served_updated_and_rolled_back() {
    let (fleet, fixture) = (Fleet::new(""), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/bucket-format-1"));
    let within = |folder: &'static str| {
        let entries = fs::read_dir(fixture.join(folder)).unwrap();
        entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    for name in within("files").chain(within("journal")).chain(["CURRENT".to_owned()]) {
        let bytes = fs::read(fixture.join(&name)).unwrap();
        block_on(fleet.objects().put(&name.into(), bytes.into())).unwrap();
    }

    let (owner, replica) = (fleet.owner().serving(), fleet.replica().serving());
    let client = replica.client();
    let prices = || ["mug", "chess", "mat", "kite"].map(|id| client.price_of(id));
    assert_eq!(prices(), [Some(11.0), Some(48.0), Some(60.0), Some(18.0)]);
    assert_eq!(client.gifts_for("yoga", 100), ["mat"], "it is tagged again");

    owner.client().upsert(gift("kite", "Stunt Kite", 20)).unwrap();
    assert_eq!(fleet.command("rollback").json()["generation"], 1);
    eventually("the replica follows both", || prices() == [Some(11.0), Some(45.0), None, Some(20.0)]);
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn readings_reach_a_new_machine_through_the_bucket() {
    let model = Model::honest();
    let fleet = Fleet::new(&model.settings(""));
    fleet.shop.write("catalog.csv", OBSCURE);
    assert_eq!(fleet.command("reindex catalog.csv").json()["enrich"]["read"], 3);
    assert_eq!(fleet.command("reindex catalog.csv").json()["enrich"]["reused"], 3);
    assert_eq!(model.calls().len(), 1);
    let replica = fleet.replica().serving();
    assert_eq!(replica.client().gifts_for("chess", 100), ["shogi"]);
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn corrections_made_anywhere_reach_every_replica() {
    let fleet = Fleet::indexed("");
    let servers = [fleet.owner().serving(), fleet.replica().serving()];
    let [owner, replica] = servers.each_ref().map(Server::client);
    replica.correct("grinder", hidden(), Some(0)).unwrap();
    let boosted = v1::Correction { boost: Some(2.0), ..Default::default() };
    assert_eq!(refusal(owner.correct("grinder", boosted, Some(0))).code, ErrorCode::EditConflict);
    fleet.shop.write("fix.csv", "id,interests\nchess,coffee\n");
    fleet.command("corrections --import fix.csv").succeeds();
    eventually("both follow", || {
        [&owner, &replica].iter().all(|one| one.gifts_for("coffee", 100) == ["chess", "press"])
    });
    fleet.command("reindex catalog.csv").succeeds();
    assert_eq!(fleet.replica().serving().client().gifts_for("coffee", 100), ["chess", "press"]);
}

#[test]
#[ignore = "needs S3 and PostgreSQL: see .ci/services"]
fn replicas_count_their_events_together_in_postgresql() {
    let (database, _) = new_database();
    let fleet = Fleet::indexed(&format!("[events]\ndatabase = '{database}'\n[orders]\ndatabase = '{database}'"));
    let servers = [fleet.owner().serving(), fleet.replica().serving()];
    let [owner, replica] = servers.each_ref().map(Server::client);
    let answer_id = owner.recommend_gifts(request(&["coffee", "quoits"], 100)).unwrap().meta.unwrap().answer_id;
    servers[1].web().tool("record_click", serde_json::json!({ "answerId": answer_id, "giftId": "press" }));
    replica.gifts_for("chess", 5);
    let order = replica.order(v1::CreateGiftOrderRequest { answer_id, ..order_of("press", 2) });
    owner.mark(&order, v1::OrderStatus::Paid).unwrap();
    eventually("all is counted", || {
        let report = fleet.command("report").json();
        ["requests", "empty", "clicks", "orders", "revenue"].map(|name| report[name].as_f64().unwrap())
            == [2.0, 1.0, 1.0, 1.0, 48.0]
    });
    assert_mentions(&fleet.command("report").succeeds(), &["quoits", "chess"]);
    let bearer = format!("Bearer {}", crate::support::ADMIN_TOKEN);
    for path in ["/queue", "/orders?q=press"] {
        assert_eq!(servers[1].console().send("GET", path, &[("authorization", &bearer)], "").status(), 200, "{path}");
    }
}
