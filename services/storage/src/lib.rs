//! An index in S3-compatible storage.
//!
//! Every process works on a local [`Mirror`] of it. Under the index's prefix, `CURRENT` lists the generations and
//! moves by a conditional write, `files/` holds their files by content, `journal/` the live updates, and
//! `corrections/` the staff's edits, and `lessons/` what has been learnt.

mod bucket;
mod error;
mod follow;
mod journal;
mod journal_copy;
mod listing;
mod log;
mod mirror;
mod publish;
mod transfer;

pub use error::StorageError;
pub use follow::Lag;
pub use mirror::{Mirror, Need};
