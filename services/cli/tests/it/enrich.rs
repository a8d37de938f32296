//! A language model reads each product once, through a server or through batch files.

use std::fs;
use std::process::Command;
use std::sync::Barrier;

use serde_json::{Value, json};

use crate::support::grpc::gift;
use crate::support::model::{KEY, Model, OBSCURE, completion, honest, products, reading};
use crate::support::{Process, Run, Shop, assert_mentions, assert_omits, eventually, item_ids};

pub(crate) fn obscure(settings: &str) -> Shop {
    let shop = Shop::new(settings);
    shop.write("catalog.csv", OBSCURE);
    shop
}

pub(crate) fn numbered(count: usize) -> String {
    (0..count).fold("id,title,price,currency\n".to_owned(), |feed, id| feed + &format!("{id},Kahvimylly {id},9,USD\n"))
}

/// The products that were read, reused and left to their words.
pub(crate) fn counts(report: &Value) -> [u64; 3] {
    ["read", "reused", "leftToWords"].map(|name| report["enrich"][name].as_u64().unwrap())
}

pub(crate) fn shown(shop: &Shop, question: &str) -> String {
    item_ids(&shop.command(&format!("recommend {question}")).json()).join(" ")
}

/// The Batch API's answers to an exported file.
fn answers(shop: &Shop, file: &str) -> Vec<String> {
    let answer = |line: Value| {
        let response = json!({ "status_code": 200, "body": honest(&products(&line["body"])) });
        json!({ "custom_id": line["custom_id"], "response": response, "error": null }).to_string() + "\n"
    };
    fs::read_to_string(shop.path(file)).unwrap().lines().map(|line| answer(line.parse().unwrap())).collect()
}

#[test]
fn a_reading_finds_what_the_words_miss_and_only_a_new_text_is_paid_for() {
    let (model, shop) = (Model::honest(), obscure(""));
    assert!(shop.command("reindex catalog.csv").json()["enrich"].is_null());
    assert_eq!(shown(&shop, "--segment chess"), "");

    shop.write("giftgenius.toml", model.settings(""));
    assert_mentions(&shop.command("reindex catalog.csv --dry-run").succeeds(), &["3 products in 1 request", "tokens"]);
    assert!(model.calls().is_empty());
    let report = shop.command("reindex catalog.csv").json();
    assert_eq!((counts(&report), &report["enrich"]["inputTokens"]), ([3, 0, 0], &700.into()));
    assert_eq!(shown(&shop, "--segment chess"), "shogi");
    assert_eq!(shown(&shop, "--age 15"), "cezve shogi");
    assert_mentions(&shop.command("explain shogi").json()["sources"].to_string(), &[r#"["interest chess","reading"]"#]);

    shop.write("catalog.csv", OBSCURE.replace("30,USD", "31,USD").replace("Kahvimylly", "Kahvipannu"));
    assert_eq!(counts(&shop.command("reindex catalog.csv").json()), [1, 2, 0]);
    assert_eq!(model.titles_from(1), [["Kahvipannu"]]);
    assert_eq!(counts(&shop.command("enrich --again").json()), [3, 0, 0]);
    shop.command("enrich --discard").succeeds();
    assert_eq!(shown(&shop, "--segment chess"), "");
}

#[test]
fn the_key_goes_only_to_the_server_and_the_address_is_not_remembered() {
    let model = Model::honest();
    let shop = obscure(&model.settings(""));
    let mut run = Process::start(shop.command("reindex catalog.csv").env("GIFTGENIUS_LOG_LEVEL", "trace"));
    assert!(run.finish().success());
    assert_mentions(&run.log(), &["Sending 3 products"]);
    assert_omits(&(run.log() + &run.output()), &[KEY]);
    assert_eq!(model.calls()[0].authorization, Some(format!("Bearer {KEY}")));
    assert_eq!(Command::new("grep").args(["-r", KEY]).arg(shop.path("index")).status().unwrap().code(), Some(1));

    shop.write("catalog.csv", format!("{OBSCURE}new,Shakkikello,9,USD\n"));
    assert_eq!(counts(&shop.command("reindex catalog.csv").env_remove("GIFTGENIUS_CONFIG").json()), [0, 3, 1]);
    assert_eq!(model.calls().len(), 1);
}

#[test]
fn a_product_that_the_staff_have_hidden_is_not_sent() {
    let (model, shop) = (Model::honest(), obscure(""));
    shop.write("catalog.csv", format!("{OBSCURE}secret,Shakkikello,9,USD\n"));
    shop.command("reindex catalog.csv").succeeds();
    shop.write("hidden.csv", "id,hide\nsecret,yes\n");
    shop.command("corrections --import hidden.csv").succeeds();
    shop.write("giftgenius.toml", model.settings(""));

    shop.command("enrich --export batch.jsonl").succeeds();
    let exported = fs::read_to_string(shop.path("batch.jsonl")).unwrap();
    assert_mentions(&exported, &["Kahvimylly"]);
    assert_omits(&exported, &["Shakkikello"]);
    assert_eq!(counts(&shop.command("reindex catalog.csv").json()), [3, 0, 0]);
    assert_omits(&model.titles_from(0).concat().join(" "), &["Shakkikello"]);
}

#[test]
fn a_run_that_is_capped_or_killed_keeps_what_it_paid_for() {
    let model = Model::start(|number, products| {
        if number == 3 {
            std::thread::park();
        }
        ("200 OK", honest(products))
    });
    let shop = Shop::new(&model.settings("batch_size = 2\nconcurrency = 1"));
    shop.write("catalog.csv", numbered(10));
    let capped = shop.command("reindex catalog.csv").env("GIFTGENIUS_ENRICH_MAX_PRODUCTS", "4").json();
    assert_eq!(counts(&capped), [4, 0, 6]);
    assert_mentions(&capped["warnings"].to_string(), &["enrich.max_products"]);

    let killed = Process::start(&mut shop.command("reindex catalog.csv"));
    eventually("the model hangs", || model.calls().len() == 4);
    drop(killed);
    assert_eq!(counts(&shop.command("reindex catalog.csv").json()), [4, 6, 0]);
}

#[test]
fn requests_go_several_at_once_after_the_first() {
    let together = Barrier::new(3);
    let model = Model::start(move |number, products| {
        if number > 0 {
            together.wait();
        }
        ("200 OK", honest(products))
    });
    let shop = Shop::new(&model.settings("batch_size = 2\nconcurrency = 3"));
    shop.write("catalog.csv", numbered(8));
    assert_eq!(counts(&shop.command("reindex catalog.csv").json()), [8, 0, 0]);
}

#[test]
fn an_upsert_is_served_by_its_words_at_once_and_read_later() {
    let model = Model::honest();
    let shop = obscure(&model.settings("[refresh]\nevery_minutes = 600"));
    shop.command("reindex catalog.csv").succeeds();
    let server = shop.serve();
    let client = server.client();
    client.upsert(gift("clock", "Shakkikello", 9)).unwrap();
    client.upsert(gift("set", "Wooden Chess Set", 9)).unwrap();
    eventually("the words serve", || client.gifts_for("chess", 100) == ["set", "shogi"]);
    assert_eq!(counts(&shop.command("enrich").json()), [2, 3, 0]);
    eventually("the reading serves", || client.gifts_for("chess", 100) == ["clock", "set", "shogi"]);
    drop(server);

    shop.write("giftgenius.toml", model.settings("[refresh]\nevery_minutes = 0.01"));
    let server = shop.serve();
    let client = server.client();
    client.upsert(gift("pot", "Kahvipannu", 9)).unwrap();
    eventually("the server has it read", || client.gifts_for("coffee", 100) == ["cezve", "pot"]);
}

#[test]
fn batch_answers_come_in_any_order_in_part_or_twice_and_into_another_index() {
    let (exporter, shop) = (Shop::new("[enrich]\nbatch_size = 2"), Shop::new(""));
    exporter.publish(&numbered(6));
    shop.publish(&numbered(6));
    assert_mentions(&exporter.command("enrich --export asked.jsonl").succeeds(), &["6 products in 3 requests"]);
    let [first, second, third] = answers(&exporter, "asked.jsonl").try_into().unwrap();

    shop.write("part.jsonl", format!("{third}\n{first}{third}{}", &second[..50]));
    let report = shop.command("enrich --import part.jsonl").json();
    assert_eq!((counts(&report), report["warnings"].as_array().unwrap().len()), ([4, 0, 2], 1));
    assert_eq!(shown(&shop, "--segment coffee"), "0 1 4 5");
    assert_mentions(&shop.command("enrich --import part.jsonl").succeeds(), &["nothing was published"]);
    assert_mentions(&shop.command("enrich --export rest.jsonl").succeeds(), &["2 products"]);
    assert_mentions(&shop.command("enrich --import rest.jsonl").fails(), &["rest.jsonl", "are requests"]);
    shop.write("last.jsonl", second);
    assert_eq!(counts(&shop.command("enrich --import last.jsonl").json()), [2, 4, 0]);
    assert_eq!(counts(&shop.command("reindex catalog.csv").json()), [0, 6, 0]);
}

#[test]
fn a_shops_own_interest_is_offered_to_the_model() {
    let model = Model::start(|_, products| {
        let mut own = reading(&products[0]);
        own["made_for"] = json!(["kantele"]);
        ("200 OK", completion([own]))
    });
    let shop = Shop::new(&model.settings("[catalog]\ntaxonomy = 'own.toml'"));
    shop.write("own.toml", "[interest.kantele]\nen.name = 'the kantele'\nen.for = 'for a player'");
    shop.publish("id,title,price,currency\nharp,Soitin,90,USD\n");
    let request = &model.calls()[0].request;
    assert_mentions(&request["messages"][0].to_string(), &["kantele = the kantele"]);
    assert_mentions(&request["response_format"].to_string(), &["\"kantele\""]);
    assert_eq!(shown(&shop, "--segment kantele"), "harp");
}

/// Checks OpenAI's rules for a strict schema's objects, and counts its enums' values.
fn enum_values(schema: &Value) -> usize {
    if let Some(properties) = schema["properties"].as_object() {
        assert_eq!(schema["required"], json!(properties.keys().collect::<Vec<_>>()));
        assert_eq!(schema["additionalProperties"], false);
    }
    let inner = schema.as_object().into_iter().flat_map(|object| object.values());
    schema["enum"].as_array().map_or(0, Vec::len) + inner.map(enum_values).sum::<usize>()
}

#[test]
fn the_schema_stays_within_openais_limits_however_many_interests_a_shop_adds() {
    for added in [0, 700] {
        let shop = Shop::new("[catalog]\ntaxonomy = 'own.toml'");
        let interest = |number| format!("interest.own_{number}.en = {{ name = 'own{number}', for = 'for a fan' }}\n");
        shop.write("own.toml", (0..added).map(interest).collect::<Vec<_>>().concat());
        shop.publish(OBSCURE);
        shop.command("enrich --export asked.jsonl").succeeds();
        let line: Value = fs::read_to_string(shop.path("asked.jsonl")).unwrap().parse().unwrap();
        let values = enum_values(&line["body"]["response_format"]["json_schema"]["schema"]);
        assert!(values <= 1_000 && (added > 0 || values > 300), "{values} values with {added} added");
    }
}

#[test]
fn readings_of_format_1_are_used_and_a_later_format_is_not_misread() {
    let shop = Shop::new("");
    let feed = "id,title,category,description,price,currency\nkite,Kite,Toys,It flies.,9,USD\n";
    shop.publish(feed);
    let line = r#"1ae5f4d4a2273be6 {"kind":"gone","gift":2,"ages":[6,99],"made_for":["aviation","gone"],"new":1}"#;
    shop.write("index/readings.pending", format!("{{\"format\":2}}\n{line}\n"));
    assert_mentions(&shop.command("reindex catalog.csv").fails(), &["readings.pending"]);
    shop.write("index/readings.pending", format!("{{\"format\":1}}\n{line}\n1ae5f4d4"));
    shop.publish(feed);
    assert_eq!(shown(&shop, "--segment aviation"), "kite");
    assert!(!shop.path("index/readings.pending").exists());
}

#[test]
#[ignore = "needs llama-server: see .ci/services"]
fn a_real_server_takes_the_request_and_keeps_its_model_to_the_schema() {
    let url = std::env::var("GIFTGENIUS_TEST_CHAT").expect("GIFTGENIUS_TEST_CHAT is not set; see .ci/services");
    let shop = Shop::new(&format!("[enrich]\nurl = '{url}'\nkey = 'wrong'\ntimeout_seconds = 900"));
    shop.write("catalog.csv", "id,title,price,currency\nmill,Coffee Grinder,39,USD\n");
    assert_mentions(&shop.command("reindex catalog.csv").succeeds(), &["check enrich.key"]);
    let output = shop.command("enrich --json").env("GIFTGENIUS_ENRICH_KEY", "only-for-tests").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(counts(&report), [1, 0, 0], "{report}");
    assert!(report["enrich"]["inputTokens"].as_u64() > Some(5_000), "{report}");
}
