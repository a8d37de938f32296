//! Reads orders from rows.

use giftgenius_catalog::Money;
use jiff::Timestamp;
use sqlx::Row;
use sqlx::any::AnyRow;

use crate::checkout::with_message;
use crate::{Order, Status};

fn unreadable(column: &str) -> sqlx::Error {
    sqlx::Error::Decode(format!("an order's {column} is unreadable").into())
}

pub(crate) fn time(row: &AnyRow, column: &str) -> sqlx::Result<Timestamp> {
    Timestamp::from_microsecond(row.try_get(column)?).map_err(|_| unreadable(column))
}

pub(crate) fn status(row: &AnyRow) -> sqlx::Result<Status> {
    Status::of_str(&row.try_get::<String, _>("status")?).ok_or_else(|| unreadable("status"))
}

pub(crate) fn order(row: &AnyRow) -> sqlx::Result<Order> {
    let text = |column: &str| row.try_get::<String, _>(column);
    let optional = |column: &str| text(column).map(|text| Some(text).filter(|text| !text.is_empty()));
    let message = optional("message")?;
    Ok(Order {
        id: text("id")?,
        status: status(row)?,
        lines: serde_json::from_str(&text("lines")?).map_err(|_| unreadable("lines"))?,
        total: Money::new(
            text("total")?.parse().map_err(|_| unreadable("total"))?,
            text("currency")?.parse().map_err(|_| unreadable("currency"))?,
        ),
        checkout_url: optional("checkout_url")?.map(|link| with_message(link, message.as_deref())),
        delivery_email: optional("delivery_email")?,
        message,
        created_at: time(row, "created_at")?,
        updated_at: time(row, "updated_at")?,
    })
}

/// A random id that is safe in a URL and, having no dot, as a webhook's.
pub(crate) fn new_id(prefix: &str) -> String {
    format!("{prefix}_{:024x}", rand::random::<u128>() >> 32)
}
