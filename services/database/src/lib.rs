//! Connections to SQLite or PostgreSQL, for orders and for events.

mod database;
mod error;
mod file;
mod owner;

pub use database::Database;
pub use error::DatabaseError;
pub use owner::Owner;
