//! Databases that other releases wrote.

use giftgenius_catalog::{Currency, Money};
use giftgenius_database::DatabaseError;
use giftgenius_orders::{Attempt, OrderBook, OrderError, Status};
use jiff::Timestamp;
use sqlx::{AnyConnection, Connection, Executor};

use crate::support::{Database, EMAIL, MESSAGE, all_orders, dollars, keyed, place};

const DUMP: &str = include_str!("format-1.sql");

async fn restored(dump: &str) -> Database {
    let database = Database::empty();
    sqlx::any::install_default_drivers();
    let url = format!("sqlite://{}?mode=rwc", url::Url::from_file_path(database.path()).unwrap().path());
    let mut connection = AnyConnection::connect(&url).await.unwrap();
    connection.execute(dump).await.unwrap();
    connection.close().await.unwrap();
    database
}

#[tokio::test]
async fn every_field_of_its_orders_is_read() {
    let database = restored(DUMP).await;
    let book = database.open().await;
    let orders = all_orders(&book).await;
    let statuses: Vec<Status> = orders.iter().map(|order| order.status).collect();
    assert_eq!(statuses, [Status::AwaitingPayment, Status::Cancelled, Status::Paid, Status::AwaitingPayment]);
    let (scarf, course, mugs) = (&orders[1], &orders[2], &orders[3]);

    assert_eq!((scarf.total, scarf.lines[0].title.as_str()), (Money::new(24.into(), Currency::EUR), "Вовняний шарф"));
    assert_eq!((course.delivery_email.as_deref(), course.message.as_deref()), (Some(EMAIL), Some(MESSAGE)));
    let times = [course.created_at, course.updated_at].map(Timestamp::as_microsecond);
    assert_eq!(times, [1_798_249_977_659_462, 1_798_249_977_684_327]);
    let line = &mugs.lines[0];
    assert_eq!((line.gift_id.0.as_str(), line.variant_id.0.as_str(), line.quantity), ("mug", "102", 2));
    assert_eq!((line.unit_price, mugs.total), (dollars("14"), dollars("28")));
    let cart = format!("https://shop.example.com/cart/102:2?attributes%5Bgiftgenius_order%5D={}", mugs.id);
    assert_eq!(mugs.checkout_url, Some(cart));
}

#[tokio::test]
async fn its_keys_still_mean_their_orders_and_it_takes_changes() {
    let database = restored(DUMP).await;
    let book = database.open().await;
    let retry = Attempt::new(Default::default(), Some("first"), r#"[[["mug","102",2]],null,null]"#);
    let id = place(&book, &retry).await.id;
    assert_eq!(id, "ord_b6d18b2d2c53a6fbd71a3292");
    assert_eq!(book.set_status(&id, Status::Paid).await.unwrap().status, Status::Paid);
    place(&book, &keyed("new")).await;
    assert_eq!(all_orders(&book).await.len(), 5);
}

#[tokio::test]
async fn a_newer_format_is_refused() {
    let database = restored(&format!("{DUMP} INSERT INTO giftgenius_format VALUES (99);")).await;
    let refused = OrderBook::open(database.settings()).await;
    assert!(matches!(refused, Err(OrderError::Database(DatabaseError::NewerFormat { found: 99, .. }))));
}
