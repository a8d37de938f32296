//! Shopify's webhooks, with bodies in the forms of its documentation. Each is sent twice.

use giftgenius_proto::v1::OrderStatus;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::grpc::order_of;
use crate::support::webhooks::{SECRET, after_the_feed, deliver, expect_variants, orders_learnt, signature};
use crate::support::{Run, Server, Shop};

const FEED: &str = "\
Handle,Title,Published,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price
teapot,Cast Iron Teapot,true,Size,Small,TP-S,shopify,4,deny,30
teapot,,,,Large,TP-L,shopify,2,deny,40
poster,Chess Poster,true,Title,Default Title,PO,,0,deny,12
";

fn shop() -> (Shop, impl Fn(i64) -> Timestamp) {
    let shop = Shop::new(&format!("[orders]\n[webhooks]\nshopify_secret = '{SECRET}'"));
    let at = after_the_feed(&shop, FEED);
    (shop, at)
}

#[track_caller]
fn send(server: &Server, topic: &str, time: Timestamp, body: &Value) -> String {
    deliver(server, "shopify", &[("x-shopify-topic", topic), ("x-shopify-triggered-at", &time.to_string())], body)
}

fn variant(id: u64, option: &str, sku: &str, price: &str, quantity: i32) -> Value {
    json!({
        "admin_graphql_api_id": format!("gid://shopify/ProductVariant/{id}"), "id": id, "title": option, "option1": option,
        "option2": null, "option3": null, "sku": sku, "price": price, "compare_at_price": null, "inventory_policy": "deny",
        "inventory_item_id": id + 900, "inventory_quantity": quantity, "old_inventory_quantity": quantity, "taxable": true
    })
}

fn product(id: u64, handle: &str, title: &str, variants: &[Value]) -> Value {
    json!({
        "admin_graphql_api_id": format!("gid://shopify/Product/{id}"), "id": id, "handle": handle, "title": title,
        "body_html": "<p>Well made.</p>", "vendor": "Acme", "product_type": "", "tags": "", "status": "active",
        "published_at": "2021-12-31T19:00:00-05:00", "published_scope": "web", "variants": variants,
        "options": [{ "name": "Size", "position": 1 }], "images": [], "image": null, "category": null
    })
}

fn teapot(price: &str, quantity: i32) -> Value {
    product(
        1,
        "teapot",
        "Cast Iron Teapot",
        &[variant(11, "Small", "TP-S", price, quantity), variant(12, "Large", "TP-L", "40.00", 2)],
    )
}

fn order(id: u64, status: &str, ours: &str, quantity: u32) -> Value {
    json!({
        "id": id, "name": format!("#{id}"), "email": "zzelda@example.com", "created_at": "2025-03-04T19:00:00-05:00",
        "cancelled_at": null, "financial_status": status, "test": false,
        "note_attributes": [{ "name": "giftgenius_order", "value": ours }],
        "line_items": [{ "id": 5, "product_id": 1, "variant_id": 11, "sku": "TP-S", "quantity": quantity }]
    })
}

#[test]
fn the_newest_body_of_a_product_counts_and_outlasts_a_kill() {
    let (shop, at) = shop();
    let server = shop.serve();
    send(&server, "products/update", at(20), &teapot("28.00", 0));
    send(&server, "products/update", at(10), &teapot("35.00", 9));
    // Its stock is not counted, so the 0 in its body means nothing. Its new handle does not make it another product.
    send(
        &server,
        "products/update",
        at(10),
        &product(2, "print", "Chess Poster", &[variant(21, "Default Title", "PO", "14.00", 0)]),
    );
    send(
        &server,
        "products/create",
        at(-9),
        &product(3, "mat", "Cork Yoga Mat", &[variant(31, "Default Title", "", "60.00", 3)]),
    );
    drop(server);

    let server = shop.serve();
    expect_variants(&server, "teapot", &["11 28 out", "12 40 in"]);
    expect_variants(&server, "poster", &["21 14 in"]);
    assert_eq!(server.client().gifts_for("yoga", 100), ["mat"]);

    let mut draft = teapot("28.00", 5);
    draft["status"] = "draft".into();
    send(&server, "products/update", at(30), &draft);
    expect_variants(&server, "teapot", &[]);
    send(&server, "products/update", at(40), &teapot("28.00", 5));
    expect_variants(&server, "teapot", &["11 28 in", "12 40 in"]);
}

#[test]
fn an_id_that_is_a_handle_follows_it_and_may_pass_to_another_product() {
    let (shop, at) = shop();
    let server = shop.serve();
    let mat = |id: u64, handle: &str| product(id, handle, "Cork Yoga Mat", &[variant(id * 10, "One", "", "60.00", 3)]);
    send(&server, "products/create", at(10), &mat(3, "mat"));
    send(&server, "products/create", at(30), &mat(4, "mat"));
    send(&server, "products/update", at(20), &mat(3, "old-mat"));
    expect_variants(&server, "old-mat", &["30 60 in"]);
    send(&server, "products/update", at(40), &mat(3, "older-mat"));
    expect_variants(&server, "old-mat", &[]);
    assert_eq!(server.client().gifts_for("yoga", 100), ["mat", "older-mat"]);
    expect_variants(&server, "mat", &["40 60 in"]);
}

#[test]
fn one_locations_level_does_not_sell_out_what_the_products_body_still_counts() {
    let (shop, at) = shop();
    let server = shop.serve();
    send(&server, "products/update", at(10), &teapot("30.00", 50));
    send(
        &server,
        "inventory_levels/update",
        at(11),
        &json!({ "inventory_item_id": 911, "location_id": 7, "available": 0 }),
    );
    drop(server);
    expect_variants(&shop.serve(), "teapot", &["11 30 in", "12 40 in"]);
}

#[test]
fn a_deletion_holds_though_it_overtakes_the_products_creation() {
    let (shop, at) = shop();
    let server = shop.serve();
    assert_eq!(send(&server, "products/delete", at(20), &json!({ "id": 3 })), "unknown product");
    send(
        &server,
        "products/create",
        at(10),
        &product(3, "mat", "Cork Yoga Mat", &[variant(31, "One", "", "60.00", 3)]),
    );
    send(&server, "products/update", at(10), &teapot("30.00", 4));
    assert_eq!(send(&server, "products/delete", at(20), &json!({ "id": 1 })), "applied");
    expect_variants(&server, "teapot", &[]);
    assert_eq!(server.client().shop().product_count, 1);
}

#[test]
fn levels_of_stock_add_up_over_locations_in_any_order() {
    let (shop, at) = shop();
    let server = shop.serve();
    let level = |seconds, item: u64, location: u64, available: i32| {
        let body = json!({ "inventory_item_id": item, "location_id": location, "available": available, "updated_at": at(seconds) });
        send(&server, "inventory_levels/update", at(seconds), &body)
    };
    assert_eq!(level(20, 911, 7, 0), "unknown product");
    send(&server, "products/update", at(10), &teapot("30.00", 4));
    level(15, 911, 7, 3);
    expect_variants(&server, "teapot", &["11 30 out", "12 40 in"]);

    // The large one may have stock at the location of which nothing has been heard.
    assert_eq!(level(30, 912, 8, 0), "passed over");
    level(31, 911, 8, 1);
    expect_variants(&server, "teapot", &["11 30 in", "12 40 in"]);
    level(32, 912, 7, 0);
    expect_variants(&server, "teapot", &["11 30 in", "12 40 out"]);
    send(&server, "inventory_items/update", at(40), &json!({ "id": 912, "sku": "TP-L", "tracked": false }));
    expect_variants(&server, "teapot", &["11 30 in", "12 40 in"]);
}

#[test]
fn orders_settle_ours_and_count_as_sales_until_they_are_refunded() {
    let (shop, at) = shop();
    let server = shop.serve();
    send(&server, "products/update", at(1), &teapot("30.00", 50));
    expect_variants(&server, "teapot", &["11 30 in", "12 40 in"]);
    let [paid, short, refunded, overtaken] = [(); 4].map(|()| server.client().order(order_of("11", 2)).id);
    let refund = |order: u64| {
        let line = json!({ "quantity": 2, "line_item_id": 5, "line_item": { "product_id": 1, "variant_id": 11, "sku": "TP-S" } });
        send(
            &server,
            "refunds/create",
            at(30),
            &json!({ "id": order + 70, "order_id": order, "refund_line_items": [line] }),
        )
    };
    send(&server, "orders/paid", at(10), &order(1, "paid", &paid, 2));
    send(&server, "orders/paid", at(10), &order(2, "paid", &short, 1));
    send(&server, "orders/paid", at(10), &order(3, "paid", &refunded, 2));
    refund(3);
    refund(4);
    send(&server, "orders/paid", at(10), &order(4, "paid", &overtaken, 2));
    let mut cancelled = order(5, "paid", "", 1);
    cancelled["cancelled_at"] = "2025-03-05T10:00:00-05:00".into();
    send(&server, "orders/cancelled", at(20), &cancelled);
    send(&server, "orders/paid", at(10), &order(5, "paid", "", 1));

    let statuses: Vec<_> = server.client().newest_orders().iter().rev().map(|order| order.status()).collect();
    assert_eq!(
        statuses,
        [OrderStatus::Paid, OrderStatus::AwaitingPayment, OrderStatus::Cancelled, OrderStatus::Cancelled]
    );
    assert_eq!(orders_learnt(&shop), 2);
    shop.write("orders.csv", "Name,Created at,Lineitem quantity,Lineitem name\n#1,2025-03-04,2,Cast Iron Teapot - Small\n#5,2025-03-04,1,Chess Poster\n");
    assert_eq!(shop.command("learn orders.csv").json()["orders"], 2);
}

#[test]
fn only_what_is_signed_changes_anything_and_the_rest_is_counted() {
    let (shop, at) = shop();
    let (server, body) = (shop.serve(), teapot("1.00", 1).to_string());
    let status = |path: &str, signature: &str, body: &str| {
        let headers = [("x-shopify-topic", "products/update"), ("x-shopify-hmac-sha256", signature)];
        server.mcp().send("POST", path, &headers, body).status()
    };
    for wrong in ["", "?", &signature("another-secret-of-length", &body), &signature(SECRET, "{}")] {
        assert_eq!(status("/webhooks/shopify", wrong, &body), 401);
    }
    assert_eq!(status("/webhooks/woocommerce", &signature(SECRET, &body), &body), 404);
    assert_eq!(status("/webhooks/shopify", &signature(SECRET, "<product/>"), "<product/>"), 400);
    let test = [("x-shopify-topic", "products/update"), ("x-shopify-test", "true")];
    assert_eq!(deliver(&server, "shopify", &test, &teapot("1.00", 1)), "passed over");
    assert_eq!(send(&server, "themes/publish", at(1), &json!({ "id": 1 })), "unknown topic");

    let count = |outcome| {
        server
            .operations()
            .metric(&format!("giftgenius_platform_webhooks_total{{platform=\"shopify\",outcome=\"{outcome}\"}}"))
    };
    assert_eq!([count("bad_signature"), count("unknown_topic")], [4.0, 2.0]);
    drop(server);
    assert_eq!(shop.serve().client().price_of("teapot"), Some(30.0));
}

#[cfg(unix)]
#[test]
fn what_cannot_be_stored_is_not_acknowledged() {
    let (shop, _) = shop();
    let server = shop.serve_command().env("GIFTGENIUS_REPLICA", "yes").serving();
    let body = teapot("1.00", 1).to_string();
    let send = |server: &Server, body: &str| {
        let headers = [("x-shopify-topic", "products/update"), ("x-shopify-hmac-sha256", &signature(SECRET, body))];
        server.web().send("POST", "/webhooks/shopify", &headers, body).status()
    };
    assert_eq!(send(&server, &body), 503);
    let variants =
        Vec::from_iter((100..200).map(|id| variant(id, &format!("Size {id}{}", "x".repeat(150)), "", "9.00", 1)));
    let large = product(1, "teapot", "Cast Iron Teapot", &variants).to_string();
    shop.write("giftgenius.toml", format!("[webhooks]\nshopify_secret = '{SECRET}'"));
    assert_eq!(send(&shop.serve_with_little_room(), &large), 503);
}
