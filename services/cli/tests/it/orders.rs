//! Orders, their checkout links and their webhooks.

use std::collections::BTreeSet;

use giftgenius_proto::{ErrorCode, v1};
use serde_json::json;

use crate::support::grpc::{amount, new_price, new_stock, order_of, pricing, refusal};
use crate::support::{Client, Receiver, Run, Shop, assert_mentions, assert_omits, at_once, wait_for};

fn keyed(key: &str, request: v1::CreateGiftOrderRequest) -> v1::CreateGiftOrderRequest {
    v1::CreateGiftOrderRequest { idempotency_key: key.into(), ..request }
}

/// Spreads 100 copies of a request over the clients. Its message tells its orders from others in the database.
pub(crate) fn assert_a_hundred_make_one(clients: &[Client], receiver: &Receiver, request: &v1::CreateGiftOrderRequest) {
    let orders = at_once(100, |number| {
        wait_for("an order", || match clients[number % clients.len()].create_gift_order(request.clone()) {
            // On a slow disk, the line for the database can outlast its time limit.
            Err(status) if status.code() == tonic::Code::Unavailable => None,
            outcome => outcome.unwrap().order,
        })
    });
    assert!(orders.iter().all(|order| *order == orders[0]), "{orders:?}");
    assert_eq!(clients[0].newest_orders().iter().filter(|order| order.message == request.message).count(), 1);

    // The outbox sends the oldest first, so a second announcement would be under way by the time of the payment's.
    receiver.wait_for("order.created", &orders[0].id);
    clients[0].mark(&orders[0], v1::OrderStatus::Paid).unwrap();
    receiver.wait_for("order.paid", &orders[0].id);
    let created = receiver.received("order.created").into_iter();
    let ids: BTreeSet<String> =
        created.filter(|webhook| webhook.event["data"]["message"] == request.message).map(|one| one.id).collect();
    assert_eq!(ids.len(), 1, "{ids:?}");
}

#[test]
fn a_hundred_identical_orders_make_one_order_and_one_webhook_id() {
    let receiver = Receiver::start();
    let shop = Shop::indexed(&receiver.settings());
    let server = shop.serve();
    for (key, message) in [("one-key", "With a key"), ("", "Without a key")] {
        let (message, shopper_id) = (message.into(), "one-shopper".into());
        let request = v1::CreateGiftOrderRequest { message, shopper_id, ..keyed(key, order_of("chess", 1)) };
        assert_a_hundred_make_one(&[server.client()], &receiver, &request);
    }
}

#[test]
fn a_kill_between_an_order_and_its_webhook_loses_neither() {
    let receiver = Receiver::start();
    let shop = Shop::indexed(&receiver.settings());
    let server = shop.serve();
    let message = "<b>\"Enjoy\"</b> & {{more}}\nЗі святом!";
    let request = v1::CreateGiftOrderRequest { message: message.into(), ..keyed("one-key", order_of("chess", 1)) };
    receiver.stall_once();
    let order = server.client().order(request.clone());
    let unanswered = receiver.wait_for("order.created", &order.id);
    drop(server);

    let restarted = shop.serve();
    assert_eq!(restarted.client().newest_orders(), std::slice::from_ref(&order));
    assert_eq!(restarted.client().order(request), order);
    // It comes once the dead sender's lease has run out.
    let resent = wait_for("the webhook to be sent again", || receiver.received("order.created").into_iter().nth(1));
    assert_eq!(resent, unanswered);
    assert_eq!(resent.event["data"]["message"], message);
}

#[test]
fn a_key_belongs_to_one_order_of_one_shopper() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let order = |shopper: &str, quantity: u32| {
        let arguments = json!({ "giftId": "grinder", "quantity": quantity, "idempotencyKey": "one-key" });
        server.mcp().call_as(shopper, "create_gift_order", arguments)
    };
    let first = order("one", 1);
    assert_eq!(first["order"]["status"], "awaiting_payment");
    assert_eq!(order("one", 2)["error"]["code"], "IDEMPOTENCY_CONFLICT");
    let others = order("another", 1);
    assert!(others["ok"] == true && others["order"]["id"] != first["order"]["id"], "{others}");

    server.client().update(new_stock("grinder", 0)).unwrap();
    assert_eq!(order("one", 1), first, "a retry gets its order though the gift has sold out");
}

#[test]
fn an_order_is_checked_against_the_newest_stock_and_price() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let client = server.client();
    let refused = |id: &str, quantity: i32| refusal(client.create_gift_order(order_of(id, quantity)));
    assert_eq!(refused("nothing", 1).code, ErrorCode::GiftNotFound);
    assert_eq!(refused("beans", 1).code, ErrorCode::OutOfStock);
    assert_mentions(&refused("grinder", 6).to_string(), &["OUT_OF_STOCK", "only 5"]);
    assert_eq!(refused("course", 1).field.as_deref(), Some("delivery_email"));

    client.update(new_stock("press", 0)).unwrap();
    assert_eq!(refused("press", 1).code, ErrorCode::OutOfStock);
    client.update(new_price("grinder", pricing(33))).unwrap();
    assert_eq!(amount(&client.order(order_of("grinder", 5)).total), 165.0);
    assert_eq!(client.newest_orders().len(), 1);
}

#[test]
fn a_gift_with_several_variants_needs_one_chosen() {
    let shop = Shop::indexed("[orders]");
    let server = shop.serve();
    let order = |variant: Option<&str>| {
        server.mcp().call("create_gift_order", json!({ "giftId": "gloves", "variantId": variant, "quantity": 3 }))
    };
    let unchosen = order(None).to_string();
    assert_mentions(&unchosen, &["VALIDATION_ERROR", "variantId", "101 (S)", "102 (M)"]);
    assert_omits(&unchosen, &["103"]);
    assert_eq!(order(Some("103"))["error"]["code"], "OUT_OF_STOCK");
    assert_eq!(order(Some("999"))["error"]["code"], "VALIDATION_ERROR");
    assert_eq!(order(Some("102"))["order"]["total"], 88.5);
}

#[test]
fn the_checkout_link_is_a_filled_cart_where_the_platform_allows() {
    let shop = Shop::new("[shop]\nurl = 'https://shop.example.com'\n[orders]\ncheckout = 'shopify'");
    assert_mentions(&shop.command("reindex catalog.csv").succeeds(), &["orders for 6 products will link to"]);
    let links = [
        ("shopify", "https://shop.example.com/cart/102:2?attributes%5Bgiftgenius_order%5D=ORDER"),
        ("woocommerce", "https://shop.example.com/checkout-link/?products=102:2&utm_id=ORDER"),
        ("product_page", "https://shop.example.com/p/gloves"),
    ];
    for (platform, link) in links {
        let server = shop.serve_command().env("GIFTGENIUS_ORDERS_CHECKOUT", platform).serving();
        let order = server.client().order(keyed(platform, order_of("102", 2)));
        assert_eq!(order.checkout_url, link.replace("ORDER", &order.id));
        let without_cart = server.client().order(keyed(&format!("{platform}-chess"), order_of("chess", 1)));
        assert_eq!(without_cart.checkout_url, "https://shop.example.com/p/chess");
    }
}

#[test]
fn the_shop_reads_orders_and_marks_them_paid_or_cancelled() {
    use v1::OrderStatus::{Cancelled, Expired, Paid};

    let receiver = Receiver::start();
    let shop = Shop::indexed(&receiver.settings());
    let server = shop.serve();
    let client = server.client();
    let email = "shopper@example.com";
    let course = client.order(v1::CreateGiftOrderRequest { delivery_email: email.into(), ..order_of("course", 1) });
    let chess = client.order(order_of("chess", 1));
    assert_eq!(course.delivery_email, "");
    let stored = client.get_order(v1::GetOrderRequest { order_id: course.id.clone() }).unwrap().order.unwrap();
    assert_eq!(stored.delivery_email, email);

    let paid = client.mark(&course, Paid).unwrap();
    assert_eq!(paid.status(), Paid);
    assert_eq!(client.mark(&course, Paid).unwrap(), paid);
    assert_eq!(client.mark(&chess, Cancelled).unwrap().status(), Cancelled);
    assert_eq!(refusal(client.mark(&chess, Paid)).code, ErrorCode::OrderClosed);
    assert_eq!(refusal(client.mark(&chess, Expired)).code, ErrorCode::Validation);
    assert_eq!(receiver.wait_for("order.paid", &course.id).event["data"]["deliveryEmail"], email);
    receiver.wait_for("order.cancelled", &chess.id);

    let list = |request: v1::ListOrdersRequest| client.list_orders(request).unwrap();
    let first = list(v1::ListOrdersRequest { page_size: 1, ..Default::default() });
    assert_eq!(first.orders[0].id, chess.id);
    let rest = list(v1::ListOrdersRequest { page_token: first.next_page_token, ..Default::default() });
    assert_eq!(rest, v1::ListOrdersResponse { orders: vec![paid], next_page_token: String::new() });
    assert_eq!(list(v1::ListOrdersRequest { status: Paid.into(), ..Default::default() }), rest);
}
