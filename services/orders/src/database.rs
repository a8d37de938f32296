//! Connects to SQLite or PostgreSQL, brings the tables up to date, and reads orders from rows.

use std::time::Duration;

use giftgenius_catalog::Money;
use jiff::Timestamp;
use sqlx::any::{AnyPoolOptions, AnyRow};
use sqlx::{Any, AnyPool, Executor, Row, Transaction};

use crate::{Order, OrderError, Status};

/// Each entry raises the format by one. Released entries never change. Times are microseconds since 1970.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE orders (
        id TEXT PRIMARY KEY,
        status TEXT NOT NULL,
        lines TEXT NOT NULL,
        total TEXT NOT NULL,
        currency TEXT NOT NULL,
        checkout_url TEXT NOT NULL,
        delivery_email TEXT NOT NULL,
        message TEXT NOT NULL,
        created_at BIGINT NOT NULL,
        updated_at BIGINT NOT NULL
    );
    CREATE INDEX orders_by_time ON orders (created_at, id);
    CREATE INDEX orders_by_status ON orders (status, created_at, id);
    CREATE INDEX orders_with_personal_data ON orders (created_at) WHERE delivery_email <> '' OR message <> '';
    CREATE TABLE attempts (
        claim TEXT PRIMARY KEY,
        fingerprint TEXT NOT NULL,
        order_id TEXT NOT NULL,
        expires_at BIGINT NOT NULL
    );
    CREATE INDEX attempts_by_expiry ON attempts (expires_at);
    CREATE TABLE webhooks (
        id TEXT PRIMARY KEY,
        order_id TEXT NOT NULL,
        status TEXT NOT NULL,
        happened_at BIGINT NOT NULL,
        tries BIGINT NOT NULL,
        due_at BIGINT NOT NULL
    );
    CREATE INDEX webhooks_by_due ON webhooks (due_at);
"];

const SQLITE_SETUP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";

pub(crate) fn is_postgres(database: &str) -> bool {
    database.starts_with("postgres://") || database.starts_with("postgresql://")
}

/// Opens a PostgreSQL URL, or the SQLite file at a path.
pub(crate) async fn open(database: &str) -> Result<AnyPool, OrderError> {
    sqlx::any::install_default_drivers();
    let options = AnyPoolOptions::new().acquire_timeout(Duration::from_secs(5));
    let pool = if is_postgres(database) {
        options.max_connections(8).connect(database).await?
    } else if database.contains("://") {
        return Err(OrderError::Setting("orders.database must be a file's path or a postgres:// URL".into()));
    } else {
        let path = std::path::absolute(database).ok().and_then(|path| url::Url::from_file_path(path).ok());
        let path = path.ok_or_else(|| OrderError::Setting(format!("orders.database {database:?} is not a path")))?;
        // SQLite takes one writer at a time, and a queue of our own is fairer than its retries.
        let options = options
            .max_connections(1)
            .after_connect(|connection, _| Box::pin(async move { connection.execute(SQLITE_SETUP).await.map(drop) }));
        options.connect(&format!("sqlite://{}?mode=rwc", path.path())).await?
    };
    migrate(&pool, is_postgres(database)).await?;
    Ok(pool)
}

async fn migrate(pool: &AnyPool, is_postgres: bool) -> Result<(), OrderError> {
    // Replicas may start together, so each first takes a lock.
    let begin = if is_postgres { "BEGIN; SELECT pg_advisory_xact_lock(7341002)" } else { "BEGIN IMMEDIATE" };
    let mut transaction: Transaction<Any> = pool.begin_with(begin).await?;
    transaction.execute("CREATE TABLE IF NOT EXISTS giftgenius_format (format BIGINT PRIMARY KEY)").await?;
    let found = "SELECT COALESCE(MAX(format), 0) FROM giftgenius_format";
    let found: i64 = sqlx::query_scalar(found).fetch_one(&mut *transaction).await?;
    let missing = MIGRATIONS.get(found as usize..).ok_or(OrderError::NewerFormat(found))?;
    for (format, migration) in (found + 1..).zip(missing) {
        transaction.execute(*migration).await?;
        sqlx::query("INSERT INTO giftgenius_format VALUES ($1)").bind(format).execute(&mut *transaction).await?;
    }
    Ok(transaction.commit().await?)
}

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
    Ok(Order {
        id: text("id")?,
        status: status(row)?,
        lines: serde_json::from_str(&text("lines")?).map_err(|_| unreadable("lines"))?,
        total: Money::new(
            text("total")?.parse().map_err(|_| unreadable("total"))?,
            text("currency")?.parse().map_err(|_| unreadable("currency"))?,
        ),
        checkout_url: optional("checkout_url")?,
        delivery_email: optional("delivery_email")?,
        message: optional("message")?,
        created_at: time(row, "created_at")?,
        updated_at: time(row, "updated_at")?,
    })
}

/// A random id that is safe in a URL and, having no dot, as a webhook's.
pub(crate) fn new_id(prefix: &str) -> String {
    format!("{prefix}_{:024x}", rand::random::<u128>() >> 32)
}
