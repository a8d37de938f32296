//! The links at which shoppers pay.

use giftgenius_catalog::IdOwner;
use giftgenius_orders::{Checkout, Line, NewOrder, OrderBook, OrderError, OrderSettings};

use crate::support::{Database, keyed, line, two_mugs};

/// With `ID` for the order's id.
async fn link(checkout: Checkout, shop_url: &str, lines: Vec<Line>) -> Option<String> {
    let database = Database::empty();
    let settings = OrderSettings { checkout, shop_url: Some(shop_url.parse().unwrap()), ..database.settings() };
    let book = OrderBook::open(settings).await.unwrap();
    let order = book.create(&keyed("a"), NewOrder { lines, message: None, ..two_mugs() }).await.unwrap();
    order.checkout_url.as_ref().map(|url| url.replace(&order.id, "ID"))
}

fn numbered_lines() -> Vec<Line> {
    vec![line("mug", Some(101), 2), line("kite", Some(205), 1)]
}

#[tokio::test]
async fn a_shopify_link_fills_the_cart_and_names_the_order() {
    assert_eq!(
        link(Checkout::Shopify, "https://shop.example.com", numbered_lines()).await.unwrap(),
        "https://shop.example.com/cart/101:2,205:1?attributes%5Bgiftgenius_order%5D=ID"
    );
}

#[tokio::test]
async fn a_woocommerce_link_fills_the_cart_of_a_shop_in_a_folder() {
    for shop_url in ["https://example.com/shop", "https://example.com/shop/"] {
        assert_eq!(
            link(Checkout::WooCommerce, shop_url, numbered_lines()).await.unwrap(),
            "https://example.com/shop/checkout-link/?products=101:2,205:1&utm_id=ID"
        );
    }
}

#[tokio::test]
async fn a_cart_that_cannot_be_filled_whole_gives_way_to_the_first_products_page() {
    let page = Some("https://shop.example.com/p/mug".to_owned());
    assert_eq!(link(Checkout::ProductPage, "https://shop.example.com", numbered_lines()).await, page);
    let partly_numbered = vec![line("mug", Some(101), 2), line("kite", None, 1)];
    assert_eq!(link(Checkout::Shopify, "https://shop.example.com", partly_numbered).await, page);
}

#[tokio::test]
async fn a_product_with_no_page_has_no_link() {
    let lines = vec![Line { page: None, ..line("mug", None, 1) }];
    assert_eq!(link(Checkout::Shopify, "https://shop.example.com", lines).await, None);
}

#[tokio::test]
async fn a_platforms_checkout_needs_the_shops_address() {
    let database = Database::empty();
    let opened = OrderBook::open(OrderSettings { checkout: Checkout::Shopify, ..database.settings() }).await;
    assert!(matches!(opened, Err(OrderError::Setting(message)) if message.contains("shop.url")));
}

#[tokio::test]
async fn one_platforms_id_fills_no_cart_of_another() {
    let of_woocommerce = || vec![Line { cart_number: Some((IdOwner::WooCommerce, 7)), ..line("mug", None, 1) }];
    let link = async |checkout| link(checkout, "https://shop.example.com", of_woocommerce()).await.unwrap();
    assert_eq!(link(Checkout::Shopify).await, "https://shop.example.com/p/mug");
    assert_eq!(link(Checkout::WooCommerce).await, "https://shop.example.com/checkout-link/?products=7:1&utm_id=ID");
}

#[tokio::test]
async fn a_cart_link_carries_the_shops_parameters_and_the_message_until_that_is_erased() {
    let (database, link_params) = (Database::empty(), vec![("utm_source".into(), "gift finder".into())]);
    let shop_url = Some("https://shop.example.com".parse().unwrap());
    let settings = OrderSettings { checkout: Checkout::Shopify, shop_url, link_params, ..database.settings() };
    let book = OrderBook::open(settings).await.unwrap();
    let order = NewOrder { lines: numbered_lines(), message: Some("Tea & love".into()), ..two_mugs() };
    let order = book.create(&keyed("a"), order).await.unwrap();
    assert!(order.checkout_url.unwrap().ends_with("&utm_source=gift+finder&note=Tea+%26+love"));
    book.tidy(jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24 * 400)).await.unwrap();
    assert!(book.get(&order.id).await.unwrap().checkout_url.unwrap().ends_with("&utm_source=gift+finder"));
}
