//! When a request means an order that was made already.

use std::collections::HashSet;

use giftgenius_orders::{Attempt, OrderError, Requester, Status};
use jiff::{SignedDuration, Timestamp};
use tokio::task::JoinSet;

use crate::support::{Database, EMAIL, MESSAGE, all_orders, dollars, keyed, named, place, two_mugs};

#[tokio::test]
async fn an_order_and_its_key_outlast_a_restart() {
    let database = Database::empty();
    let book = database.open().await;
    assert!(book.repeated(&keyed("a")).await.unwrap().is_none());
    let order = place(&book, &keyed("a")).await;
    assert_eq!((order.status, order.total), (Status::AwaitingPayment, dollars("24.20")));
    assert_eq!((order.delivery_email.as_deref(), order.message.as_deref()), (Some(EMAIL), Some(MESSAGE)));
    assert_eq!((order.lines[0].quantity, order.lines[0].unit_price), (2, dollars("12.10")));
    drop(book);

    let book = database.open().await;
    assert!(book.get(&order.id).await.unwrap() == order);
    assert!(book.repeated(&keyed("a")).await.unwrap().as_ref() == Some(&order));
    assert!(place(&book, &keyed("a")).await == order);
    assert_eq!(all_orders(&book).await.len(), 1);
}

#[tokio::test]
async fn a_key_that_was_used_for_other_arguments_is_refused() {
    let database = Database::empty();
    let book = database.open().await;
    place(&book, &keyed("a")).await;
    let other = Attempt::new(named("shopper"), Some("a"), "three mugs");
    assert!(matches!(book.repeated(&other).await, Err(OrderError::KeyReused)));
    assert!(matches!(book.create(&other, two_mugs()).await, Err(OrderError::KeyReused)));
    assert_eq!(all_orders(&book).await.len(), 1);
}

#[tokio::test]
async fn another_caller_key_or_keyless_request_makes_another_order() {
    let database = Database::empty();
    let book = database.open().await;
    let attempts = [
        keyed("a"),
        keyed("b"),
        keyed("two mugs"),
        Attempt::new(named("another shopper"), Some("a"), "two mugs"),
        Attempt::new(named("shopper"), None, "two mugs"),
        Attempt::new(named("shopper"), None, "three mugs"),
        Attempt::new(named("another shopper"), None, "two mugs"),
    ];
    for attempt in &attempts {
        place(&book, attempt).await;
    }
    assert_eq!(all_orders(&book).await.len(), attempts.len());
}

#[tokio::test]
async fn the_same_arguments_mean_the_same_order_for_ten_minutes_and_a_key_for_a_day() {
    let database = Database::empty();
    let book = database.open().await;
    let keyless = Attempt::new(named("shopper"), None, "two mugs");
    let (first, with_key) = (place(&book, &keyless).await, place(&book, &keyed("a")).await);

    book.tidy(first.created_at + SignedDuration::from_mins(9)).await.unwrap();
    assert_eq!(place(&book, &keyless).await.id, first.id);
    book.tidy(first.created_at + SignedDuration::from_mins(11)).await.unwrap();
    assert_ne!(place(&book, &keyless).await.id, first.id);

    book.tidy(Timestamp::now() + SignedDuration::from_hours(23)).await.unwrap();
    assert_eq!(place(&book, &keyed("a")).await.id, with_key.id);
    book.tidy(Timestamp::now() + SignedDuration::from_hours(25)).await.unwrap();
    assert_ne!(place(&book, &keyed("a")).await.id, with_key.id);
}

#[tokio::test]
async fn requests_that_race_make_one_order() {
    let database = Database::empty();
    let books = [database.open().await, database.open().await];
    let mut requests = JoinSet::new();
    for book in books.clone().into_iter().cycle().take(8) {
        requests.spawn(async move { place(&book, &keyed("a")).await.id });
    }
    let ids: HashSet<String> = requests.join_all().await.into_iter().collect();
    assert_eq!((ids.len(), all_orders(&books[0]).await.len()), (1, 1));
}

#[tokio::test]
async fn unnamed_shoppers_share_an_order_only_where_something_shows_them_to_be_one() {
    let database = Database::empty();
    let book = database.open().await;
    let is_one_order = async |[first, second]: [Requester<'_>; 2], key| {
        let first = place(&book, &Attempt::new(first, key, "two mugs")).await;
        first.id == place(&book, &Attempt::new(second, key, "two mugs")).await.id
    };
    let from = |address| Requester { address, ..Requester::default() };
    assert!(!is_one_order([from("192.0.2.1"); 2], None).await);
    assert!(is_one_order([Requester { has_email: true, ..Requester::default() }; 2], None).await);
    assert!(is_one_order([from("192.0.2.1"); 2], Some("order-1")).await);
    assert!(!is_one_order([from("192.0.2.1"), from("192.0.2.2")], Some("order-1")).await);
}
