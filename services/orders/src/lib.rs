//! Durable orders, checkout links and webhooks.
//!
//! An [`OrderBook`] stores each order with its webhook in one transaction, in SQLite or PostgreSQL, so neither is
//! ever lost without the other.

mod attempt;
mod book;
mod checkout;
mod database;
mod file;
mod order;
mod outbox;
mod owner;
mod rows;
mod schema;
mod webhook;

pub use attempt::{Attempt, Requester};
pub use book::{OrderBook, OrderSettings, Page};
pub use checkout::{Checkout, is_cart_link};
pub use order::{Line, NewOrder, Order, OrderError, Status};
pub use owner::Owner;
pub use webhook::Webhook;
