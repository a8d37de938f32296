//! Durable orders, checkout links and webhooks.
//!
//! An [`OrderBook`] stores each order with its webhook in one transaction, in SQLite or PostgreSQL, so neither is
//! ever lost without the other.

mod attempt;
mod book;
mod checkout;
mod order;
mod outbox;
mod rows;
mod schema;
mod webhook;

pub use attempt::{Attempt, Requester};
pub use book::{OrderBook, OrderSettings, Page};
pub use checkout::{Checkout, is_cart_link};
pub use giftgenius_database::Owner;
pub use order::{Line, NewOrder, Order, OrderError, Status};
pub use outbox::FailedWebhook;
pub use webhook::Webhook;
