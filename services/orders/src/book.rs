//! Makes, finds and changes orders.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use giftgenius_database::Database;
use jiff::{SignedDuration, Timestamp};
use sqlx::{AnyConnection, Row};
use tokio::sync::Notify;
use url::Url;

use crate::outbox::GIVEN_UP;
use crate::{Attempt, Checkout, NewOrder, Order, OrderError, Owner, Status, Webhook, rows, schema};

pub struct OrderSettings {
    /// An SQLite file's path, or a PostgreSQL URL.
    pub database: String,
    pub owner: Owner,
    pub checkout: Checkout,
    pub shop_url: Option<Url>,
    /// Added to the query of a cart link.
    pub link_params: Vec<(String, String)>,
    pub webhook: Option<Webhook>,
    /// An order that is still unpaid after this expires.
    pub expire_after: SignedDuration,
    /// An order's e-mail address and message are erased after this.
    pub keep_email_for: SignedDuration,
    /// An expired order is removed this long after it was made.
    pub keep_unpaid_for: Option<SignedDuration>,
}

pub struct Page {
    pub orders: Vec<Order>,
    pub next_token: Option<String>,
}

pub struct OrderBook {
    pub(crate) database: Database,
    pub(crate) settings: OrderSettings,
    pub(crate) webhook_added: Notify,
    is_failing: AtomicBool,
}

pub(crate) async fn fetch(connection: &mut AnyConnection, id: &str) -> Result<Order, OrderError> {
    // PostgreSQL refuses a NUL, and no id has one.
    let row = sqlx::query("SELECT * FROM giftgenius_orders WHERE id = $1")
        .bind(id.replace('\0', " "))
        .fetch_optional(connection);
    Ok(rows::order(&row.await?.ok_or(OrderError::NotFound)?)?)
}

impl OrderBook {
    pub async fn open(settings: OrderSettings) -> Result<Arc<Self>, OrderError> {
        if settings.checkout != Checkout::ProductPage && settings.shop_url.is_none() {
            return Err(OrderError::Setting("orders.checkout needs the shop's address; set shop.url".into()));
        }
        let database = Database::open(&settings.database, "orders").await?;
        schema::migrate(&database).await?;
        settings.owner.claim(&database, "giftgenius_owner").await?;
        Ok(Arc::new(Self { database, settings, webhook_added: Notify::new(), is_failing: AtomicBool::new(false) }))
    }

    /// Whether the last attempt to store something failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }

    /// Writes the file again if it has been deleted, and lets go of it.
    pub async fn close(&self) {
        let _ = self.database.pool.acquire().await;
        self.database.pool.close().await;
    }

    /// The order that an earlier request of the same kind made.
    pub async fn repeated(&self, attempt: &Attempt) -> Result<Option<Order>, OrderError> {
        let Some(claim) = &attempt.claim else { return Ok(None) };
        let query = "SELECT giftgenius_orders.*, fingerprint FROM giftgenius_attempts JOIN giftgenius_orders ON giftgenius_orders.id = order_id
                     WHERE claim = $1 AND expires_at > $2";
        let query = sqlx::query(query).bind(claim).bind(Timestamp::now().as_microsecond());
        let Some(row) = query.fetch_optional(&self.database.pool).await? else { return Ok(None) };
        if row.try_get::<String, _>("fingerprint")? != attempt.fingerprint {
            return Err(OrderError::KeyReused);
        }
        Ok(Some(rows::order(&row)?))
    }

    /// Stores an order, unless a concurrent request of the same kind got there first; then it returns that one's.
    pub async fn create(&self, attempt: &Attempt, order: NewOrder) -> Result<Order, OrderError> {
        let stored = self.store(attempt, order).await;
        self.is_failing.store(matches!(stored, Err(OrderError::Database(_))), Ordering::Relaxed);
        stored
    }

    async fn store(&self, attempt: &Attempt, order: NewOrder) -> Result<Order, OrderError> {
        let (id, now) = (rows::new_id("ord"), Timestamp::now());
        let mut transaction = self.database.begin().await?;
        if let Some(claim) = &attempt.claim {
            let insert = "INSERT INTO giftgenius_attempts VALUES ($1, $2, $3, $4) ON CONFLICT (claim) DO UPDATE
                          SET fingerprint = $2, order_id = $3, expires_at = $4 WHERE giftgenius_attempts.expires_at <= $5";
            let insert = sqlx::query(insert).bind(claim).bind(&attempt.fingerprint).bind(&id);
            let insert = insert.bind((now + attempt.lasts).as_microsecond()).bind(now.as_microsecond());
            if insert.execute(&mut *transaction).await?.rows_affected() == 0 {
                transaction.rollback().await?;
                return self.repeated(attempt).await?.ok_or(OrderError::NotFound);
            }
        }
        let OrderSettings { checkout, shop_url, link_params, .. } = &self.settings;
        sqlx::query("INSERT INTO giftgenius_orders VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $9)")
            .bind(&id)
            .bind(Status::AwaitingPayment.as_str())
            .bind(serde_json::to_string(&order.lines).map_err(|cause| sqlx::Error::Encode(cause.into()))?)
            .bind(order.total.amount.to_string())
            .bind(order.total.currency.code())
            .bind(checkout.link(shop_url.as_ref(), link_params, &id, &order.lines).unwrap_or_default())
            .bind(order.delivery_email.unwrap_or_default())
            .bind(order.message.unwrap_or_default())
            .bind(now.as_microsecond())
            .execute(&mut *transaction)
            .await?;
        self.announce(&mut transaction, &id, Status::AwaitingPayment, now).await?;
        let order = fetch(&mut transaction, &id).await?;
        transaction.commit().await?;
        self.webhook_added.notify_one();
        Ok(order)
    }

    pub async fn get(&self, id: &str) -> Result<Order, OrderError> {
        fetch(&mut *self.database.pool.acquire().await?, id).await
    }

    /// The newest orders that have `text` in their id, address or lines, or those after the page that gave `token`.
    pub async fn list(
        &self,
        status: Option<Status>,
        text: &str,
        size: u16,
        token: Option<&str>,
    ) -> Result<Page, OrderError> {
        let wanted = status.map_or("", Status::as_str);
        let read_token = |token| {
            let token: (String, i64, String) =
                serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(token).ok()?).ok()?;
            Some(token).filter(|(status, _, id)| status == wanted && !id.contains('\0'))
        };
        let start = token.map(|token| read_token(token).ok_or(OrderError::BadPageToken)).transpose()?;
        let (_, before, before_id) = start.unwrap_or((String::new(), i64::MAX, String::new()));
        let query = format!(
            "SELECT * FROM giftgenius_orders WHERE status {} $1 AND (created_at, id) < ($2, $3)
             AND LOWER(id || ' ' || delivery_email || ' ' || lines) LIKE LOWER($5) ESCAPE '!'
             ORDER BY created_at DESC, id DESC LIMIT $4",
            if status.is_some() { "=" } else { "<>" }
        );
        let query = sqlx::query(&query).bind(wanted).bind(before).bind(before_id).bind(i64::from(size) + 1);
        let plain = text.replace('\0', " ").replace('!', "!!").replace('%', "!%").replace('_', "!_");
        let rows = query.bind(format!("%{plain}%")).fetch_all(&self.database.pool).await?;
        let orders = rows.iter().take(size.into()).map(rows::order).collect::<Result<Vec<_>, _>>()?;
        let next_token = orders.last().filter(|_| rows.len() > orders.len()).map(|last| {
            BASE64_URL_SAFE_NO_PAD
                .encode(serde_json::json!([wanted, last.created_at.as_microsecond(), last.id]).to_string())
        });
        Ok(Page { orders, next_token })
    }

    /// Moves an order to a status. Nothing follows `Cancelled`, and only an unpaid order expires.
    pub async fn set_status(&self, id: &str, status: Status) -> Result<Order, OrderError> {
        let now = Timestamp::now();
        let mut transaction = self.database.begin().await?;
        let change = "UPDATE giftgenius_orders SET status = $1, updated_at = $2 WHERE id = $3 AND status <> $1
                      AND (status = 'awaiting_payment' OR (status <> 'cancelled' AND $1 IN ('paid', 'cancelled')))";
        let change = sqlx::query(change).bind(status.as_str()).bind(now.as_microsecond()).bind(id.replace('\0', " "));
        if change.execute(&mut *transaction).await?.rows_affected() > 0 {
            self.announce(&mut transaction, id, status, now).await?;
        }
        let order = fetch(&mut transaction, id).await?;
        transaction.commit().await?;
        self.webhook_added.notify_one();
        if order.status == Status::Cancelled && status == Status::Paid { Err(OrderError::Closed) } else { Ok(order) }
    }

    /// Expires unpaid orders, and erases what has been kept long enough.
    pub async fn tidy(&self, now: Timestamp) -> Result<(), OrderError> {
        let before = |span| now.saturating_sub(span).unwrap_or(Timestamp::MIN).as_microsecond();
        let unpaid = sqlx::query_scalar(
            "SELECT id FROM giftgenius_orders WHERE status = 'awaiting_payment' AND created_at < $1",
        );
        let unpaid: Vec<String> =
            unpaid.bind(before(self.settings.expire_after)).fetch_all(&self.database.pool).await?;
        for id in unpaid {
            self.set_status(&id, Status::Expired).await?;
        }
        let forget = sqlx::query("DELETE FROM giftgenius_attempts WHERE expires_at <= $1").bind(now.as_microsecond());
        forget.execute(&self.database.pool).await?;
        let erase = "UPDATE giftgenius_orders SET delivery_email = '', message = ''
                     WHERE created_at < $1 AND (delivery_email <> '' OR message <> '')";
        sqlx::query(erase).bind(before(self.settings.keep_email_for)).execute(&self.database.pool).await?;
        if let Some(span) = self.settings.keep_unpaid_for {
            let abandon = "DELETE FROM giftgenius_webhooks WHERE due_at = $2 AND order_id IN
                           (SELECT id FROM giftgenius_orders WHERE status = 'expired' AND created_at < $1)";
            sqlx::query(abandon).bind(before(span)).bind(GIVEN_UP).execute(&self.database.pool).await?;
            let remove = "DELETE FROM giftgenius_orders WHERE status = 'expired' AND created_at < $1
                          AND id NOT IN (SELECT order_id FROM giftgenius_webhooks)";
            sqlx::query(remove).bind(before(span)).execute(&self.database.pool).await?;
        }
        Ok(())
    }
}
