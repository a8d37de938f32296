//! Everyday slips of a shop's owner, none of which changes the shop unnoticed.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};

use giftgenius_proto::v1;

use crate::support::grpc::{gift, new_price, pricing};
use crate::support::{CATALOG, Process, Run, Shop, assert_mentions, assert_omits, eventually, uniform_catalog};

fn without_settings(shop: &Shop, arguments: &str) -> Command {
    let mut command = shop.command(arguments);
    command.env_remove("GIFTGENIUS_CONFIG");
    command
}

#[test]
fn a_run_with_no_settings_keeps_the_last_ones_until_told_to_forget() {
    let shop = Shop::indexed("[catalog]\nhide = [\"chess\", \"kites\"]\nboost = { mta = 1.5 }");
    let report = without_settings(&shop, "reindex catalog.csv").succeeds();
    assert_mentions(&report, &["6 indexed", "Kept from the last run", "catalog.hide", "\"kites\"", "\"mta\""]);

    let server = without_settings(&shop, "serve --grpc 0").serving();
    let client = server.client();
    client.upsert(gift("chess", "Chess Set", 9)).unwrap();
    client.upsert(gift("kite", "Kite", 9)).unwrap();
    eventually("the update shows", || client.price_of("kite").is_some());
    assert_eq!(client.price_of("chess"), None);

    let forgotten = without_settings(&shop, "reindex catalog.csv --forget").json();
    assert_eq!((&forgotten["indexed"], &forgotten["added"], &forgotten["removed"]), (&7.into(), &1.into(), &0.into()));
}

#[test]
fn a_feeds_flags_are_remembered_by_its_name_and_an_idle_pin_is_reported() {
    let shop = Shop::new("[catalog]\ntaxonomy = \"own.toml\"");
    shop.write("own.toml", "pin.mgu.interests.coffee = 3");
    shop.write("own.csv", "id,title,price,Retail\nmug,Mug,4,19\n");
    shop.command("reindex own.csv --currency EUR --map price=Retail").succeeds();
    assert_mentions(
        &shop.command("reindex own.csv --dry-run").succeeds(),
        &["19.00 EUR", "--map price=Retail", "\"mgu\""],
    );
    assert_mentions(&shop.command("reindex own.csv --dry-run --forget").fails(), &["no currency"]);
}

#[test]
fn a_stale_export_that_is_copied_again_undoes_no_update_and_each_feed_has_its_time() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let publish = |price: u32| {
        shop.write("catalog.csv", CATALOG);
        shop.write("other.csv", uniform_catalog(1, price));
        let later = SystemTime::now() + Duration::from_secs(1);
        fs::File::open(shop.path("other.csv")).unwrap().set_modified(later).unwrap();
        shop.command("reindex catalog.csv other.csv").succeeds();
        eventually("the fresh feed counts", || client.price_of("gift-0") == Some(price.into()));
    };
    publish(1);
    client.update(new_price("chess", pricing(99))).unwrap();
    client.update(new_price("gift-0", pricing(99))).unwrap();
    publish(2);
    assert_eq!(client.price_of("chess"), Some(99.0));
}

#[test]
fn a_product_that_was_only_upserted_stays_until_a_feed_has_had_it() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    client.upsert(gift("kite", "Kite", 9)).unwrap();
    let publish = |price: u32, more: &str| {
        shop.publish(&(CATALOG.replace(",45,", &format!(",{price},")) + more));
        eventually("the feed is served", || client.price_of("chess") == Some(price.into()));
        client.price_of("kite")
    };
    assert_eq!(publish(46, ""), Some(9.0));
    assert_eq!(publish(47, "kite,,Kite,11,USD,,,,\n"), Some(11.0));
    assert_eq!(publish(48, ""), None);
}

#[test]
fn small_cuts_add_up_until_one_is_forced() {
    let shop = Shop::new("");
    let cut_to = |products| {
        shop.write("catalog.csv", uniform_catalog(products, 5));
        shop.command("reindex catalog.csv")
    };
    cut_to(100).succeeds();
    assert_eq!(cut_to(85).json()["removed"], 15);
    assert_mentions(&cut_to(70).fails(), &["70", "100", "--force"]);
    cut_to(70).arg("--force").succeeds();
    cut_to(52).succeeds();
}

#[test]
fn a_schedule_and_fresh_rates_leave_a_rollback_alone() {
    let shop = Shop::indexed("");
    shop.publish(&CATALOG.replace(",45,", ",1,"));
    shop.command("rollback").succeeds();
    shop.write(
        "giftgenius.toml",
        "[currency]\nrates = \"rates.json\"\n[refresh]\nfeeds = [\"catalog.csv\"]\nevery_minutes = 0.002",
    );
    shop.write("rates.json", r#"[{"cc": "USD", "rate": 41.5, "exchangedate": "01.12.2026"}]"#);
    shop.write("catalog.csv", CATALOG.replace(",45,", ",1,"));
    let server = shop.serve();
    let client = server.client();
    for (generation, rate) in [(3, "42.5"), (4, "43.5")] {
        eventually("the rates are published", || client.shop().generation == generation);
        assert_eq!(client.price_of("chess"), Some(45.0));
        shop.write("rates.json", format!(r#"[{{"cc": "USD", "rate": {rate}, "exchangedate": "02.12.2026"}}]"#));
    }
}

#[test]
fn an_index_that_is_deleted_and_built_again_is_served_with_its_updates() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    server.client().upsert(gift("kite", "Kite", 9)).unwrap();
    fs::remove_dir_all(shop.path("index")).unwrap();
    shop.publish(&CATALOG.replace(",45,", ",46,"));
    eventually("the new index is served", || server.client().price_of("chess") == Some(46.0));
    eventually("the journal is written again", || shop.path("index/journal").exists());
    drop(server);
    fs::remove_file(shop.path("index/CURRENT")).unwrap();
    let server = shop.serve();
    assert_eq!(["chess", "kite"].map(|id| server.client().price_of(id)), [Some(46.0), Some(9.0)]);
}

#[test]
fn a_changed_digit_in_a_manifest_is_damage() {
    let shop = Shop::indexed("[currency]\nper_unit = { EUR = 0.91 }");
    let path = shop.path("index/generations/000001/manifest.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("0.91", "0.81")).unwrap();
    assert_mentions(&shop.command("generations --json").succeeds(), &["checksum"]);
    assert_mentions(&shop.command("recommend --segment chess").fails(), &["manifest.json", "damaged"]);
}

#[cfg(unix)]
#[test]
fn a_backup_that_is_copied_over_a_served_index_loses_no_update() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let copy = |from: &str, to: &str| Command::new("cp").arg("-R").args([shop.path(from), shop.path(to)]).succeeds();
    client.upsert(gift("early", "Kite", 1)).unwrap();
    copy("index", "backup");
    client.upsert(gift("late", "Kite", 2)).unwrap();
    // A copy empties each file before it fills it.
    let derived = shop.path("index/generations/000001");
    Command::new("find").arg(derived).args(["-type", "f", "-exec", "truncate", "-s0", "{}", "+"]).succeeds();
    let _ = client.recommend_gifts(crate::support::grpc::request(&["chess"], 50));
    copy("backup/.", "index");
    assert_eq!(client.gifts_for("chess", 50), ["chess"]);
    client.upsert(gift("after", "Kite", 3)).unwrap();
    drop(server);
    let server = shop.serve();
    assert_eq!(["early", "late", "after"].map(|id| server.client().price_of(id)), [1.0, 2.0, 3.0].map(Some));
}

#[test]
fn an_update_without_a_time_wins_though_the_clock_is_behind_an_earlier_one() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let (client, update_time) = (server.client(), Some((SystemTime::now() + Duration::from_secs(200)).into()));
    client
        .update_inventory(v1::UpdateInventoryRequest { updates: vec![new_price("chess", pricing(1))], update_time })
        .unwrap();
    client.update(new_price("chess", pricing(2))).unwrap();
    eventually("the later update shows", || client.price_of("chess") == Some(2.0));
}

#[test]
fn updates_show_without_a_temporary_folder() {
    let shop = Shop::indexed("");
    let server = shop.serve_command().env("TMPDIR", shop.path("missing")).serving();
    let large = |number| {
        let mut large = gift(&format!("large-{number}"), "Kite", 5);
        large.texts[0].description = "x".repeat(9_000);
        large
    };
    let client = server.client();
    client.upsert_gifts(v1::UpsertGiftsRequest { gifts: (0..300).map(large).collect(), update_time: None }).unwrap();
    eventually("the updates show", || client.price_of("large-299").is_some());
}

/// Answers every request with this text or, with none, never. Returns its URL, and tells of each connection.
fn feed_server(answer: Option<String>) -> (String, Receiver<TcpStream>) {
    let (listener, (sender, connections)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}/feed.csv", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            answer.iter().for_each(|answer| stream.write_all(answer.as_bytes()).unwrap());
            let _ = sender.send(stream);
        }
    });
    (url, connections)
}

#[test]
fn a_download_is_as_of_its_last_modified() {
    let head = format!("Last-Modified: Tue, 01 Dec 2020 09:30:00 GMT\r\nContent-Length: {}", CATALOG.len());
    let (url, _connections) = feed_server(Some(format!("HTTP/1.1 200 OK\r\n{head}\r\n\r\n{CATALOG}")));
    assert_eq!(Shop::new("").command(&format!("reindex {url}")).json()["asOf"], "2020-12-01T09:30:00Z");
}

#[test]
fn a_refresh_ends_with_its_server() {
    let ((url, connections), shop) = (feed_server(None), Shop::indexed(""));
    shop.write("giftgenius.toml", format!("[refresh]\nfeeds = [\"{url}\"]\nevery_minutes = 0.002"));
    let server = shop.serve();
    let mut download = connections.recv_timeout(Duration::from_secs(30)).unwrap();
    drop(server);
    download.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    assert_eq!(download.read(&mut [0]).unwrap(), 0, "the refresh hangs up");
}

#[test]
fn a_feeds_credential_is_neither_shown_nor_stored() {
    let head = format!("ETag: \"1\"\r\nContent-Length: {}", CATALOG.len());
    let (url, _connections) = feed_server(Some(format!("HTTP/1.1 200 OK\r\n{head}\r\n\r\n{CATALOG}")));
    let shop = Shop::new("");
    let reindex = |headers: &str| {
        let mut command = shop.command(&format!("reindex {url}"));
        command.env("GIFTGENIUS_FEED_HEADERS", headers).env("GIFTGENIUS_LOG_LEVEL", "trace");
        command
    };
    for wrong in ["X-Token: hunter2", "{ shop = \"X-Token: hunter2\" }"] {
        assert_omits(&reindex(wrong).fails(), &["hunter2"]);
    }
    let mut run = Process::start(&mut reindex(&format!("{{ \"{url}\" = \"X-Token: hunter2\" }}")));
    assert!(run.finish().success());
    assert_omits(&(run.log() + &run.output()), &["hunter2"]);
    assert_eq!(Command::new("grep").args(["-r", "hunter2"]).arg(shop.path("index")).status().unwrap().code(), Some(1));
}
