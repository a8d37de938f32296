//! The tantivy index: write, publish, open and retrieve.
//!
//! A [`Writer`] adds immutable generations to an [`IndexDirectory`]. A [`LiveIndex`] follows the current one, lays
//! live updates over it, and hands out [`Snapshot`]s, which answer a [`Query`].

mod bits;
mod cache;
mod corrections;
mod directory;
mod error;
mod files;
mod generation;
mod lessons;
mod live;
mod log;
mod matcher;
mod meaning;
mod search;
mod segment;
mod simd;
mod snapshot;
mod store;

pub use corrections::edit::{Amendment, Edit};
pub use corrections::state::{Corrections, Register};
pub use directory::{IndexDirectory, Writer};
pub use error::IndexError;
pub use generation::build::Build;
pub use generation::ids::Ids;
pub use generation::manifest::{Manifest, ModelStamp, Recipe};
pub use generation::readings::{ReadingLog, Readings};
pub use live::index::{Faults, LiveIndex, Role, upserted};
pub use live::journal::Journal;
pub use live::update::{Change, Update};
pub use log::{Log, Original};
pub use matcher::Matcher;
pub use meaning::near::Near;
pub use search::query::{FitKey, Found, Hit, Query};
pub use search::score::Factors;
pub use search::single::Scored;
pub use segment::records::Facts;
pub use snapshot::{Entry, ProductRef, Snapshot};
