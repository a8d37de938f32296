//! Callers that take more than their share, and readers that stop reading.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;

use giftgenius_proto::v1;
use serde_json::{Value, json};

use crate::support::grpc::{error_codes, gift, new_stock, pricing, refusal};
use crate::support::{Client, Server, Shop, assert_mentions, eventually};

fn connect(server: &Server, listener: &str) -> TcpStream {
    TcpStream::connect(server.url(listener).split('/').nth(2).unwrap()).unwrap()
}

/// Opens HTTP/2 streams to these methods on one connection, and sends no body.
fn open_streams(server: &Server, methods: &[&str]) -> TcpStream {
    let mut bytes = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0".to_vec();
    for (stream, method) in (0_u32..).zip(methods) {
        let (path, mut headers) = (format!("/giftgenius.v1.RecommenderService/{method}"), Vec::new());
        let fields = [(":method", "POST"), (":scheme", "http"), (":path", &path), ("content-type", "application/grpc")];
        for (name, value) in fields {
            headers.extend([&[0, name.len() as u8], name.as_bytes(), &[value.len() as u8], value.as_bytes()].concat());
        }
        bytes.extend([0, 0, headers.len() as u8, 1, 4]);
        bytes.extend((stream * 2 + 1).to_be_bytes().iter().chain(&headers));
    }
    let mut connection = connect(server, "grpc");
    connection.write_all(&bytes).unwrap();
    connection
}

fn calls(server: &Server, method: &str, outcome: &str) -> bool {
    let (_, metrics) = server.operations().get("/metrics").unwrap();
    metrics.contains(&format!("method=\"{method}\",outcome=\"{outcome}\""))
}

#[test]
fn streams_that_send_nothing_take_no_place_and_are_counted_when_they_go() {
    let shop = Shop::indexed("[auth]\nanonymous = [\"read\"]\n[server]\nmax_in_flight = 4");
    let server = shop.serve();
    let silent = open_streams(&server, &[&["GetShop"; 300][..], &["Nothing"]].concat());
    eventually("the unknown method is answered", || calls(&server, "unknown", "OTHER"));
    assert_eq!(server.client().gifts_for("chess", 50), ["chess"]);
    drop(silent);
    eventually("they are counted", || calls(&server, "GetShop", "ABANDONED") || calls(&server, "GetShop", "OTHER"));
}

#[cfg(unix)]
#[test]
fn idle_connections_give_way_before_the_files_run_out() {
    let shop = Shop::indexed("");
    let server = shop.serve_after("ulimit -n 200");
    let _idle: Vec<TcpStream> = ["grpc", "mcp"].iter().cycle().take(400).map(|name| connect(&server, name)).collect();
    server.client().upsert(gift("kite", "Kite", 9)).unwrap();
    assert_eq!(server.mcp().call("get_gift", json!({ "giftId": "chess" }))["ok"], true);
}

#[test]
fn a_log_that_nobody_reads_stops_no_call() {
    let shop = Shop::indexed("");
    let mut server = shop.serve_command().stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
    let address =
        log.find_map(|line| Some(serde_json::from_str::<Value>(&line.ok()?).ok()?["grpc"].as_str()?.to_owned()));
    let client = Client::new(&address.unwrap());
    // Each refusal is a line, and a pipe holds about 400.
    let refused = (0..1_000)
        .filter(|_| {
            client.get_shop(v1::GetShopRequest {}).is_err_and(|status| status.code() == tonic::Code::Unauthenticated)
        })
        .count();
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(refused, 1_000);
}

#[test]
fn a_product_of_very_many_variants_is_restocked_and_given_out_in_parts() {
    let shop = Shop::indexed("");
    let server = shop.serve();
    let client = server.client();
    let id = |number: usize| format!("variant-{number:090}");
    let variant = |number| v1::CatalogVariant { id: id(number), pricing: Some(pricing(5)), ..Default::default() };
    client.upsert(v1::CatalogGift { variants: (0..2_000).map(variant).collect(), ..gift("many", "Kite", 5) }).unwrap();
    let updates = (0..1_000).map(|number| new_stock(&id(number), 0)).collect();
    let results = client.update_inventory(v1::UpdateInventoryRequest { updates, update_time: None }).unwrap().results;
    assert!(error_codes(&results).iter().all(|code| code.is_empty()));

    let page = |first: &Value| server.mcp().call("get_gift", json!({ "giftId": "many", "firstVariant": first }));
    eventually("the stock shows", || page(&0.into())["gift"]["variants"][0]["inStock"] == false);
    let first = page(&0.into());
    let next = &first["gift"]["nextVariant"];
    assert!(first.to_string().len() < 30_000);
    assert_eq!(page(next)["gift"]["variants"][0]["id"], id(next.as_u64().unwrap() as usize));

    let batch = v1::BatchGetGiftsRequest { gift_ids: vec!["many".into(); 100], ..Default::default() };
    assert_mentions(&refusal(client.batch_get_gifts(batch)).message, &["16 MB", "at a time"]);
}

#[test]
fn orders_are_limited_for_each_address_behind_a_proxy() {
    let shop = Shop::indexed("[orders]\n[mcp]\norders_per_minute = 2");
    let server = shop.serve();
    let is_limited = |forwarded: &str| {
        let call = json!({ "name": "create_gift_order", "arguments": { "giftId": "chess" } });
        server.mcp().post("/mcp", &[("x-forwarded-for", forwarded)], "tools/call", call).1.contains("RATE_LIMITED")
    };
    let forwarded = ["203.0.113.1", "203.0.113.1, 10.0.0.1", "198.51.100.9, 203.0.113.1", "203.0.113.2"];
    assert_eq!(forwarded.map(is_limited), [false, false, true, false]);
}

#[test]
fn an_order_is_for_the_price_and_the_variant_that_the_shopper_saw() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let order = |arguments| server.mcp().call("create_gift_order", arguments);
    let refused = order(json!({ "giftId": "102", "expectedPrice": 28 }));
    assert_mentions(&refused.to_string(), &["PRICE_CHANGED", "29.50 USD"]);
    assert_eq!(order(json!({ "giftId": "102", "expectedPrice": 29.5 }))["order"]["total"], 29.5);

    server.client().update(new_stock("101", 0)).unwrap();
    assert_mentions(&order(json!({ "giftId": "gloves" })).to_string(), &["VALIDATION_ERROR", "102"]);
}
