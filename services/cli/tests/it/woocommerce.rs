//! WooCommerce's webhooks, with bodies in the forms of its REST API. Each is sent twice.

use giftgenius_proto::v1::OrderStatus;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::grpc::order_of;
use crate::support::webhooks::{SECRET, after_the_feed, deliver, expect_variants, orders_learnt};
use crate::support::{Server, Shop};

const FEED: &str = "\
ID,Type,SKU,Name,Published,In stock?,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)
10,simple,CH,Wooden Chess Set,1,1,5,45,,,
20,variable,TP,Cast Iron Teapot,1,1,,,,Size,\"Small, Large\"
21,variation,TP-S,Cast Iron Teapot - Small,1,1,4,30,TP,Size,Small
22,variation,,Cast Iron Teapot - Large,1,1,2,40,TP,Size,Large
";

fn shop() -> (Shop, impl Fn(i64) -> Timestamp) {
    let shop = Shop::new(&format!("[orders]\n[webhooks]\nwoocommerce_secret = '{SECRET}'"));
    let at = after_the_feed(&shop, FEED);
    (shop, at)
}

#[track_caller]
fn send(server: &Server, topic: &str, body: &Value) -> String {
    deliver(server, "woocommerce", &[("x-wc-webhook-topic", topic)], body)
}

fn with(mut body: Value, changes: Value) -> Value {
    body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    body
}

fn gmt(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S").to_string()
}

fn simple(id: u64, name: &str, price: &str, time: Timestamp) -> Value {
    json!({
        "id": id, "name": name, "permalink": format!("https://shop.example.com/product/{id}/"), "date_modified_gmt": gmt(time),
        "type": "simple", "status": "publish", "catalog_visibility": "visible", "description": "<p>Well made.</p>", "sku": "",
        "price": price, "regular_price": price, "sale_price": "", "date_on_sale_from_gmt": null, "date_on_sale_to_gmt": null,
        "virtual": false, "external_url": "", "manage_stock": false, "stock_quantity": null, "stock_status": "instock",
        "backorders_allowed": false, "sold_individually": false, "average_rating": "0.00", "rating_count": 0, "parent_id": 0,
        "categories": [], "tags": [], "images": [], "attributes": [], "variations": []
    })
}

fn variation(id: u64, size: &str, price: &str, time: Timestamp) -> Value {
    with(
        simple(id, size, price, time),
        json!({ "type": "variation", "parent_id": 20, "attributes": [{ "id": 0, "name": "Size", "option": size }] }),
    )
}

fn variable(variations: &[u64], time: Timestamp) -> Value {
    with(
        simple(20, "Iron Teapot", "30", time),
        json!({ "type": "variable", "regular_price": "", "sku": "TP", "variations": variations }),
    )
}

#[test]
fn the_ping_is_answered_and_the_newest_body_of_a_product_counts() {
    let (shop, at) = shop();
    let server = shop.serve();
    let post = |body| server.web().send("POST", "/webhooks/woocommerce", &[], body).status();
    assert_eq!([post("webhook_id=15"), post("{\"id\":10}")], [200, 401]);
    assert_eq!(send(&server, "product.updated", &simple(10, "Wooden Chess Set", "1", at(-5))), "passed over");
    send(
        &server,
        "product.updated",
        &with(simple(10, "Wooden Chess Set", "45", at(20)), json!({ "sale_price": "39.5" })),
    );
    send(&server, "product.updated", &simple(10, "Wooden Chess Set", "50", at(10)));
    send(
        &server,
        "product.created",
        &with(simple(30, "Cork Yoga Mat", "60", at(10)), json!({ "stock_status": "outofstock" })),
    );
    expect_variants(&server, "30", &["30 60 out"]);
    expect_variants(&server, "10", &["10 39.5 in"]);

    send(&server, "product.deleted", &json!({ "id": 10 }));
    send(&server, "product.updated", &simple(10, "Wooden Chess Set", "50", at(30)));
    expect_variants(&server, "10", &[]);
    send(&server, "product.restored", &simple(10, "Wooden Chess Set", "47", at(40)));
    expect_variants(&server, "10", &["10 47 in"]);
    assert_eq!(send(&server, "product.deleted", &json!({ "id": 77 })), "unknown product");
    assert_eq!(send(&server, "coupon.created", &json!({ "id": 77 })), "unknown topic");
}

#[test]
fn variations_come_apart_from_their_product_and_in_any_order() {
    let (shop, at) = shop();
    let server = shop.serve();
    send(
        &server,
        "product.updated",
        &with(variation(22, "Large", "42", at(30)), json!({ "manage_stock": true, "stock_quantity": 0 })),
    );
    send(&server, "product.updated", &variation(21, "Small", "31", at(10)));
    send(&server, "product.updated", &variation(22, "Large", "41", at(20)));
    send(&server, "product.created", &variation(23, "Huge", "55", at(25)));
    send(&server, "product.updated", &variable(&[21, 22, 23], at(26)));
    expect_variants(&server, "20", &["21 31 in", "22 42 out", "23 55 in"]);

    send(&server, "product.deleted", &json!({ "id": 21 }));
    expect_variants(&server, "20", &["22 42 out", "23 55 in"]);
    send(&server, "product.updated", &with(variable(&[22, 23], at(40)), json!({ "status": "draft" })));
    send(&server, "product.updated", &variation(22, "Large", "43", at(50)));
    expect_variants(&server, "20", &[]);
    // The feed's prices are outdated, so the product's own lowest stands for its variations.
    send(&server, "product.updated", &with(variable(&[22, 23], at(60)), json!({ "price": "43" })));
    send(
        &server,
        "product.updated",
        &with(variation(23, "Huge", "55", at(70)), json!({ "stock_status": "outofstock" })),
    );
    expect_variants(&server, "20", &["20 43 in"]);
}

#[test]
fn an_older_body_of_a_product_leaves_newer_variations_alone_and_a_sku_is_no_id() {
    let (shop, at) = shop();
    let server = shop.serve();
    send(&server, "product.updated", &variation(21, "Small", "31", at(30)));
    send(&server, "product.created", &variation(23, "Huge", "55", at(30)));
    send(&server, "product.updated", &with(variable(&[21, 22], at(20)), json!({ "stock_status": "outofstock" })));
    send(&server, "product.created", &with(simple(57, "Cork Yoga Mat", "60", at(10)), json!({ "sku": "10" })));
    expect_variants(&server, "57", &["57 60 in"]);
    expect_variants(&server, "20", &["21 31 in", "22 40 out", "23 55 in"]);
    expect_variants(&server, "10", &["10 45 in"]);
}

#[test]
fn orders_settle_ours_and_count_as_sales_until_they_are_refunded() {
    let (shop, at) = shop();
    let server = shop.serve();
    let [paid, refunded] = [(); 2].map(|()| server.client().order(order_of("21", 1)).id);
    let order = |id: u64, status: &str, seconds, ours: &str| {
        let body = json!({
            "id": id, "number": id.to_string(), "status": status, "date_created": "2025-03-04T19:00:00",
            "date_modified_gmt": gmt(at(seconds)), "billing": { "email": "zzelda@example.com" },
            "line_items": [{ "id": 315, "product_id": 20, "variation_id": 21, "quantity": 1, "sku": "TP-S" }],
            "meta_data": [{ "id": 9, "key": "_wc_order_attribution_utm_id", "value": ours }]
        });
        send(&server, "order.updated", &body)
    };
    assert_eq!(order(1, "pending", 5, &paid), "passed over");
    order(8, "cancelled", 6, &paid);
    order(1, "processing", 10, &paid);
    order(9, "cancelled", 15, &paid);
    order(2, "refunded", 20, &refunded);
    order(2, "completed", 10, &refunded);
    order(3, "completed", 10, "a campaign of the shop");

    let statuses: Vec<_> = server.client().newest_orders().iter().map(|order| order.status()).collect();
    assert_eq!((statuses, orders_learnt(&shop)), (vec![OrderStatus::Cancelled, OrderStatus::Paid], 2));
}
