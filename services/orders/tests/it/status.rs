//! Changes of status, and listing by it.

use giftgenius_orders::OrderError;
use giftgenius_orders::Status::{AwaitingPayment, Cancelled, Expired, Paid};

use crate::support::{Database, all_orders, keyed, place};

#[tokio::test]
async fn an_order_moves_only_forward() {
    let database = Database::empty();
    let book = database.open().await;
    let wanted = [AwaitingPayment, Paid, Cancelled, Expired];
    // From a status, what each wanted one leads to.
    let moves = [
        (AwaitingPayment, [AwaitingPayment, Paid, Cancelled, Expired]),
        (Paid, [Paid, Paid, Cancelled, Paid]),
        (Expired, [Expired, Paid, Cancelled, Expired]),
        (Cancelled, [Cancelled; 4]),
    ];
    for (from, outcomes) in moves {
        for (to, outcome) in wanted.into_iter().zip(outcomes) {
            let case = format!("{from:?} to {to:?}");
            let id = place(&book, &keyed(&case)).await.id;
            let before = book.set_status(&id, from).await.unwrap();
            let answer = book.set_status(&id, to).await;
            let stored = book.get(&id).await.unwrap();
            assert_eq!(stored.status, outcome, "{case}");
            assert_eq!(stored.updated_at == before.updated_at, outcome == from, "{case}");
            if (from, to) == (Cancelled, Paid) {
                assert!(matches!(answer, Err(OrderError::Closed)), "{case}");
            } else {
                assert!(answer.unwrap() == stored, "{case}");
            }
        }
    }
}

#[tokio::test]
async fn an_unknown_order_is_not_found() {
    let database = Database::empty();
    let book = database.open().await;
    for id in ["ord_0", "", "a\0b"] {
        assert!(matches!(book.get(id).await, Err(OrderError::NotFound)), "{id:?}");
        assert!(matches!(book.set_status(id, Paid).await, Err(OrderError::NotFound)), "{id:?}");
    }
}

#[tokio::test]
async fn pages_hold_each_order_once_while_new_ones_arrive() {
    let database = Database::empty();
    let book = database.open().await;
    let mut newest_first = Vec::new();
    for key in ["a", "b", "c", "d"] {
        newest_first.insert(0, place(&book, &keyed(key)).await.id);
    }
    let first = book.list(None, "", 2, None).await.unwrap();
    place(&book, &keyed("e")).await;
    let second = book.list(None, "", 2, first.next_token.as_deref()).await.unwrap();
    assert_eq!(second.next_token, None);
    let listed: Vec<String> = first.orders.into_iter().chain(second.orders).map(|order| order.id).collect();
    assert_eq!(listed, newest_first);
}

#[tokio::test]
async fn a_page_token_belongs_to_its_listing() {
    let database = Database::empty();
    let book = database.open().await;
    let paid = place(&book, &keyed("a")).await.id;
    book.set_status(&paid, Paid).await.unwrap();
    place(&book, &keyed("b")).await;
    let listed = book.list(Some(Paid), "", 10, None).await.unwrap().orders;
    assert_eq!((listed.len(), &listed[0].id, all_orders(&book).await.len()), (1, &paid, 2));

    let token = book.list(None, "", 1, None).await.unwrap().next_token.unwrap();
    for token in [token.as_str(), "not a token"] {
        assert!(matches!(book.list(Some(Paid), "", 1, Some(token)).await, Err(OrderError::BadPageToken)), "{token}");
    }
}
