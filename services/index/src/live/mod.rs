//! An index in use: it follows new generations, takes live updates, and starts and ends sales on time.

mod history;
pub(crate) mod index;
pub(crate) mod journal;
mod learn;
mod ledger;
mod overlay;
pub(crate) mod update;
