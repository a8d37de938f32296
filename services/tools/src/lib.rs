//! The tools that MCP and the JSON API both offer. They translate to and from gRPC, and decide nothing.

mod address;
mod call;
mod lenient;
mod limiter;
mod recent;
mod relay;
mod schema;
mod texts;
mod tool;

pub use address::address_of;
pub use call::{Audience, Caller, Tools};
pub use limiter::Limits;
pub use texts::ToolText;
pub use tool::{
    Definition, Reply, Role, add_profile, definitions, failure_json, list_json, recommend_request, similar_request,
};
