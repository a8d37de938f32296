//! Durable orders, checkout links and webhooks.
//!
//! An [`OrderBook`] stores each order with its webhook in one transaction, in SQLite or PostgreSQL, so neither is
//! ever lost without the other.

mod book;
mod checkout;
mod database;
mod order;
mod outbox;
mod webhook;

pub use book::{Attempt, OrderBook, OrderSettings, Page};
pub use checkout::Checkout;
pub use order::{Line, NewOrder, Order, OrderError, Status};
pub use webhook::Webhook;
