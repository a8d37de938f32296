//! What a server records, and what `report` makes of it.

use giftgenius_proto::v1;
use serde_json::{Value, json};

use crate::support::{Run, Shop, assert_mentions, assert_omits, eventually, wait_for};

fn coffee() -> Value {
    json!({ "segments": ["coffee"], "budget": { "max": 40, "currency": "USD" }, "occasion": "birthday" })
}

#[test]
fn answers_clicks_and_orders_are_counted_and_no_sentence_or_address_is_kept() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let (mcp, web, as_json) = (server.mcp(), server.web(), [("content-type", "application/json")]);
    let result = &mcp.rpc("tools/call", json!({ "name": "recommend_gifts", "arguments": coffee() }))["result"];
    let id = result["_meta"]["giftgenius/answerId"].as_str().unwrap();
    assert_omits(&result["content"].to_string(), &[id]);
    let gifts: Vec<&Value> =
        result["structuredContent"]["items"].as_array().unwrap().iter().map(|item| &item["id"]).collect();
    assert_eq!(mcp.call("get_gift_pictures", json!({ "giftIds": gifts }))["answerId"], id);
    for _ in 0..3 {
        mcp.call("record_click", json!({ "answerId": id, "giftId": "press" }));
    }
    let sentence = json!({ "text": "My sister Zzelda loves coffee", "segments": ["zzelda@example.com", "quoits"] });
    let found = web.send("POST", "/v1/find", &as_json, &sentence.to_string());
    let id = found.headers()["giftgenius-answer-id"].to_str().unwrap();
    assert_eq!(web.tool("record_click", json!({ "answerId": id, "giftId": "grinder" })).0, 200);
    assert_eq!(web.tool("record_click", json!({ "answerId": "x", "giftId": "grinder" })).0, 400);
    web.tool(
        "create_gift_order",
        json!({ "giftId": "grinder", "answerId": id, "deliveryEmail": "zzelda@example.com" }),
    );
    mcp.call("create_gift_order", json!({ "giftId": "press" }));
    server.client().mark(&server.client().newest_orders()[1], v1::OrderStatus::Paid).unwrap();
    server.client().gifts_for("chess", 8);

    let report =
        wait_for("the events", || Some(shop.command("report").json()).filter(|report| report["requests"] == 3));
    let figures = ["empty", "clicks", "orders", "ordered", "revenue"].map(|name| report[name].as_f64().unwrap());
    assert_eq!(figures, [1.0, 2.0, 2.0, 54.0, 30.0]);
    assert_eq!(report["interests"][0], json!({ "name": "coffee", "requests": 2 }));
    assert_eq!(report["notFound"], json!([{ "segment": "chess", "budgetUpTo": 10, "requests": 1 }]));
    assert_eq!(report["wordsNotFound"], json!([{ "segment": "quoits", "budgetUpTo": null, "requests": 1 }]));
    assert_mentions(&shop.command("report").succeeds(), &["revenue   30", "quoits", "birthday"]);
    let stored = std::fs::read(shop.path("index/events.db")).unwrap();
    assert_omits(&String::from_utf8_lossy(&stored).to_lowercase(), &["zzelda", "127.0.0.1"]);
    assert_eq!(shop.command("report --to 2020-01-01").json()["requests"], 0);
}

#[test]
fn answers_go_on_while_the_store_fails_and_the_loss_is_counted() {
    let shop = Shop::indexed("[events]\ndatabase = 'later/events.db'");
    let server = shop.serve();
    assert_eq!(server.client().gifts_for("chess", 50), ["chess"]);
    eventually("the loss is counted", || server.operations().metric("giftgenius_lost_events_total") == 1.0);
    assert_eq!(server.operations().get("/readyz").unwrap(), (200, "ready, but failing: events\n".into()));

    std::fs::create_dir(shop.path("later")).unwrap();
    server.client().gifts_for("chess", 50);
    eventually("it records again", || shop.command("report").json()["requests"] == 1);
}

#[test]
fn nothing_is_recorded_where_it_is_turned_off() {
    let shop = Shop::indexed("[events]\nenabled = false");
    let server = shop.serve();
    let result = &server.mcp().rpc("tools/call", json!({ "name": "recommend_gifts", "arguments": coffee() }))["result"];
    assert_eq!((&result["structuredContent"]["ok"], &result["_meta"]), (&json!(true), &Value::Null));
    assert_eq!(shop.command("report").json()["requests"], 0);
    assert!(!shop.path("index/events.db").exists());
}
