//! The `giftgenius` binary, tested as real processes on temporary folders and loopback sockets.

mod commands;
mod console;
mod corrections;
mod durability;
mod enrich;
mod enrich_faults;
mod events;
#[cfg(target_os = "linux")]
mod failing_disk;
mod fit;
mod generations;
mod languages;
mod learning;
mod limits;
mod live_catalog;
mod mcp;
mod operations;
mod orders;
mod reindex;
mod replicas;
mod security;
mod semantic;
mod settings;
mod shopify;
mod slips;
mod support;
mod web;
mod woocommerce;
