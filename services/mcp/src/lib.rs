//! The MCP adapter: tools and widget. It translates to and from gRPC, and decides nothing.

mod adapter;
mod app;
mod http;
mod lenient;
mod limiter;
mod page;
mod schema;
mod server;
mod tool;

pub use adapter::{Adapter, AdapterSettings};
pub use app::listing;
pub use page::{DemoShop, demo_page};
pub use tool::{list_json, recommend_request, similar_request};
