//! What sales, ratings and clicks say about gifts.
//!
//! [`Lesson`]s are stored, and add up to a [`History`]. From that and a catalog come the [`Learnt`] factors, which
//! reorder gifts that already fit.

mod companions;
mod history;
mod learnt;
mod lesson;
mod responses;
mod sales;

pub use history::History;
pub use learnt::{Learnt, rating_factor};
pub use lesson::{Day, Favours, Key, Lesson, Order, Refund, day_of};
pub use responses::{Response, chance_of_a_look, favours};
