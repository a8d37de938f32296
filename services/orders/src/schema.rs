//! The tables, and how an earlier release's are brought up to date. Times are microseconds since 1970.

use giftgenius_database::{Database, DatabaseError};
use jiff::Timestamp;

use crate::attempt::KEY_LASTS;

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
        due_at BIGINT NOT NULL,
        failure TEXT NOT NULL DEFAULT ''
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
         ALTER TABLE giftgenius_webhooks ADD COLUMN failure TEXT NOT NULL DEFAULT '';
         UPDATE giftgenius_attempts SET expires_at = {keys_end} WHERE expires_at > {keys_end};
         CREATE TABLE giftgenius_owner (url TEXT NOT NULL, name TEXT NOT NULL, index_location TEXT NOT NULL);"
    )
}

pub(crate) async fn migrate(database: &Database) -> Result<(), DatabaseError> {
    database
        .migrate("giftgenius_format", FORMAT, |found| if found == 0 { TABLES.to_owned() } else { from_format_1() })
        .await
}
