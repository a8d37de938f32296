//! The tantivy index: write, publish, open and retrieve.
//!
//! A [`Writer`] adds immutable generations to an [`IndexDirectory`]. A [`LiveIndex`] follows the current one, lays
//! live updates over it, and hands out [`Snapshot`]s, which answer a [`Query`].

mod corrections;
mod directory;
mod error;
mod generation;
mod live;
mod log;
mod meaning;
mod search;
mod segment;
mod simd;
mod snapshot;

pub use corrections::{Amendment, Corrections, Edit, Register};
pub use directory::{IndexDirectory, Writer};
pub use error::IndexError;
pub use generation::{Build, Ids, Manifest, ModelStamp, ReadingLog, Readings, Recipe};
pub use live::{Change, Faults, Journal, LiveIndex, Role, Update, upserted};
pub use log::{Log, Original};
pub use search::{Found, Hit, Matcher, Near, Query};
pub use segment::Facts;
pub use snapshot::{Entry, ProductRef, Snapshot};
