//! The events' tables, and how long their rows stay. A day is `YYYY-MM-DD` at the shop.

use std::path::PathBuf;

use giftgenius_database::{Database, DatabaseError, Owner};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::AnswerId;

const FORMAT: i64 = 2;
/// So that a flood of requests cannot fill the disk.
const MAX_ANSWERS: i64 = 20_000_000;
const DELETED_AT_ONCE: i64 = 20_000;
/// An order is remembered for as long as it may still be paid or refunded.
const ORDERS_KEPT: SignedDuration = SignedDuration::from_hours(400 * 24);
/// After this a caller's click on a gift counts again. The last has faded by half.
const VOTERS_KEPT: SignedDuration = SignedDuration::from_hours(90 * 24);

const TABLES: &str = "
    CREATE TABLE giftgenius_answers (id TEXT PRIMARY KEY, body TEXT NOT NULL);
    CREATE TABLE giftgenius_clicks (
        answer_id TEXT NOT NULL,
        gift_id TEXT NOT NULL,
        place BIGINT NOT NULL,
        PRIMARY KEY (answer_id, gift_id)
    );
    CREATE TABLE giftgenius_sales (
        order_id TEXT PRIMARY KEY,
        answer_id TEXT NOT NULL,
        day TEXT NOT NULL,
        is_paid BIGINT NOT NULL
    );
    CREATE TABLE giftgenius_totals (
        figure TEXT NOT NULL,
        day TEXT NOT NULL,
        name TEXT NOT NULL,
        total BIGINT NOT NULL,
        PRIMARY KEY (figure, day, name)
    );
    CREATE TABLE giftgenius_sightings (
        interest TEXT NOT NULL,
        gift_id TEXT NOT NULL,
        last_day TEXT NOT NULL,
        shown BIGINT NOT NULL,
        clicks BIGINT NOT NULL,
        orders BIGINT NOT NULL,
        PRIMARY KEY (interest, gift_id)
    );
    CREATE TABLE giftgenius_events_owner (url TEXT NOT NULL, name TEXT NOT NULL, index_location TEXT NOT NULL);
";

/// What format 2 adds. `looks` and `votes` are weighted by their days, so that old ones fade.
const RESPONSES: &str = "
    ALTER TABLE giftgenius_sightings ADD COLUMN looks DOUBLE PRECISION NOT NULL DEFAULT 0;
    ALTER TABLE giftgenius_sightings ADD COLUMN votes DOUBLE PRECISION NOT NULL DEFAULT 0;
    CREATE TABLE giftgenius_voters (
        gift_id TEXT NOT NULL,
        voter BIGINT NOT NULL,
        day TEXT NOT NULL,
        PRIMARY KEY (gift_id, voter)
    );
";

#[derive(Clone)]
pub struct EventSettings {
    /// An SQLite file's path, or a PostgreSQL URL.
    pub database: String,
    /// For a database that another shop might be given too.
    pub owner: Option<Owner>,
    pub timezone: TimeZone,
    /// After this only an event's share of the daily totals is left.
    pub keep_for: SignedDuration,
    /// The index's folder, where the first release counted what was not found.
    pub index: PathBuf,
}

impl EventSettings {
    /// False where opening it would only make an empty file.
    pub fn may_hold_events(&self) -> bool {
        self.database.contains("://") || std::path::Path::new(&self.database).exists() || self.unmet_file().exists()
    }

    pub(crate) fn day(&self, time: Timestamp) -> jiff::civil::Date {
        self.timezone.to_datetime(time).date()
    }
}

pub struct Store {
    pub(crate) database: Database,
    pub(crate) settings: EventSettings,
}

impl Store {
    pub async fn open(settings: &EventSettings) -> Result<Self, DatabaseError> {
        let database = Database::open(&settings.database, "events").await?;
        database
            .migrate("giftgenius_events_format", FORMAT, |found| [TABLES, RESPONSES][found.max(0) as usize..].concat())
            .await?;
        let store = Self { database, settings: settings.clone() };
        store.carry_over().await.map(|()| store)
    }

    /// Refuses another shop's database.
    pub async fn open_to_write(settings: &EventSettings) -> Result<Self, DatabaseError> {
        let store = Self::open(settings).await?;
        if let Some(owner) = &settings.owner {
            owner.claim(&store.database, "giftgenius_events_owner").await?;
        }
        Ok(store)
    }

    pub async fn close(self) {
        self.database.pool.close().await;
    }

    /// Deletes some of what is too old, and returns whether there is more.
    pub async fn tidy(&self, now: Timestamp) -> Result<bool, DatabaseError> {
        let (pool, ago) = (&self.database.pool, |span| now.saturating_sub(span).unwrap_or(Timestamp::UNIX_EPOCH));
        let oldest = ago(self.settings.keep_for);
        let days = "SELECT day, total FROM giftgenius_totals WHERE figure = 'requests' AND day >= $1 ORDER BY day DESC";
        let days: Vec<(String, i64)> =
            sqlx::query_as(days).bind(self.settings.day(oldest).to_string()).fetch_all(pool).await?;
        let mut newer = 0;
        let overflowing = days.into_iter().find(|(_, requests)| {
            newer += requests;
            newer > MAX_ANSWERS
        });
        let end_of = |(day, _): (String, i64)| {
            self.settings.timezone.to_timestamp(day.parse::<jiff::civil::Date>().ok()?.tomorrow().ok()?.into()).ok()
        };
        let before = AnswerId::prefix(overflowing.and_then(end_of).unwrap_or(oldest).min(now));
        let answers = "DELETE FROM giftgenius_answers WHERE id IN (SELECT id FROM giftgenius_answers WHERE id < $1 ORDER BY id LIMIT $2)";
        if sqlx::query(answers).bind(&before).bind(DELETED_AT_ONCE).execute(pool).await?.rows_affected() > 0 {
            return Ok(true);
        }
        let long_ago = self.settings.day(ago(ORDERS_KEPT)).to_string();
        for (statement, bound) in [
            ("DELETE FROM giftgenius_clicks WHERE answer_id < $1", &before),
            ("DELETE FROM giftgenius_sales WHERE day < $1", &long_ago),
            ("DELETE FROM giftgenius_voters WHERE day < $1", &self.settings.day(ago(VOTERS_KEPT)).to_string()),
            ("DELETE FROM giftgenius_sightings WHERE last_day < $1", &long_ago),
        ] {
            sqlx::query(statement).bind(bound).execute(pool).await?;
        }
        Ok(false)
    }
}
