//! WooCommerce's topics, and its orders.

mod product;

use giftgenius_orders::Status;
use jiff::Timestamp;
use serde_json::Value;
use tokio::task::block_in_place;

use self::product::Event;
use crate::delivery::{Delivery, Outcome, Result, items, moment, number, text};
use crate::sale::{Sale, day};

async fn order(delivery: &Delivery<'_>, as_of: Timestamp) -> Result {
    let (body, id) = (delivery.body, number(delivery.body, "id")?.to_string());
    let status = match text(&body["status"]) {
        "processing" | "completed" => Some(Status::Paid),
        // WooCommerce cancels what stays unpaid, while the shopper may pay another order with the same mark.
        "cancelled" if body["date_paid"].is_null() => Some(Status::Expired),
        "cancelled" | "refunded" => Some(Status::Cancelled),
        _ => None,
    };
    let line = |item: &Value| {
        let ids = ["variation_id", "product_id"].into_iter().filter_map(|key| item[key].as_u64().filter(|id| *id > 0));
        delivery.line(
            &Vec::from_iter(ids.map(|id| id.to_string()).chain([String::new()])),
            &item["sku"],
            &item["quantity"],
        )
    };
    let ours = items(&body["meta_data"]).find(|own| own["key"] == "_wc_order_attribution_utm_id");
    let sale = Sale {
        number: body["number"].as_str().unwrap_or(&id),
        platform_id: None,
        day: day(body, "date_created")?,
        as_of,
        status,
        lines: items(&body["line_items"]).map(line).collect::<Result<_>>()?,
        is_test: false,
        ours: ours.map(|own| text(&own["value"])),
    };
    delivery.take_sale(sale).await
}

pub(crate) async fn take(delivery: &Delivery<'_>) -> Result {
    // A deletion has no time but that of its arrival.
    let time = moment(&format!("{}Z", text(&delivery.body["date_modified_gmt"]))).unwrap_or_else(Timestamp::now);
    match delivery.header("x-wc-webhook-topic") {
        "order.created" | "order.updated" | "order.restored" => order(delivery, time).await,
        "product.created" | "product.updated" => block_in_place(|| product::changed(delivery, time, Event::Saved)),
        "product.restored" => block_in_place(|| product::changed(delivery, time, Event::Restored)),
        "product.deleted" => block_in_place(|| product::changed(delivery, time, Event::Deleted)),
        _ => Ok(Outcome::UnknownTopic),
    }
}
