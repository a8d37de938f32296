//! The MCP adapter: the tools and their widget, for ChatGPT and other hosts.

mod adapter;
mod http;
mod listing;
mod server;
mod widget;

pub use adapter::{Adapter, AdapterSettings};
pub use listing::{Listing, TestCase};
