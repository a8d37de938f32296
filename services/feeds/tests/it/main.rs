//! Feeds and rates, read through the crate's public API from real files and sockets.

mod any_bytes;
mod bad_input;
mod columns;
mod curation;
mod downloads;
mod exports;
mod misreading;
mod orders;
mod platforms;
mod prices;
mod rates;
mod report;
mod samples;
mod sources;
mod spellings;
mod support;
