//! The database's file, and whose it is.

use giftgenius_database::DatabaseError;
use giftgenius_orders::{OrderBook, OrderError, OrderSettings, Owner};

use crate::support::{Database, all_orders, keyed, place};

#[tokio::test]
async fn a_copy_of_the_file_alone_has_every_order() {
    let (database, backup) = (Database::empty(), Database::empty());
    let book = database.open().await;
    place(&book, &keyed("a")).await;
    std::fs::copy(database.path(), backup.path()).unwrap();
    assert_eq!(all_orders(&*backup.open().await).await.len(), 1);
}

#[cfg(unix)]
#[tokio::test]
async fn a_deleted_file_is_written_again_and_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let database = Database::empty();
    let mode = || database.path().metadata().unwrap().permissions().mode() & 0o777;
    let book = database.open().await;
    assert_eq!(mode(), 0o600);
    place(&book, &keyed("before")).await;
    std::fs::remove_file(database.path()).unwrap();
    place(&book, &keyed("after")).await;
    book.close().await;
    assert_eq!((all_orders(&*database.open().await).await.len(), mode()), (2, 0o600));
}

#[tokio::test]
async fn another_shop_is_refused_and_the_same_one_may_change() {
    let database = Database::empty();
    let open = async |url: &str, index: &str, adopts| {
        let owner = Owner { url: url.into(), name: "Gifts".into(), index: index.into(), adopts };
        OrderBook::open(OrderSettings { owner, ..database.settings() }).await.map(drop)
    };
    open("https://a.example.com", "one", false).await.unwrap();
    let refused = open("https://b.example.com", "two", false).await;
    assert!(matches!(refused, Err(OrderError::Database(DatabaseError::OtherShop { .. }))));
    open("https://a.example.com", "moved", false).await.unwrap();
    open("https://renamed.example.com", "moved", false).await.unwrap();
    open("https://b.example.com", "two", true).await.unwrap();
    open("https://b.example.com", "two", false).await.unwrap();
}
