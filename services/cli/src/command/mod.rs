//! The commands, a file each, and what they share.

mod balance;
mod connect;
pub(crate) mod coverage;
pub(crate) mod demo;
pub(crate) mod enrich;
mod enrichment;
pub(crate) mod eval;
pub(crate) mod explain;
pub(crate) mod fit;
mod flags;
mod fronts;
pub(crate) mod generations;
mod heat_map;
mod job;
pub(crate) mod listing;
mod location;
pub(crate) mod mcp;
mod memory;
mod question;
pub(crate) mod recommend;
mod refresh;
pub(crate) mod reindex;
mod report;
pub(crate) mod serve;
