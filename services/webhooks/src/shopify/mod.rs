//! Shopify's topics.

mod inventory;
mod order;
mod product;

use jiff::Timestamp;
use tokio::task::block_in_place;

use crate::delivery::{Delivery, Outcome, Result, moment, text};

pub(crate) async fn take(delivery: &Delivery<'_>) -> Result {
    // A retry keeps the time of the event, which is finer than the body's.
    let times = [delivery.header("x-shopify-triggered-at"), text(&delivery.body["updated_at"])];
    let time = times.into_iter().find_map(moment).unwrap_or_else(Timestamp::now);
    // "Send test" brings a product and an order that the shop does not have.
    let is_test = delivery.header("x-shopify-test") == "true";
    match delivery.header("x-shopify-topic") {
        "orders/create" | "orders/updated" | "orders/paid" | "orders/cancelled" => {
            order::changed(delivery, time, is_test).await
        }
        _ if is_test => Ok(Outcome::PassedOver),
        "refunds/create" => order::refunded(delivery).await,
        topic => block_in_place(|| match topic {
            "products/create" | "products/update" => product::changed(delivery, time),
            "products/delete" => product::deleted(delivery, time),
            "inventory_levels/update" | "inventory_levels/connect" => inventory::level(delivery, time, true),
            "inventory_levels/disconnect" => inventory::level(delivery, time, false),
            "inventory_items/create" | "inventory_items/update" => inventory::item(delivery, time),
            _ => Ok(Outcome::UnknownTopic),
        }),
    }
}
