//! Has a language model read products, through an OpenAI-compatible server or the files of its Batch API.
//!
//! A [`Queue`] gathers the texts that lack a reading, an [`Asker`] makes requests of them and checks the answers,
//! and a [`Server`], or [`export`] and [`import`], carries them.

mod answer;
mod asker;
mod batch_file;
mod guard;
mod queue;
mod server;
mod settings;
mod tally;

pub use asker::{Asker, Estimate};
pub use batch_file::{BatchFileError, export, import};
pub use queue::Queue;
pub use server::Server;
pub use settings::EnrichSettings;
pub use tally::Tally;
