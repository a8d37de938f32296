//! The commands, a file each, and what they share.

mod balance;
mod child;
mod connect;
pub(crate) mod corrections;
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
mod job;
pub(crate) mod learn;
pub(crate) mod listing;
mod location;
pub(crate) mod mcp;
mod memory;
mod outcome;
mod question;
pub(crate) mod recommend;
mod refresh;
pub(crate) mod reindex;
pub(crate) mod report;
pub(crate) mod serve;

pub(crate) use self::child::end_with_server;
