//! The order book through its public API, on SQLite files.

mod checkout;
mod file;
mod format_1;
mod idempotency;
mod retention;
mod status;
mod support;
