//! The taxonomy through its public API.

mod ages;
mod analysis_version;
mod any_text;
mod lint;
mod products;
mod profiles;
mod shop_file;
mod support;
mod wishes;
