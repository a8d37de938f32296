//! Shopify's orders and refunds.

use giftgenius_feeds::product_alias;
use giftgenius_learning::{Key, Lesson, Refund};
use giftgenius_orders::Status;
use jiff::Timestamp;
use serde_json::Value;
use tokio::task::block_in_place;

use crate::delivery::{Delivery, Outcome, Refusal, Result, items, number, text};
use crate::notes::{note, notes_on};
use crate::sale::{Sale, SoldLine, day, known_lines};

/// The subject of the note that names our order, which a refund's body does not.
fn subject(order: u64) -> String {
    format!("shopify:order:{order}")
}

fn line(delivery: &Delivery, item: &Value, quantity: &Value) -> Result<SoldLine> {
    let alias = product_alias(&item["product_id"]).unwrap_or_default();
    let last_id = notes_on(&delivery.service.index, &alias).pop().map(|own| own.name).unwrap_or_default();
    let variant = item["variant_id"].as_u64().map(|id| id.to_string()).unwrap_or_default();
    delivery.line(&[variant, alias, last_id], &item["sku"], quantity)
}

pub(super) async fn changed(delivery: &Delivery<'_>, as_of: Timestamp, is_test: bool) -> Result {
    let (body, id) = (delivery.body, number(delivery.body, "id")?);
    let status = match text(&body["financial_status"]) {
        _ if !body["cancelled_at"].is_null() => Some(Status::Cancelled),
        "refunded" | "voided" => Some(Status::Cancelled),
        "paid" | "partially_refunded" => Some(Status::Paid),
        _ => None,
    };
    let ours = items(&body["note_attributes"]).find(|own| own["name"] == "giftgenius_order");
    let ours = ours.map(|own| text(&own["value"])).filter(|id| (1..100).contains(&id.len()));
    let lines = items(&body["line_items"]).map(|item| line(delivery, item, &item["quantity"]));
    let sale = Sale {
        number: body["name"].as_str().ok_or(Refusal::Lacks("name"))?,
        platform_id: Some(Key::of_order(&id.to_string())),
        day: day(body, "created_at")?,
        as_of,
        status,
        lines: lines.collect::<Result<_>>()?,
        is_test: is_test || body["test"] == true,
        ours,
    };
    block_in_place(|| delivery.write(Vec::from_iter(ours.map(|ours| note(&subject(id), ours, None))), None))?;
    delivery.take_sale(sale).await
}

pub(super) async fn refunded(delivery: &Delivery<'_>) -> Result {
    let (body, index) = (delivery.body, &delivery.service.index);
    let (id, order_id) = (number(body, "id")?, number(body, "order_id")?);
    let lines = items(&body["refund_line_items"]);
    let lines = lines.map(|own| line(delivery, &own["line_item"], &own["quantity"]));
    let (lines, order) = (known_lines(&lines.collect::<Result<Vec<_>>>()?), Key::of_order(&order_id.to_string()));
    if lines.is_empty() {
        return Ok(Outcome::PassedOver);
    }
    let lesson = Lesson { refunds: vec![Refund { id: Key(id), order, lines }], ..Lesson::default() };
    block_in_place(|| index.learn(|_| lesson.clone()))?;
    if let Some(ours) = notes_on(index, &subject(order_id)).pop() {
        delivery.settle(&ours.name, |lines| delivery.is_refunded(order, lines).then_some(Status::Cancelled)).await?;
    }
    Ok(Outcome::Applied)
}
