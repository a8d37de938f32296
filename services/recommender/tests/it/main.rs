//! The recommender through its public API, on real indexes.

mod explain;
mod filler;
mod money;
mod properties;
mod relaxations;
mod rules;
mod similar;
mod support;
mod variety;
mod wording;
