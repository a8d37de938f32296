//! The index through its public API, on real files.

mod catalogs;
mod damage;
mod format_1;
mod generations;
mod journal;
mod live;
mod plain;
mod search;
mod support;
