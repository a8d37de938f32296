//! Connections to SQLite or PostgreSQL.

use std::sync::Arc;
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, Connection, Executor, Transaction};

use crate::DatabaseError;
use crate::file::DatabaseFile;

/// Without a write-ahead log, the file alone holds all that was acknowledged.
const SQLITE_SETUP: &str = "PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON";

pub struct Database {
    pub pool: AnyPool,
    pub is_postgres: bool,
    /// That of its settings.
    pub(crate) section: &'static str,
}

async fn sqlite_pool(options: AnyPoolOptions, path: &str, section: &'static str) -> Result<AnyPool, DatabaseError> {
    let file = Arc::new(DatabaseFile::prepare(path, section)?);
    let (url, connected) = (file.url.clone(), file.clone());
    // SQLite takes one writer at a time, and a queue of our own is fairer than its retries. The one connection stays
    // open, since it is what keeps a deleted file's rows.
    let options = options.max_connections(1).idle_timeout(None).max_lifetime(None);
    let options = options.after_connect(move |connection, _| {
        connected.note_opened();
        Box::pin(async move { connection.execute(SQLITE_SETUP).await.map(drop) })
    });
    let options = options.before_acquire(move |connection, _| {
        let file = file.clone();
        // After a failed write SQLite rolls back by itself, and sqlx goes on counting the transaction as open.
        Box::pin(async move { Ok(!file.rescue(connection).await && !connection.is_in_transaction()) })
    });
    Ok(options.connect(&url).await?)
}

impl Database {
    /// Opens a PostgreSQL URL, or the SQLite file at a path.
    pub async fn open(location: &str, section: &'static str) -> Result<Self, DatabaseError> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().acquire_timeout(Duration::from_secs(5));
        let is_postgres = location.starts_with("postgres://") || location.starts_with("postgresql://");
        let pool = if is_postgres {
            options.max_connections(8).connect(location).await?
        } else if location.contains("://") {
            return Err(DatabaseError::Setting(format!(
                "{section}.database must be a file's path or a postgres:// URL"
            )));
        } else {
            sqlite_pool(options, location, section).await?
        };
        Ok(Self { pool, is_postgres, section })
    }

    /// Brings tables to `format`, which `stamps` records. `change` gives the statements that lead there from an earlier
    /// one, or from 0 for none. Tables that are up to date need no right to create any.
    pub async fn migrate(&self, stamps: &str, format: i64, change: fn(i64) -> String) -> Result<(), DatabaseError> {
        let mut transaction = self.begin_alone().await?;
        let exists = match self.is_postgres {
            true => "SELECT COUNT(to_regclass($1))",
            false => "SELECT COUNT(*) FROM sqlite_master WHERE name = $1",
        };
        let newest = format!("SELECT COALESCE(MAX(format), 0) FROM {stamps}");
        let found = match sqlx::query_scalar::<_, i64>(exists).bind(stamps).fetch_one(&mut *transaction).await? {
            0 => 0,
            _ => sqlx::query_scalar(&newest).fetch_one(&mut *transaction).await?,
        };
        if found > format {
            return Err(DatabaseError::NewerFormat { section: self.section, found });
        } else if found < format {
            let stamp = format!(
                "CREATE TABLE IF NOT EXISTS {stamps} (format BIGINT PRIMARY KEY); INSERT INTO {stamps} VALUES ({format})"
            );
            transaction.execute((change(found) + &stamp).as_str()).await.map_err(DatabaseError::Migration)?;
        }
        Ok(transaction.commit().await?)
    }

    /// With a statement of our own, sqlx refuses to begin inside another transaction, and never makes a savepoint.
    pub async fn begin(&self) -> sqlx::Result<Transaction<'static, Any>> {
        self.pool.begin_with(if self.is_postgres { "BEGIN" } else { "BEGIN IMMEDIATE" }).await
    }

    /// For what replicas that start together must do one at a time.
    pub async fn begin_alone(&self) -> sqlx::Result<Transaction<'static, Any>> {
        let mut transaction = self.begin().await?;
        if self.is_postgres {
            transaction.execute("SELECT pg_advisory_xact_lock(7341002)").await?;
        }
        Ok(transaction)
    }
}
