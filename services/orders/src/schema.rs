//! The tables, and how an earlier release's are brought up to date. Times are microseconds since 1970.

use jiff::Timestamp;
use sqlx::{AnyConnection, Executor};

use crate::OrderError;
use crate::attempt::KEY_LASTS;
use crate::database::Database;

const FORMAT: i64 = 2;

/// The names have a prefix, since the database may be the shop's own.
const TABLES: &str = "
    CREATE TABLE giftgenius_orders (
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
    CREATE INDEX giftgenius_orders_by_time ON giftgenius_orders (created_at, id);
    CREATE INDEX giftgenius_orders_by_status ON giftgenius_orders (status, created_at, id);
    CREATE INDEX giftgenius_orders_with_personal_data ON giftgenius_orders (created_at) WHERE delivery_email <> '' OR message <> '';
    CREATE TABLE giftgenius_attempts (
        claim TEXT PRIMARY KEY,
        fingerprint TEXT NOT NULL,
        order_id TEXT NOT NULL,
        expires_at BIGINT NOT NULL
    );
    CREATE INDEX giftgenius_attempts_by_expiry ON giftgenius_attempts (expires_at);
    CREATE TABLE giftgenius_webhooks (
        id TEXT PRIMARY KEY,
        order_id TEXT NOT NULL,
        status TEXT NOT NULL,
        happened_at BIGINT NOT NULL,
        tries BIGINT NOT NULL,
        due_at BIGINT NOT NULL
    );
    CREATE INDEX giftgenius_webhooks_by_due ON giftgenius_webhooks (due_at);
    CREATE TABLE giftgenius_owner (url TEXT NOT NULL, name TEXT NOT NULL, index_location TEXT NOT NULL);
";

fn from_format_1() -> String {
    let keys_end = (Timestamp::now() + KEY_LASTS).as_microsecond();
    format!(
        "ALTER TABLE orders RENAME TO giftgenius_orders;
         ALTER TABLE attempts RENAME TO giftgenius_attempts;
         ALTER TABLE webhooks RENAME TO giftgenius_webhooks;
         UPDATE giftgenius_attempts SET expires_at = {keys_end} WHERE expires_at > {keys_end};
         CREATE TABLE giftgenius_owner (url TEXT NOT NULL, name TEXT NOT NULL, index_location TEXT NOT NULL);"
    )
}

/// 0 for a database without the tables. It creates nothing, since a server's role may not be allowed to.
async fn format(connection: &mut AnyConnection, is_postgres: bool) -> sqlx::Result<i64> {
    let exists = match is_postgres {
        true => "SELECT COUNT(to_regclass('giftgenius_format'))",
        false => "SELECT COUNT(*) FROM sqlite_master WHERE name = 'giftgenius_format'",
    };
    match sqlx::query_scalar::<_, i64>(exists).fetch_one(&mut *connection).await? {
        0 => Ok(0),
        _ => sqlx::query_scalar("SELECT COALESCE(MAX(format), 0) FROM giftgenius_format").fetch_one(connection).await,
    }
}

pub(crate) async fn migrate(database: &Database) -> Result<(), OrderError> {
    let mut transaction = database.begin_alone().await?;
    let change = match format(&mut transaction, database.is_postgres).await? {
        FORMAT => return Ok(()),
        0 => format!("CREATE TABLE giftgenius_format (format BIGINT PRIMARY KEY); {TABLES}"),
        1 => from_format_1(),
        newer => return Err(OrderError::NewerFormat(newer)),
    };
    let stamped = format!("{change} INSERT INTO giftgenius_format VALUES ({FORMAT})");
    transaction.execute(stamped.as_str()).await.map_err(OrderError::Migration)?;
    Ok(transaction.commit().await?)
}
