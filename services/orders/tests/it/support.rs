//! A database in a temporary folder, and orders to put in it.

use std::path::PathBuf;
use std::sync::Arc;

use giftgenius_catalog::{Currency, GiftId, IdOwner, Money, VariantId};
use giftgenius_orders::{Attempt, Checkout, Line, NewOrder, Order, OrderBook, OrderSettings, Requester};
use jiff::SignedDuration;
use tempfile::TempDir;

pub(crate) const EMAIL: &str = "recipient@example.com";
pub(crate) const MESSAGE: &str = "З днем народження!";
pub(crate) const EXPIRE_AFTER: SignedDuration = SignedDuration::from_hours(48);
pub(crate) const KEEP_EMAIL_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

pub(crate) struct Database {
    pub(crate) folder: TempDir,
}

impl Database {
    pub(crate) fn empty() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.folder.path().join("orders.db")
    }

    pub(crate) fn settings(&self) -> OrderSettings {
        OrderSettings {
            database: self.path().display().to_string(),
            owner: Default::default(),
            keep_unpaid_for: None,
            checkout: Checkout::ProductPage,
            shop_url: None,
            link_params: Vec::new(),
            webhook: None,
            expire_after: EXPIRE_AFTER,
            keep_email_for: KEEP_EMAIL_FOR,
        }
    }

    pub(crate) async fn open(&self) -> Arc<OrderBook> {
        OrderBook::open(self.settings()).await.unwrap()
    }
}

pub(crate) fn dollars(amount: &str) -> Money {
    Money::new(amount.parse().unwrap(), Currency::USD)
}

pub(crate) fn line(id: &str, cart_number: Option<u64>, quantity: u32) -> Line {
    Line {
        gift_id: GiftId(id.into()),
        variant_id: VariantId(format!("{id}-red")),
        title: "Enamel mug".into(),
        quantity,
        unit_price: dollars("12.10"),
        cart_number: cart_number.map(|number| (IdOwner::Shop, number)),
        page: Some(format!("https://shop.example.com/p/{id}")),
    }
}

pub(crate) fn two_mugs() -> NewOrder {
    let (delivery_email, message) = (Some(EMAIL.into()), Some(MESSAGE.into()));
    NewOrder { lines: vec![line("mug", None, 2)], total: dollars("24.20"), delivery_email, message }
}

pub(crate) fn named(shopper: &str) -> Requester<'_> {
    Requester { shopper, ..Requester::default() }
}

pub(crate) fn keyed(key: &str) -> Attempt {
    Attempt::new(named("shopper"), Some(key), "two mugs")
}

pub(crate) async fn place(book: &OrderBook, attempt: &Attempt) -> Order {
    book.create(attempt, two_mugs()).await.unwrap()
}

pub(crate) async fn all_orders(book: &OrderBook) -> Vec<Order> {
    book.list(None, "", 100, None).await.unwrap().orders
}
