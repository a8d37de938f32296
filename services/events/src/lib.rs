//! What shoppers asked, clicked and ordered, and its daily totals.
//!
//! A [`Recorder`] takes events on a request's path, and its own thread writes them to a [`Store`] in batches. Each
//! batch also adds to the totals, from which alone a [`Report`] is read.

mod event;
mod recorder;
mod report;
mod responses;
mod store;
mod tally;
mod unmet_file;
mod write;

pub use event::{AnswerId, Answered, Asked, Event, Ordered, Shown, Voter, keepable_words};
pub use giftgenius_database::DatabaseError;
pub use recorder::Recorder;
pub use report::{Count, Day, Figures, Miss, Report, Sighting};
pub use store::{EventSettings, Store};
