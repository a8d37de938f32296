//! The recommender through its public API, on real indexes.

mod campaigns;
mod cases;
mod choices;
mod coverage;
mod explain;
mod filler;
mod money;
mod properties;
mod relaxations;
mod rules;
mod similar;
mod simulation;
mod sizes;
mod support;
mod variety;
mod wording;
