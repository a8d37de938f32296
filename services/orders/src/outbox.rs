//! Webhooks that are owed to the shop, and the work that sends them until it has them.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};
use tokio::task::JoinSet;

use crate::webhook::{Outcome, TIMEOUT};
use crate::{Order, OrderBook, OrderError, Status, Webhook, rows};

/// Seconds until each retry. After the last, which comes three days on, the webhook is given up.
const RETRY_SECONDS: [u32; 9] = [5, 300, 1_800, 7_200, 18_000, 36_000, 50_400, 72_000, 86_400];
/// A sender owns a webhook this long. If it dies, another takes over afterwards.
const LEASE: Duration = TIMEOUT.saturating_add(Duration::from_secs(5));
const SENT_TOGETHER: i64 = 8;
const POLL: Duration = Duration::from_secs(1);
const TIDY_EVERY: Duration = Duration::from_secs(60);
/// When a webhook is due that only the shop can have sent again.
pub(crate) const GIVEN_UP: i64 = i64::MAX;
const LISTED: i64 = 200;

#[non_exhaustive]
pub struct FailedWebhook {
    pub id: String,
    pub order_id: String,
    /// What it announces.
    pub status: Status,
    pub tries: i64,
    pub cause: String,
    /// `None` once it is given up.
    pub next_try: Option<Timestamp>,
}

impl OrderBook {
    /// The newest webhooks whose last try failed, of one order or of all.
    pub async fn failed_webhooks(&self, order_id: &str) -> Result<Vec<FailedWebhook>, OrderError> {
        let query = "SELECT * FROM giftgenius_webhooks WHERE failure <> '' AND $1 IN ('', order_id)
                     ORDER BY happened_at DESC LIMIT $2";
        let rows =
            sqlx::query(query).bind(order_id.replace('\0', " ")).bind(LISTED).fetch_all(&self.database.pool).await?;
        let read = |row: &AnyRow| {
            Ok(FailedWebhook {
                id: row.try_get("id")?,
                order_id: row.try_get("order_id")?,
                status: rows::status(row)?,
                tries: row.try_get("tries")?,
                cause: row.try_get("failure")?,
                next_try: rows::time(row, "due_at").ok(),
            })
        };
        rows.iter().map(read).collect()
    }

    /// Makes a webhook that has failed due at once. It keeps its id, by which the shop knows a repeat.
    pub async fn resend(&self, id: &str) -> Result<(), OrderError> {
        let due = sqlx::query("UPDATE giftgenius_webhooks SET due_at = $2, failure = '' WHERE id = $1");
        let due = due
            .bind(id.replace('\0', " "))
            .bind(Timestamp::now().as_microsecond())
            .execute(&self.database.pool)
            .await?;
        self.webhook_added.notify_one();
        if due.rows_affected() == 0 { Err(OrderError::NoWebhook) } else { Ok(()) }
    }

    pub(crate) async fn announce(
        &self,
        transaction: &mut AnyConnection,
        order_id: &str,
        status: Status,
        now: Timestamp,
    ) -> sqlx::Result<()> {
        if self.settings.webhook.is_some() {
            let add = sqlx::query("INSERT INTO giftgenius_webhooks VALUES ($1, $2, $3, $4, 0, $4, '')")
                .bind(rows::new_id("msg"));
            add.bind(order_id).bind(status.as_str()).bind(now.as_microsecond()).execute(transaction).await?;
        }
        Ok(())
    }

    /// Sends webhooks and tidies up, for as long as it is polled.
    pub async fn work(self: Arc<Self>) {
        let report = |outcome: Result<(), OrderError>| {
            if let Err(error) = outcome {
                tracing::error!(%error, "background work on orders failed, and will be tried again");
            }
        };
        let tidy = async {
            loop {
                report(self.tidy(Timestamp::now()).await);
                tokio::time::sleep(TIDY_EVERY).await;
            }
        };
        let send = async {
            loop {
                // Taking a connection notices a file that has been deleted.
                let reached = self.database.pool.acquire().await.map(drop).map_err(OrderError::from);
                report(reached.and(self.send_due(Timestamp::now()).await));
                let _ = tokio::time::timeout(POLL, self.webhook_added.notified()).await;
            }
        };
        tokio::join!(tidy, send);
    }

    /// Tries each webhook that is due at a moment once.
    pub async fn send_due(self: &Arc<Self>, moment: Timestamp) -> Result<(), OrderError> {
        let Some(webhook) = &self.settings.webhook else { return Ok(()) };
        loop {
            // The outer test of `due_at` is made again after another sender's lock, so only one of them wins a row.
            let lease = "UPDATE giftgenius_webhooks SET due_at = $2, tries = tries + 1 WHERE due_at <= $1 AND id IN
                         (SELECT id FROM giftgenius_webhooks WHERE due_at <= $1 ORDER BY due_at LIMIT $3) RETURNING *";
            let lease_end = Timestamp::now().max(moment) + LEASE;
            let lease = sqlx::query(lease).bind(moment.as_microsecond()).bind(lease_end.as_microsecond());
            let rows = lease.bind(SENT_TOGETHER).fetch_all(&self.database.pool).await?;
            if rows.is_empty() {
                return Ok(());
            }
            let sends = rows.into_iter().map(|row| self.clone().send(webhook.clone(), row, moment));
            sends.collect::<JoinSet<_>>().join_all().await.into_iter().collect::<Result<(), _>>()?;
        }
    }

    async fn send(self: Arc<Self>, webhook: Webhook, row: AnyRow, moment: Timestamp) -> Result<(), OrderError> {
        let (id, tries): (String, i64) = (row.try_get("id")?, row.try_get("tries")?);
        let (status, happened_at) = (rows::status(&row)?, rows::time(&row, "happened_at")?);
        // Made anew for each try, so that the outbox holds no address.
        let order =
            Order { status, updated_at: happened_at, ..self.get(&row.try_get::<String, _>("order_id")?).await? };
        let event = if status == Status::AwaitingPayment { "created" } else { status.as_str() };
        let body = serde_json::json!({ "type": format!("order.{event}"), "timestamp": happened_at, "data": order });
        let sent = tokio::task::spawn_blocking({
            let id = id.clone();
            move || webhook.send(&id, &body.to_string())
        });
        let outcome = sent.await.unwrap_or(Outcome::Failed { cause: "it was interrupted".into(), retry_after: None });
        let (cause, pause) = match outcome {
            Outcome::Delivered => {
                sqlx::query("DELETE FROM giftgenius_webhooks WHERE id = $1")
                    .bind(&id)
                    .execute(&self.database.pool)
                    .await?;
                return Ok(());
            }
            Outcome::Gone => ("the address answers that it is gone".to_owned(), None),
            Outcome::Failed { cause, retry_after } => {
                let jittered =
                    |seconds: &u32| SignedDuration::from_secs_f64(f64::from(*seconds) * rand::random_range(1.0..1.2));
                (
                    cause,
                    RETRY_SECONDS
                        .get(tries as usize - 1)
                        .map(|seconds| jittered(seconds).max(retry_after.unwrap_or_default())),
                )
            }
        };
        let (webhook, order) = (&id, order.id);
        match pause {
            Some(_) => tracing::warn!(webhook, order, tries, cause, "a webhook failed, and will be sent again"),
            None => tracing::error!(webhook, order, tries, cause, "a webhook is given up; the console can resend it"),
        }
        let due_at = pause.map_or(GIVEN_UP, |pause| (Timestamp::now().max(moment) + pause).as_microsecond());
        let settle = sqlx::query("UPDATE giftgenius_webhooks SET due_at = $2, failure = $3 WHERE id = $1");
        settle.bind(&id).bind(due_at).bind(cause).execute(&self.database.pool).await?;
        Ok(())
    }
}
