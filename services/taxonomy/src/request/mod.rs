//! Reads a shopper's words.

mod age;
mod attitude;
mod budget;
mod cast;
mod deadline;
mod language;
mod piece;
mod profile;
mod sentence;
mod size;
mod wish;

pub use self::budget::StatedBudget;
pub use self::deadline::Deadline;
pub use self::profile::Profile;
pub use self::wish::{Purpose, Wish, Words, stems_of_words};
