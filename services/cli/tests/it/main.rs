//! The `giftgenius` binary, tested as real processes on temporary folders and loopback sockets.

mod commands;
mod durability;
mod generations;
mod live_catalog;
mod mcp;
mod operations;
mod orders;
mod reindex;
mod replicas;
mod security;
mod semantic;
mod settings;
mod support;
