//! `reindex --semantic`. The tests that need the real model download it once into the target folder.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::grpc::{gift, request};
use crate::support::{Process, Run, Shop, assert_mentions, eventually, item_ids, wait_for};

const CACHE: &str = env!("CARGO_TARGET_TMPDIR");
const MODEL: &str = "Xenova/all-MiniLM-L6-v2";
const FEED: &str = "\
id,title,description,price,currency
throw,Heated Fleece Throw,Keeps you warm on chilly winter evenings.,40,USD
chess,Wooden Chess Set,Weighted pieces on a folding board.,45,USD
table,Oak Coffee Table,A low table for the living room.,90,USD
grinder,Manual Coffee Grinder,Steel burrs for espresso and filter.,30,USD
astrolabe,Brass Astrolabe,Measures the altitude of heavenly bodies in the night.,80,USD
pled,Плед з підігрівом,Зігріває холодними вечорами.,35,USD
";

fn reindex(shop: &Shop) -> Command {
    let mut command = shop.command("reindex catalog.csv --semantic");
    command.env("GIFTGENIUS_SEMANTIC_CACHE", CACHE).envs(std::env::vars().filter(|(name, _)| name.ends_with("_PROXY")));
    command
}

fn semantic_shop() -> Shop {
    let shop = Shop::new("");
    shop.write("catalog.csv", FEED);
    reindex(&shop).succeeds();
    shop
}

fn recommend(shop: &Shop, segment: &str) -> Value {
    shop.command("recommend --segment").arg(segment).json()
}

fn explain(shop: &Shop, id: &str) -> Value {
    shop.command("explain").arg(id).json()
}

#[test]
fn a_missing_or_corrupt_model_is_named_and_the_index_stays() {
    let shop = Shop::indexed("");
    let refusal = |model: &str| shop.command("reindex catalog.csv --model").arg(model).fails();
    assert_mentions(&refusal("nowhere"), &["nowhere", "neither a folder nor an id"]);
    fs::create_dir(shop.path("model")).unwrap();
    assert_mentions(&refusal("model"), &["lacks model.onnx"]);
    shop.write("model/model.onnx", "<html>Not found</html>");
    assert_mentions(&refusal("model"), &["lacks tokenizer.json"]);
    shop.write("model/tokenizer.json", "{}");
    assert_mentions(&refusal("model"), &["model.onnx", "unusable"]);
    assert_eq!(shop.command("generations").json()["generations"].as_array().unwrap().len(), 1);
}

#[test]
fn a_failed_download_is_named_and_nothing_downloads_unasked() {
    let (shop, closed) = (Shop::new(""), std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let command = |arguments: &str| {
        let mut command = shop.command(arguments);
        command.env("HF_ENDPOINT", format!("http://{closed}")).env("GIFTGENIUS_SEMANTIC_CACHE", shop.path("models"));
        command
    };
    command("reindex catalog.csv").succeeds();
    assert!(!shop.path("models").exists());
    assert_mentions(&command("reindex catalog.csv --semantic").fails(), &["cannot download", MODEL, "--model"]);
}

#[test]
#[ignore = "downloads the default model"]
fn the_model_finds_what_no_word_list_has_and_says_so() {
    let (shop, plain) = (semantic_shop(), Shop::new(""));
    plain.publish(FEED);
    assert!(item_ids(&recommend(&plain, "shivering")).is_empty());
    let answer = recommend(&shop, "shivering from frost");
    assert_eq!(
        item_ids(&answer),
        ["pled", "throw"],
        "the closest segment finds the blanket that the model cannot read"
    );
    assert_eq!(answer["items"][0]["id"], "throw");
    assert_mentions(answer["items"][0]["reason"].as_str().unwrap(), &["in meaning", "shivering from frost"]);
    for nonsense in ["zzqxv", "asdfgh qwrtp", "блщрф"] {
        assert!(item_ids(&recommend(&shop, nonsense)).is_empty(), "{nonsense}");
    }

    assert_eq!(item_ids(&recommend(&shop, "coffee")), ["grinder"]);
    assert_eq!(explain(&shop, "astrolabe")["model"][0]["segment"], "astronomy");
    let is_weighed = |shop| explain(shop, "grinder")["clues"].to_string().contains("cosine");
    assert!(is_weighed(&shop) && !is_weighed(&plain));
    assert_eq!(explain(&shop, "pled"), explain(&plain, "pled"), "an English model leaves Ukrainian alone");
}

#[test]
#[ignore = "downloads the default model"]
fn live_updates_and_new_rates_keep_the_model() {
    let shop = semantic_shop();
    shop.command("reindex --rates-only").env("GIFTGENIUS_CURRENCY_PER_UNIT", "{ EUR = 0.9 }").succeeds();
    let server = shop.serve();
    let client = server.client();
    // No word list knows this title, so only its vector can find it.
    client.upsert(gift("stopper", "Shiver Stopper for Freezing Days", 20)).unwrap();
    client.update(crate::support::grpc::new_stock("throw", 3)).unwrap();
    let warm_things = ["pled", "stopper", "throw"];
    eventually("they are found by meaning", || client.gifts_for("shivering from frost", 100) == warm_things);
    assert!(client.recommend_gifts(request(&["shivering from frost"], 10)).unwrap().items.is_empty());
}

#[test]
#[ignore = "downloads the default model"]
fn a_server_answers_without_a_model_that_it_cannot_load() {
    let shop = semantic_shop();
    shop.write("index/generations/000001/model/model.onnx", "damaged");
    let server = shop.serve();
    assert_eq!(server.client().gifts_for("chess", 100), ["chess"]);
    assert!(server.client().gifts_for("shivering from frost", 100).is_empty());
    assert_mentions(&server.process.log(), &["cannot load the model"]);
}

#[test]
#[ignore = "downloads the default model"]
fn a_reindex_embeds_only_what_no_earlier_run_has() {
    let shop = Shop::new("");
    let pending = || Some(fs::read_dir(shop.path("index/pending")).ok()?.next()?.ok()?.path());
    let pending_bytes = || pending().and_then(|path| path.metadata().ok()).map_or(0, |about| about.len());
    let interrupted = Process::start(&mut reindex(&shop));
    wait_for("some vectors are saved", || (pending_bytes() > 0).then_some(()));
    drop(interrupted);
    // A second name keeps the file that publishing removes.
    let pending_path = pending().unwrap();
    fs::hard_link(&pending_path, shop.path("saved")).unwrap();
    reindex(&shop).succeeds();
    let saved = fs::read(shop.path("saved")).unwrap();
    let record_bytes = 8 + 384;
    let keys: Vec<&[u8]> = saved.chunks(record_bytes).map(|record| &record[..8]).collect();
    assert_eq!(keys.iter().collect::<std::collections::HashSet<_>>().len(), keys.len(), "a text was embedded twice");

    shop.write("saved", "");
    fs::create_dir_all(shop.path("index/pending")).unwrap();
    fs::hard_link(shop.path("saved"), pending_path).unwrap();
    shop.write("catalog.csv", "id,title,price,currency\nchess,Wooden Chess Set,50,USD\nkite,Stunt Kite,20,USD\n");
    reindex(&shop).arg("--force").succeeds();
    assert_eq!(fs::read(shop.path("saved")).unwrap().len(), record_bytes, "only the kite is new");
}
