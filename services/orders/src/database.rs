//! Connections to SQLite or PostgreSQL.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyPool, Connection, Executor, Transaction};

use crate::file::DatabaseFile;
use crate::{OrderError, schema};

/// Without a write-ahead log, the file alone holds every order that was acknowledged.
const SQLITE_SETUP: &str = "PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON";

pub(crate) struct Database {
    pub(crate) pool: AnyPool,
    pub(crate) is_postgres: bool,
    is_failing: AtomicBool,
}

async fn sqlite_pool(options: AnyPoolOptions, path: &str) -> Result<AnyPool, OrderError> {
    let file = Arc::new(DatabaseFile::prepare(path)?);
    let (url, connected) = (file.url.clone(), file.clone());
    // SQLite takes one writer at a time, and a queue of our own is fairer than its retries. The one connection stays
    // open, since it is what keeps a deleted file's orders.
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
    pub(crate) async fn open(location: &str) -> Result<Self, OrderError> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().acquire_timeout(Duration::from_secs(5));
        let is_postgres = location.starts_with("postgres://") || location.starts_with("postgresql://");
        let pool = if is_postgres {
            options.max_connections(8).connect(location).await?
        } else if location.contains("://") {
            return Err(OrderError::Setting("orders.database must be a file's path or a postgres:// URL".into()));
        } else {
            sqlite_pool(options, location).await?
        };
        let database = Self { pool, is_postgres, is_failing: AtomicBool::new(false) };
        schema::migrate(&database).await.map(|()| database)
    }

    /// With a statement of our own, sqlx refuses to begin inside another transaction, and never makes a savepoint.
    pub(crate) async fn begin(&self) -> sqlx::Result<Transaction<'static, Any>> {
        self.pool.begin_with(if self.is_postgres { "BEGIN" } else { "BEGIN IMMEDIATE" }).await
    }

    /// For what replicas that start together must do one at a time.
    pub(crate) async fn begin_alone(&self) -> sqlx::Result<Transaction<'static, Any>> {
        let mut transaction = self.begin().await?;
        if self.is_postgres {
            transaction.execute("SELECT pg_advisory_xact_lock(7341002)").await?;
        }
        Ok(transaction)
    }

    pub(crate) fn note<T>(&self, outcome: Result<T, OrderError>) -> Result<T, OrderError> {
        self.is_failing.store(matches!(outcome, Err(OrderError::Database(_))), Ordering::Relaxed);
        outcome
    }

    pub(crate) fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }
}
