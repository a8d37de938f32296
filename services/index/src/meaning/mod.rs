//! The optional sentence model's part in an index: products' vectors, and the interests that they lean to.

pub(crate) mod cache;
pub(crate) mod near;
pub(crate) mod reader;
pub(crate) mod vector;
