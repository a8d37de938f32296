//! The gRPC services around the recommender: they parse requests, guard the calls, and convert the answers.

mod access;
mod catalog;
mod corrections;
mod events;
mod fault;
mod gate;
pub mod learning;
mod load;
mod metrics;
mod orders;
mod parse;
mod products;
mod recommender;
mod reply;
mod service;
pub mod staff;
mod upsert;

pub use crate::access::{Access, Scope};
pub use crate::fault::failure_of;
pub use crate::gate::Gate;
pub use crate::parse::recommend_request;
pub use crate::service::Service;
