//! A platform's order, as a sale to learn from and as news of one of our orders.

use giftgenius_learning::{Key, Lesson, Order, day_of};
use giftgenius_orders::{Line, OrderError, Status};
use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::Value;
use tokio::task::block_in_place;

use crate::delivery::{Delivery, Outcome, Refusal, Result, stock, text};

/// The day at the shop, as its exports have it.
pub(crate) fn day(order: &Value, key: &'static str) -> Result<Date> {
    text(&order[key]).get(..10).and_then(|date| date.parse().ok()).ok_or(Refusal::Lacks(key))
}

pub(crate) struct SoldLine {
    /// The platform's.
    variant_id: String,
    /// `None` if the catalog lacks it.
    product: Option<Key>,
    quantity: u32,
}

pub(crate) fn known_lines(lines: &[SoldLine]) -> Vec<(Key, i32)> {
    lines.iter().filter_map(|line| Some((line.product?, line.quantity as i32))).collect()
}

pub(crate) struct Sale<'a> {
    pub(crate) number: &'a str,
    pub(crate) platform_id: Option<Key>,
    pub(crate) day: Date,
    pub(crate) as_of: Timestamp,
    /// `None` while it is neither paid nor void. It is `Expired` where our link may yet lead to another order.
    pub(crate) status: Option<Status>,
    pub(crate) lines: Vec<SoldLine>,
    pub(crate) is_test: bool,
    /// The id that our checkout link gave it.
    pub(crate) ours: Option<&'a str>,
}

impl Delivery<'_> {
    /// The first of `ids` is the variant's.
    pub(crate) fn line(&self, ids: &[String], sku: &Value, quantity: &Value) -> Result<SoldLine> {
        let product = block_in_place(|| self.known(ids, text(sku)))?.map(|gift| Key::of(&gift.id.0));
        Ok(SoldLine { variant_id: ids[0].clone(), product, quantity: stock(quantity).unwrap_or(0) })
    }

    /// Gives one of our orders the status that `choose` finds for its lines, if any.
    pub(crate) async fn settle(&self, id: &str, choose: impl FnOnce(&[Line]) -> Option<Status>) -> Result<()> {
        let Some(book) = &self.service.orders else { return Ok(()) };
        let outcome = match book.get(id).await.map(|order| choose(&order.lines)) {
            Ok(Some(status)) => book.set_status(id, status).await.map(|order| self.service.record_order(&order, "")),
            other => other.map(drop),
        };
        match outcome {
            Err(OrderError::NotFound | OrderError::Closed) => Ok(()),
            other => Ok(other?),
        }
    }

    /// Whether all of our order's lines have been refunded.
    pub(crate) fn is_refunded(&self, platform_id: Key, lines: &[Line]) -> bool {
        self.service.index.with_history(|history| {
            lines.iter().all(|line| history.refunded(platform_id, Key::of(&line.gift_id.0)) >= line.quantity.into())
        })
    }

    pub(crate) async fn take_sale(&self, sale: Sale<'_>) -> Result {
        let Some(status) = sale.status else { return Ok(Outcome::PassedOver) };
        let mut order = Order {
            number: Key::of_order(sale.number),
            day: day_of(sale.day),
            as_of: sale.as_of.as_second(),
            platform_id: sale.platform_id,
            is_void: status != Status::Paid,
            lines: known_lines(&sale.lines),
        };
        order.add_up_lines();
        if let Some(ours) = sale.ours {
            // A shopper can change the cart that our link has filled.
            let is_bought = |line: &Line| {
                let is_it = |own: &&SoldLine| {
                    own.product == Some(Key::of(&line.gift_id.0)) || own.variant_id == line.variant_id.0
                };
                sale.lines.iter().filter(is_it).map(|own| u64::from(own.quantity)).sum::<u64>() >= line.quantity.into()
            };
            let choose = |lines: &[Line]| {
                let is_refunded = sale.platform_id.is_some_and(|id| self.is_refunded(id, lines));
                lines.iter().all(is_bought).then_some(if is_refunded { Status::Cancelled } else { status })
            };
            self.settle(ours, choose).await?;
        }
        if sale.is_test {
            return Ok(Outcome::PassedOver);
        } else if order.lines.is_empty() {
            return Ok(Outcome::UnknownProduct);
        }
        let lesson = Lesson { orders: vec![order], ..Lesson::default() };
        block_in_place(|| self.service.index.learn(|_| lesson.clone()))?;
        Ok(Outcome::Applied)
    }
}
