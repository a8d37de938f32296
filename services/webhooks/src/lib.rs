//! Takes Shopify's and WooCommerce's webhooks as live updates, as changes to our orders, and as sales.
//!
//! Each delivery is taken so that it may come again, or after a later one. Nothing needs to remember its id.

mod catalog;
mod delivery;
mod door;
mod notes;
mod sale;
mod shopify;
mod woocommerce;

pub use door::{WebhookSettings, router};
