//! What time does to an order.

use std::fs;

use giftgenius_orders::{OrderBook, OrderSettings, Status};
use jiff::{SignedDuration, Timestamp};

use crate::support::{Database, EMAIL, EXPIRE_AFTER, KEEP_EMAIL_FOR, MESSAGE, all_orders, keyed, place};

const MINUTE: SignedDuration = SignedDuration::from_mins(1);

fn is_on_disk(database: &Database, text: &str) -> bool {
    let files = fs::read_dir(database.folder.path()).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    files.collect::<Vec<_>>().concat().windows(text.len()).any(|bytes| bytes == text.as_bytes())
}

#[tokio::test]
async fn only_an_unpaid_order_expires_and_only_when_its_time_is_up() {
    let database = Database::empty();
    let book = database.open().await;
    let (paid, unpaid) = (place(&book, &keyed("a")).await, place(&book, &keyed("b")).await);
    book.set_status(&paid.id, Status::Paid).await.unwrap();

    book.tidy(unpaid.created_at + EXPIRE_AFTER - MINUTE).await.unwrap();
    assert_eq!(book.get(&unpaid.id).await.unwrap().status, Status::AwaitingPayment);
    book.tidy(unpaid.created_at + EXPIRE_AFTER + MINUTE).await.unwrap();
    assert_eq!(book.get(&unpaid.id).await.unwrap().status, Status::Expired);
    assert_eq!(book.get(&paid.id).await.unwrap().status, Status::Paid);
}

#[tokio::test]
async fn an_address_and_a_message_are_erased_from_the_order_and_from_the_disk() {
    let database = Database::empty();
    let book = database.open().await;
    let order = place(&book, &keyed("a")).await;
    book.set_status(&order.id, Status::Paid).await.unwrap();

    book.tidy(order.created_at + KEEP_EMAIL_FOR - MINUTE).await.unwrap();
    assert_eq!(book.get(&order.id).await.unwrap().delivery_email.as_deref(), Some(EMAIL));
    assert!(is_on_disk(&database, EMAIL) && is_on_disk(&database, MESSAGE));

    book.tidy(order.created_at + KEEP_EMAIL_FOR + MINUTE).await.unwrap();
    let kept = book.get(&order.id).await.unwrap();
    assert_eq!((kept.delivery_email, kept.message), (None, None));
    assert_eq!((kept.status, kept.total, kept.lines), (Status::Paid, order.total, order.lines));
    assert!(!is_on_disk(&database, EMAIL) && !is_on_disk(&database, MESSAGE));
}

#[tokio::test]
async fn unpaid_orders_are_removed_only_on_request() {
    let database = Database::empty();
    let book = database.open().await;
    let paid = place(&book, &keyed("paid")).await;
    book.set_status(&paid.id, Status::Paid).await.unwrap();
    place(&book, &keyed("unpaid")).await;
    let later = Timestamp::now() + EXPIRE_AFTER + SignedDuration::from_hours(1);
    book.tidy(later).await.unwrap();
    assert_eq!(all_orders(&book).await.len(), 2);

    let book =
        OrderBook::open(OrderSettings { keep_unpaid_for: Some(EXPIRE_AFTER), ..database.settings() }).await.unwrap();
    book.tidy(later).await.unwrap();
    assert_eq!(all_orders(&book).await.iter().map(|order| &order.id).collect::<Vec<_>>(), [&paid.id]);
}
